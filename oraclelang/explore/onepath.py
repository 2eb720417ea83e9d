"""What the runners that follow a single path share: plain calls, and coins that are really tossed."""

from bisect import bisect
from itertools import accumulate
from random import Random
from typing import Any

from oraclelang.errors import SHED_EVERY, Fault, shed_frames
from oraclelang.explore.outcomes import Weights
from oraclelang.explore.pacing import Paced
from oraclelang.explore.weights import over, probability, weighted_options
from oraclelang.limits import Limits
from oraclelang.numbers.compare import estimate
from oraclelang.runtime.functions import Function
from oraclelang.runtime.lists import LISTS
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import EXACT, not_callable

_REMEMBERED_CALLS = 1_000_000
_MISSING = object()
Lottery = tuple[list[Value], list[float]]


def lottery(weights: Weights) -> Lottery:
    shares = list(weights.values())
    if not EXACT.issuperset(map(type, shares)):
        total = sum(shares)
        shares = [estimate(over(share, total)) for share in shares]
    running = list(accumulate(shares))
    return list(weights), [float(over(weight, running[-1])) for weight in running[:-1]]


class OnePath(Paced):
    __slots__ = ("effects", "random", "results")

    def __init__(self, limits: Limits, random: Random) -> None:
        super().__init__(limits)
        self.random = random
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
        self.depth = depth = self.depth + 1
        if depth > self.limits.depth:
            raise self.limits.reached("depth", "look for a recursion that has no way to stop")
        try:
            result = code.plain(self, function, arguments)
        except BaseException as error:
            if not depth % SHED_EVERY:
                shed_frames(error)
            raise
        self.depth -= 1
        if code.recursive and before == self.tosses + self.effects:
            if len(self.results) > _REMEMBERED_CALLS:
                self.results.clear()
            self.results[key] = result
        return result

    def limitNesting(self, most: Value, hint: Value) -> None:
        """Questions nest only in the engine."""

    def factor(self, score: Value) -> None:
        raise Fault(
            "factor works only inside a machine that is being asked about",
            "run the function with sample(f), or ask about it with dist, prob or expect",
        )

    def draw(self, drawn_from: Lottery) -> Value:
        options, thresholds = drawn_from
        if not thresholds:
            return options[0]
        self.tosses += 1
        return options[bisect(thresholds, self.random.random())]

    def flip(self, p: Value) -> int:
        if type(p) not in EXACT or not 0 <= p <= 1:
            p = estimate(probability(p))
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
