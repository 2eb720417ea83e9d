"""The runner for top-level code, which follows one path and really tosses its coins."""

from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from random import Random
from typing import Any

from oraclelang.errors import Fault
from oraclelang.inference import deepening
from oraclelang.inference.engine import Engine, distinct_options
from oraclelang.inference.machines import Machine, for_options, on_input, without_input
from oraclelang.inference.outcomes import DIVERGED, Cut, Table, Weights
from oraclelang.inference.pacing import Paced
from oraclelang.inference.readings import with_stops
from oraclelang.inference.records import Question
from oraclelang.inference.weights import over, probability, weighted_options
from oraclelang.runtime.functions import Cell, Function
from oraclelang.runtime.inexact import middle
from oraclelang.runtime.lists import LISTS
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.printing import text
from oraclelang.runtime.values import EXACT, describe, not_callable, number

_REMEMBERED_CALLS = 1_000_000
_MISSING = object()
Lottery = tuple[list[Value], list[float]]


def lottery(weights: Weights) -> Lottery:
    chances = {option: middle(weight) for option, weight in weights.items() if type(option) is not Cut}
    running = list(accumulate(chances.values()))
    return list(chances), [float(over(weight, running[-1])) for weight in running[:-1]]


class Direct(Paced):
    asked = False

    def __init__(
        self,
        engine: Engine,
        random: Random,
        write: Callable[[str], object],
        heard: Callable[[Question], object],
    ) -> None:
        super().__init__(engine.limits)
        self.engine = engine
        self.random = random
        self.write = write
        self.heard = heard  # told of each question that the top level asks
        self.plotted: Callable[[Value, Value, Value, Value], object] = lambda *arguments: None
        self.effects = 0
        self.results: dict[Any, Value] = {}  # of recursive calls that neither tossed nor printed

    def call(self, function: Function, arguments: tuple[Value, ...]) -> Value:
        try:
            code = function.code
        except AttributeError:
            raise not_callable(function) from None
        if len(arguments) != code.arity:
            arguments = code.bind(function.env, arguments, ())
        if code.leaf:
            return code.plain(self, function, arguments)
        if code.recursive:
            key, before = (code, function.env, arguments), self.tosses + self.effects
            if (result := self.results.get(key, _MISSING)) is not _MISSING:
                return result
        self.fuel -= 1
        if self.fuel < 0:
            self.refuel()
        self.depth += 1
        if self.depth > self.limits.depth:
            raise self.limits.reached("depth", "look for a recursion that has no way to stop")
        result = code.plain(self, function, arguments)
        self.depth -= 1
        if code.recursive and before == self.tosses + self.effects:
            if len(self.results) > _REMEMBERED_CALLS:
                self.results.clear()
            self.results[key] = result
        return result

    def read(self, cell: Cell) -> Value:
        return cell.value

    def rebind(self, cell: Cell, value: Value) -> None:
        if cell.value is not value and (type(value) not in EXACT or cell.value != value):
            self.results.clear()
            self.engine.memo.forget_users_of(cell.bit)

    def print(self, values: tuple[Value, ...], sep: Value, end: Value) -> None:
        for spacing in (sep, end):
            if type(spacing) is not str:
                raise Fault(f"sep and end must be strings, not {describe(spacing)}")
        self.effects += 1
        self.write(sep.join([text(value) for value in values]) + end)

    def plot(self, data: Value, title: Value, xlabel: Value, ylabel: Value) -> None:
        self.effects += 1
        self.plotted(data, title, xlabel, ylabel)

    def observe(self, bit: int, message: Value) -> None:
        raise Fault(
            "observe works only inside a machine that is being asked about",
            "run the function with sample(f), or ask about it with dist, prob or expect",
        )

    def diverge(self) -> Value:
        raise Fault("this run would never halt", "to ask how likely that is, use dist")

    def draw(self, drawn_from: Lottery) -> Value:
        options, thresholds = drawn_from
        if not thresholds:
            return options[0]
        self.tosses += 1
        return options[bisect(thresholds, self.random.random())]

    def flip(self, p: Value) -> int:
        if type(p) not in EXACT or not 0 <= p <= 1:
            p = middle(probability(p))
        if p == 0 or p == 1:
            return int(p)
        self.tosses += 1
        return 1 if self.random.random() < p else 0

    def choose(self, options: Value) -> Value:
        if type(options) in LISTS and len(options) > 1:
            self.tosses += 1
            return options[self.random.randrange(len(options))]
        pairs = weighted_options(options)
        return pairs[self.draw(lottery({index: weight for index, (_, weight) in enumerate(pairs)}))][0]

    def ask(self, kind: str, machines: tuple[Machine, ...], threshold: Any = None) -> Question:
        question = deepening.answer(self.engine, (kind, machines, threshold))
        self.heard(question)
        return question

    def drawn(self, question: Question) -> Value:
        if question.prepared is None:
            answer = question.answer
            question.prepared = lottery(with_stops(answer) if isinstance(answer, Table) else answer)
        result = self.draw(question.prepared)
        return self.diverge() if result is DIVERGED else result

    def prob(self, M: Value, x: Value) -> Value:
        return self.ask("prob", (on_input(self.engine, M, x, "prob"),)).answer

    def expect(self, f: Value) -> Value:
        return self.ask("expect", (without_input(self.engine, f, "expect"),)).answer

    def dist(self, f: Value) -> Value:
        return self.ask("dist", (without_input(self.engine, f, "dist"),)).answer

    def examine(self, M: Value, x: Value) -> None:
        """Work out a machine's table, for the sake of the questions behind it."""
        self.ask("sample", (on_input(self.engine, M, x, "explain"),))

    def query(self, M: Value, x: Value, q: Value) -> Value:
        return self.drawn(
            self.ask("query", (on_input(self.engine, M, x, "query"),), number(q, "the threshold"))
        )

    def argmax(self, options: Value, f: Value) -> Value:
        choices = distinct_options(options)
        return choices[self.drawn(self.ask("argmax", for_options(self.engine, choices, f)))]

    def sample(self, f: Value) -> Value:
        return self.drawn(self.ask("sample", (without_input(self.engine, f, "sample"),)))
