"""The runner for Monte Carlo: it estimates a machine's table from single runs.

Coins are really tossed. An answer that is still being solved cannot be drawn, so the run is replayed with the
same coins once for each such answer. The table then holds variables, and its cycle is solved like any other.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from operator import mul
from random import Random
from typing import Any

from gmpy2 import mpq

from oraclelang.errors import Fault, LimitError, Stop
from oraclelang.explore.engine import Engine, Results
from oraclelang.explore.onepath import Lottery, OnePath, lottery
from oraclelang.explore.outcomes import (
    DIVERGED,
    Ended,
    Outcome,
    Rejected,
    Table,
    Weight,
    Weights,
    add_weight,
)
from oraclelang.explore.pacing import TANK
from oraclelang.explore.weights import sign_of_score
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.functions import Cell, Function
from oraclelang.runtime.lists import LISTS
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import EXACT, UNKNOWNS

_TRIES = 20  # for each run wanted, since observations discard some
_MOST_FORKS = 200  # unsolved answers on one path
_MOST_REPLAYS = 5000
_SUSPICIOUS_DEPTH = 50


class Sampler(OnePath):
    __slots__ = (
        "assume",
        "dist",
        "engine",
        "expect",
        "forks",
        "load",
        "lotteries",
        "maxProb",
        "observe",
        "plot",
        "print",
        "prob",
        "report",
        "route",
        "running",
        "steps",
    )

    asked = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.limits, Random())
        self.engine = engine
        self.prob, self.maxProb, self.expect, self.dist = (
            engine.prob,
            engine.maxProb,
            engine.expect,
            engine.dist,
        )
        self.print, self.plot, self.observe, self.assume = (
            engine.print,
            engine.plot,
            engine.observe,
            engine.assume,
        )
        self.load, self.report = engine.load, engine.report
        self.lotteries: dict[Any, Lottery | list[tuple[Any, Weight]]] = {}
        self.running: set[Any] = set()
        self.route: list[int] = []  # which of each unsolved answer's options this replay takes
        self.forks: list[tuple[int, Weight]] = []  # how many options each had, and the weight of that one
        self.steps = 0

    def estimate(
        self, function: Function, arguments: tuple[Value, ...], runs: int, seed: int
    ) -> tuple[Table, int]:
        """The table, and how many accepted runs it rests on: 0 if it is exact, because no coin was tossed."""
        counts: Counter[tuple[Any, tuple[Weight, ...]]] = Counter()
        accepted = tried = 0
        while accepted < runs and tried < _TRIES * runs and (self.tosses or not tried):
            endings = list(self._replays(function, arguments, seed + tried))
            counts.update(endings)
            tried += 1
            accepted += any(type(outcome) is not Rejected for outcome, _ in endings)
        if self.tosses and not accepted:
            raise Fault(
                f"none of {tried:,} sampled runs passed the observations",
                "raise --samples, or use the exact backend",
            )
        table = Table({}, {})
        for (outcome, factors), count in counts.items():
            part = table.stops if isinstance(outcome, Outcome) else table.values
            add_weight(part, outcome, reduce(mul, factors, mpq(count, tried)))
        return table, accepted if self.tosses else 0

    def _replays(self, function: Function, arguments: tuple[Value, ...], seed: int) -> Iterator[Any]:
        self.route = []
        for _ in range(_MOST_REPLAYS):
            self.random.seed(seed)
            self.forks, self.depth, self.steps = [], 0, 0
            self.running.clear()
            try:
                outcome = self.call(function, arguments)
            except Stop as stop:
                outcome = self.engine.outcome(stop)
            yield outcome, tuple([weight for _, weight in self.forks])
            while self.route and self.route[-1] + 1 == self.forks[len(self.route) - 1][0]:
                self.route.pop()
            if not self.route:
                return
            self.route[-1] += 1
        raise _too_tangled()

    def refuel(self) -> None:
        super().refuel()
        self.steps += TANK
        if self.steps > self.limits.effort // 10:
            limit = self.limits.reached("effort", "try --backend bounded")
            raise LimitError(
                "a sampled run did not end, and sampling cannot tell whether it would", limit.hint
            )

    def call(self, function: Function, arguments: tuple[Value, ...]) -> Value:
        if type(function) is Function:
            self.engine.frame.marks |= function.code.reads
        if self.depth < _SUSPICIOUS_DEPTH:
            return super().call(function, arguments)
        state = (function, arguments, self.tosses + self.effects)
        if state in self.running:
            self.diverge()
        self.running.add(state)
        result = super().call(function, arguments)
        self.running.remove(state)
        return result

    def read(self, cell: Cell) -> Value:
        return self.engine.read(cell)

    def diverge(self) -> Value:
        raise Ended(DIVERGED)

    def _one_of(self, every: Callable[..., Results], *arguments: Value) -> Value:
        options = self.lotteries.get((every, arguments))
        if options is None:
            stops: Weights = {}
            weights = dict(every(*arguments, 1, stops)) | stops
            known = UNKNOWNS.isdisjoint(map(type, weights.values())) and weights
            options = lottery(weights) if known else list(weights.items())
            self.lotteries[every, arguments] = options
        result = self._fork(options) if isinstance(options, list) else self.draw(options)
        if isinstance(result, Outcome):
            raise Ended(result)
        return result

    def _fork(self, options: list[tuple[Any, Weight]]) -> Any:
        if len(self.forks) > _MOST_FORKS:
            raise _too_tangled()
        self.effects += 1
        if len(self.route) == len(self.forks):
            self.route.append(0)
        result, weight = (options or [(DIVERGED, 0)])[self.route[len(self.forks)]]
        self.forks.append((len(options) or 1, weight))
        return result

    def flip(self, p: Value) -> Value:
        return super().flip(p) if type(p) in EXACT else self._one_of(self.engine.every_flip, p)

    def factor(self, score: Value) -> None:
        if sign_of_score(score) > 0:
            raise Fault(
                "a factor above 0 cannot be used with the sample backend",
                "use the exact backend; or write choose(softmax(scores)); "
                "or take a constant from every score, so that none is above 0",
            )
        self._one_of(self.engine.every_factor, score)

    def choose(self, options: Value) -> Value:
        if type(options) in LISTS or (
            type(options) is Dict and EXACT.issuperset([type(weight) for _, weight in options.pairs()])
        ):
            return super().choose(options)
        return self._one_of(self.engine.every_choose, options)

    def query(self, M: Value, x: Value, q: Value) -> Value:
        return self._one_of(self.engine.every_query, M, x, q)

    def argmax(self, options: Value, f: Value) -> Value:
        return self._one_of(self.engine.every_argmax, options, f)

    def sample(self, f: Value) -> Value:
        return self._one_of(self.engine.every_sample, f)

    def perceive(self, f: Value) -> Value:
        return self._one_of(self.engine.every_perceive, f)

    def finitely(self, f: Value) -> Value:
        return ()

    def attempt(self, f: Value) -> Value:
        return self._one_of(self.engine.every_attempt, f)


def _too_tangled() -> LimitError:
    return LimitError(
        "this cycle does not settle under sampling: one run meets too many answers that are still being solved",
        "use the exact backend",
    )
