"""Exact means of counters, costs and discounted sums, without listing the values that they can take.

A number that is only added, multiplied and returned need not be part of the state. It is replaced by a symbol, and a
call's table then gives, for each shape of result, the chance of that shape and the moments of its holes. Each moment
is a polynomial in the call's own holes, whose coefficients are weights. So the rest of the state is often finite,
and cycles solve for the coefficients as for any weights.

The root of such equations is the mean only if the sum converges absolutely. So the same sums are also made with the
sizes of their terms, and those must come out finite.

This is slower than listing a few outcomes. It is tried only once a mean has met a long loop or a large table.
"""

from math import inf
from typing import Any

from oraclelang.errors import Fault, places_passed
from oraclelang.explore.coarsening import coarse
from oraclelang.explore.horizon import Restart
from oraclelang.explore.machines import Machine
from oraclelang.explore.outcomes import Weights, add_weight
from oraclelang.explore.plans import Plan
from oraclelang.explore.records import Summarising
from oraclelang.explore.summing import AGAIN, CutShort, Summing, turn_outcomes
from oraclelang.explore.weights import as_number, over
from oraclelang.numbers.polynomials import NeedsValue, Symbolic
from oraclelang.numbers.unknowns import Unknown
from oraclelang.runtime.functions import Code, Function, Signature
from oraclelang.runtime.lists import Long

_DEEP, _STEPS_PER_CALL = 100, 60


class _Summed(Summarising):
    """A call, a loop or a turn, run with symbols. It is good until its plan changes."""

    chancy = True

    def __init__(self, mean: Mean, kind: str, arity: int) -> None:
        super().__init__(Signature("lambda", ("part",) * arity, arity))
        self.mean, self.kind = mean, kind

    def table(self, engine: Any, function: Function, arguments: tuple[Any, ...]) -> tuple[Weights, Weights]:
        mean = self.mean
        runner = Summing(engine, mean.plan, mean.codes)
        if engine.depth > _DEEP:
            engine.horizon.charge_if_deeper(_STEPS_PER_CALL, engine.depth)
        try:
            if self.kind == "call":
                return _call(runner, arguments[0])
            return _mean(runner, arguments[0]) if self.kind == "mean" else _turn(runner, arguments)
        except NeedsValue as need:
            mean.plan.make_concrete(need.slots, next(iter(places_passed(need)), None))
            raise mean.plan.restart() from None
        except CutShort:
            raise self.cut_short() from None

    def holds_unknowns(self) -> bool:
        return self.mean.plan.has_unknowns

    def cut_short(self) -> Restart:
        self.mean.is_cut_short = True
        return self.mean.plan.restart()

    def not_finite(self) -> Fault:
        plan = self.mean.plan
        if not plan.is_frugal:  # the mean that runs away may be one that nothing needs
            plan.is_frugal = True
            raise plan.restart()
        return Fault(
            "the mean is not finite, or cannot be shown to be: the sizes of its terms add up without limit",
            "what is added or multiplied at each step must shrink faster than the chance to go on grows; "
            "terms that cancel, or go unused, count too",
        )


def _call(runner: Summing, shape: Any) -> tuple[Weights, Weights]:
    plan = runner.plan
    function, arguments = plan.filled(shape, 0)
    runner.engine.frame.marks |= function.code.reads
    if runner.engine.depth > _DEEP:
        runner.engine.horizon.charge(sum([len(x) // 8 for x in arguments if type(x) is Long]))
    out, stops = function.code.table(runner, function, arguments)
    values, stops = runner.summary(out, stops, (function.code, "result"))
    if (function.code, "result") in plan.needed and not any(slots for _, slots in values):
        plan.ordinary.add(function.code)
    return values, stops


def _turn(runner: Summing, arguments: tuple[Any, ...]) -> tuple[Weights, Weights]:
    """With an item it is one turn of a `for` loop. Without, it is all the rest of a `while` loop."""
    body, still, shape, *item = arguments
    _, (travelling, state), _ = runner.plan.filled(shape, 0)
    fixed = travelling if still is None else still
    turn = body(runner, fixed, state, item[0] if item else None)
    out, stops = turn_outcomes(turn, travelling), turn[3]
    if not item:
        for outcome in [outcome for outcome in out if outcome[0] == AGAIN]:
            runner.engine.pour(
                runner.rest_of_loop(body, fixed, outcome[1][1]), out.pop(outcome), out, stops, None
            )
    return runner.summary(out, stops, body if item else (body, "result"))


def _mean(runner: Summing, machine: Machine) -> tuple[Weights, Weights]:
    """An ordinary table with the same mean. In a cycle that takes two outcomes, whose weights may be negative."""
    table, values = runner.table(*machine), dict[Any, Any]()
    for value, weight in table.values.items():
        chance = runner.chance(weight)
        if type(value) is not Symbolic:
            add_weight(values, runner.plan.without_symbols(value), chance)
            continue
        moment = runner.expected(runner.terms_of(value), weight).get((), 0)
        if isinstance(chance, Unknown) or isinstance(moment, Unknown):
            add_weight(values, 0, chance - moment)
            add_weight(values, 1, moment)
        else:
            add_weight(values, as_number(over(moment, chance)), chance)
    return values, runner.ended(table.stops)


class Mean:
    """How the means of one definition's machines are taken."""

    def __init__(self) -> None:
        self.plan = Plan()
        self.is_cut_short = False  # in this pass
        self.is_in_use = self._is_coarse = False
        self._room: float = 0  # the size of table at which the other way is tried
        self._codes: tuple[int, dict[str, Code]] = (-1, {})

    @property
    def codes(self) -> dict[str, Code]:
        if self._codes[0] != self.plan.restarts:
            kinds = {"mean": 1, "call": 1, "while": 3, "turn": 4}
            self._codes = (
                self.plan.restarts,
                {kind: _Summed(self, kind, arity) for kind, arity in kinds.items()},
            )
        return self._codes[1]

    def changes_way(self, size: float) -> bool:
        """On meeting a table of this size. Moments are dropped again if they do not halve it, unless it is endless."""
        if self.is_in_use and size == inf:
            self._room = inf
        if size <= self._room:
            return False
        self.is_in_use = not self.is_in_use
        self._room = size / 2 if self.is_in_use else 20 * size
        return True

    def turns_coarse(self) -> bool:
        """On meeting many outcomes that tail calls pass round."""
        was_coarse, self._is_coarse = self._is_coarse, True
        return not (was_coarse or self.is_in_use)

    def standing_for(self, machine: Machine, cutting: bool) -> Machine:
        """A machine with the same mean, and fewer outcomes if that can be had."""
        plan = self.plan
        if plan.is_given_up or self.is_cut_short or not self.is_in_use:
            return coarse(machine) if self._is_coarse and not cutting else machine
        return Machine(Function(self.codes["mean"]), (machine,))
