"""Reading a finished table: conditioning on its observations, and what `prob`, `expect` and `dist` make of it."""

from typing import Any

from gmpy2 import mpq

from oraclelang.errors import Fault, Unsettled
from oraclelang.inference.machines import Machine
from oraclelang.inference.outcomes import (
    DIVERGED,
    Cut,
    Ended,
    Failure,
    Rejected,
    Table,
    Weight,
    Weights,
    add_weight,
)
from oraclelang.inference.records import Question, Record
from oraclelang.inference.weights import as_number, over
from oraclelang.runtime import arithmetic
from oraclelang.runtime.comparing import listing_order
from oraclelang.runtime.dicts import Dict, canonical
from oraclelang.runtime.functions import Span
from oraclelang.runtime.inexact import Inexact, ends, inexact, middle
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.unknowns import Unknown
from oraclelang.runtime.values import EXACT, NUMBERS, as_integer, describe


def failure_in(table: Table) -> Failure | None:
    return next((outcome for outcome in table.stops if type(outcome) is Failure), None)


def raise_failure(table: Table, machine: Machine) -> None:
    if table.stops and (failure := failure_in(table)):
        raise Ended(failure.inside(machine))


def _complaint(machine: Machine, message: str, hint: str | None = None) -> Ended:
    return Ended(Failure(Fault(message, hint)).inside(machine))


def all_discarded(table: Table, machine: Machine) -> Ended:
    reasons = [outcome.identity for outcome in table.stops if type(outcome) is Rejected and outcome.identity]
    general = f"the observations discard every run of {machine}"
    if reasons:
        return _complaint(machine, reasons[0], general)
    return _complaint(machine, general, "evidence of probability 0 cannot be conditioned on")


def is_ruled_out(table: Table) -> bool:
    return not table.values and all(type(outcome) is Rejected for outcome in table.stops)


def conditioned(table: Table, machine: Machine) -> Table:
    """The table given that no observation fails. Its stops are DIVERGED and Cuts only."""
    if not table.stops:
        return table
    raise_failure(table, machine)
    stops = {outcome: weight for outcome, weight in table.stops.items() if type(outcome) is not Rejected}
    if len(stops) == len(table.stops):
        return table
    if not stops and not table.values:
        raise all_discarded(table, machine)
    if len(table.values) == 2 and len(table.stops) == 1 and not stops:
        (first, weight), (second, other) = table.values.items()
        (discarded,) = table.stops.values()
        if type(weight) is type(other) is type(discarded) is mpq:  # taking from 1 needs no common divisor
            chance = weight / (1 - discarded)
            return Table({first: chance, second: 1 - chance}, stops)
    # Summing what is left, rather than taking the discarded weight from 1, keeps floats from cancelling.
    total = sum(table.values.values()) + sum(stops.values())
    return Table(
        {value: over(weight, total) for value, weight in table.values.items()},
        {outcome: over(weight, total) for outcome, weight in stops.items()},
    )


def cut_weight(weights: Weights) -> Weight:
    return sum([weight for outcome, weight in weights.items() if type(outcome) is Cut])


def widened(number: Any, below: Any, above: Any) -> Inexact:
    """A number that further exploration may move by between these amounts."""
    return Inexact((inexact(number) + below).low, (inexact(number) + above).high, provisional=True)


def as_bit(value: Value, machine: Machine) -> int:
    whole = as_integer(value)
    if whole != 0 and whole != 1:
        raise _complaint(
            machine,
            f"{machine} must return a bit, 0 or 1, but it can return {describe(value)}",
            "ask about an event, such as lambda: f() == 2, or use expect or dist",
        )
    return whole


def chance_of_one(table: Table, machine: Machine) -> tuple[Value, tuple[Value, Value] | None]:
    """p, midway in its interval; and that interval, if the machine may never halt."""
    floating, values = machine.engine.floating, table.values
    if not table.stops and len(values) == 2 and 0 in values and 1 in values:
        return as_number(values[1], floating), None
    table = conditioned(table, machine)
    ones: Weight = 0
    for value, weight in table.values.items():
        if value != 0 and (value == 1 or as_bit(value, machine)):
            ones = ones + weight if ones else weight
    if not table.stops:
        return as_number(ones, floating), None
    diverged, cut = table.stops.get(DIVERGED, 0), cut_weight(table.stops)
    p = as_number(ones + over(diverged, 2), floating)
    bounds = (as_number(ones, floating), as_number(ones + diverged, floating)) if diverged else None
    return widened(p, 0, cut).clamped(0, 1) if cut else p, bounds


def _span_of_cut(cut: Cut, machine: Machine, user: Record) -> Span:
    """From the code that was cut off, whatever it was given; or else from the machine, whose values are known."""
    function, spans = machine.function, machine.engine.spans
    for key in ((cut.identity, None, ()), (function.code, function.env, machine.arguments)):
        code, env, arguments = key
        if code:
            span, reads = spans.get(key) or spans.setdefault(key, code.span(env, arguments))
            if span:
                user.marks |= reads
                return span
    return None


def span_of(weights: Weights, machine: Machine, user: Record) -> Span:
    """Bounds on what a machine's cut-off runs could count as. Whoever uses them rests on the names behind them.

    Such a run may yet be discarded, which is as if it returned the mean of the others.
    """
    cuts = [outcome for outcome in weights if type(outcome) is Cut]
    if not cuts or any(isinstance(outcome, Unknown) for outcome in weights):
        return None
    numbers = [end for outcome in weights if type(outcome) in NUMBERS for end in ends(outcome)]
    for cut in cuts:
        if not (span := _span_of_cut(cut, machine, user)):
            return None
        numbers += span
    if getattr(user, "kind", None) == "expect" or min(numbers) == max(numbers):
        numbers += [0, 0 if any(numbers) else 1]  # so that the bounds cannot close while much is cut off
    return min(numbers), max(numbers)


def expectation(table: Table, machine: Machine) -> Value:
    table, floating = conditioned(table, machine), machine.engine.floating
    if table.stops and DIVERGED in table.stops:
        raise _complaint(
            machine,
            f"{machine} may never halt, so it has no expected value",
            "dist shows what it returns when it does halt"
            + "; a run that passes --steps counts as never halting" * machine.engine.counted,
        )
    total: Any = 0
    rest: Any = 0
    for value, weight in table.values.items():
        if type(value) in EXACT:
            total = total + weight * value
        elif type(value) in NUMBERS:
            rest = arithmetic.add(rest, arithmetic.multiply(value, as_number(weight, floating)))
        else:
            raise _complaint(machine, f"{machine} must return a number, but it can return {describe(value)}")
    mean = as_number(total, floating) if rest == 0 else arithmetic.add(rest, as_number(total, floating))
    if table.stops:
        span, cut = span_of(with_stops(table), machine, machine.engine.frame), cut_weight(table.stops)
        if not span or type(mean) not in (*EXACT, Inexact):
            raise Unsettled
        mean = widened(mean, cut * mpq(span[0]), cut * mpq(span[1]))
    return mean


def distribution(table: Table, machine: Machine, least: Any = 0) -> Dict:
    """From a conditioned table. Outcomes lighter than `least` are left out."""
    cut, floating = cut_weight(table.stops), machine.engine.floating
    firsts: dict[Value, Value] = {}
    merged: Weights = {}
    for value, weight in table.values.items():
        form = canonical(value)
        firsts.setdefault(form, value)
        add_weight(merged, form, weight)
    if not merged and not cut:
        raise _complaint(machine, f"{machine} never halts, so it has no distribution")
    order, entries = listing_order(), {}
    for form in sorted(merged, key=lambda form: order(firsts[form])):
        weight = as_number(merged[form], floating)
        if middle(weight) >= least:
            entries[form] = (firsts[form], Inexact(*ends(widened(weight, 0, cut))) if cut else weight)
    return Dict(entries)


def with_stops(table: Table) -> Weights:
    """One dict of weights, for values and stops together."""
    return {**table.values, **table.stops} if table.stops else table.values


def is_free(question: Question) -> bool:
    """Whether the answer rests on where the oracle puts p for a machine that may never halt."""
    if question.bounds is None or question.kind == "prob":
        return question.bounds is not None
    low, high = question.bounds
    threshold = question.scores[0]
    return type(threshold) in (*EXACT, Inexact) and bool(middle(low) <= middle(threshold) <= middle(high))
