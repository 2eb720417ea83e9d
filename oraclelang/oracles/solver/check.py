"""Holds a proposed solution to the definition of a reflective oracle. Nothing else is ever returned."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.oracles.solver.circuit import HELD, Choice, Circuit
from oraclelang.oracles.solver.evaluation import Evaluation, ImpossibleEvidence, Point, recognised
from oraclelang.oracles.solver.linear import Singular

TREMBLE_PRECISION = 4  # times the usual


def _within(a: Any, b: Any, error: Any) -> bool:
    """Whether a is at least b: exactly, unless either is a float."""
    return a >= b or ((type(a) is mpfr or type(b) is mpfr) and bool(b - a <= error * max(abs(a), abs(b))))


def at_least(circuit: Circuit, a: Any, b: Any) -> bool:
    return _within(a, b, circuit.tolerance)


def agree(circuit: Circuit, a: Any, b: Any) -> bool:
    """For a value and its definition. It is strict, since the true solution may lie far from a near miss."""
    return _within(a, b, circuit.near_miss) and _within(b, a, circuit.near_miss)


def margin(circuit: Circuit, row: int, values: list[Any]) -> Any:
    return values[circuit.margins[row]] if row in circuit.margins else 0


def best_options(circuit: Circuit, gate: Choice, values: list[Any]) -> list[int]:
    top = max(values[row] for row in gate.utilities) - margin(circuit, gate.chances[0], values)
    return [chance for chance, row in zip(*gate) if at_least(circuit, values[row], top)]


def holds(circuit: Circuit, values: list[Any]) -> bool:
    def between(low: Any, value: Any, high: Any) -> bool:
        return at_least(circuit, value, low) and at_least(circuit, high, value)

    for gate in circuit.gates:
        best, chances = set(best_options(circuit, gate, values)), [values[row] for row in gate.chances]
        if min(chances) < 0 or not between(1, sum(chances), 1):
            return False
        if any(values[row] and row not in best for row in gate.chances):
            return False
    for row in circuit.values:
        definition, *bounds = [values[source] for source in circuit.data[circuit.data[row][0]]]
        low, high = bounds or (definition, definition)
        fits = (
            low < values[row] < high or agree(circuit, values[row], low) or agree(circuit, values[row], high)
        )
        if not fits or (bounds and not between(0, values[row], 1)):
            return False
    held = (row for row, kind in enumerate(circuit.kinds) if kind == HELD and len(circuit.data[row]) > 1)
    return all(
        between(values[circuit.data[row][1]], values[row], values[circuit.data[row][2]]) for row in held
    )


def tremble_size(circuit: Circuit) -> Any:
    return mpq(1, 2 ** (circuit.precision // 2))


def trembled(circuit: Circuit, point: Point, rates: Mapping[int, Any]) -> Point:
    """The point with every impossible answer given a tiny chance, in proportion to its rate."""
    size, result = tremble_size(circuit), {row: mpq(value) for row, value in point.items()}
    for gate in circuit.gates:
        chances = [result[row] or size * mpq(rates.get(row, 1)) for row in gate.chances]
        if (total := sum(chances)) <= 0:  # Newton's method can stray far from any distribution
            raise Singular
        result.update({row: chance / total for row, chance in zip(gate.chances, chances)})
    for row in circuit.values:
        if row in point and len(circuit.data[circuit.data[row][0]]) > 1:
            result[row] = min(max(result[row], size), 1 - size)
    return result


class _Limits(Mapping[int, Any]):
    """Each row's limit as mistakes vanish, read off at a chance of mistakes far below every constant."""

    def __init__(self, circuit: Circuit, point: Point, rates: Mapping[int, Any]) -> None:
        with gmpy2.context(precision=TREMBLE_PRECISION * circuit.precision):
            self.near = Evaluation(circuit, trembled(circuit, point, rates), {}, snap=False).values
        self.error = mpfr(tremble_size(circuit)) * 2**48

    def __getitem__(self, row: int) -> Any:
        return recognised(self.near[row], self.error)

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.near)))

    def __len__(self) -> int:
        return len(self.near)


def evaluated(circuit: Circuit, point: Point, rates: Mapping[int, Any]) -> list[Any]:
    try:
        return Evaluation(circuit, point).values
    except ImpossibleEvidence:
        return Evaluation(circuit, point, _Limits(circuit, point, rates)).values


def verified(circuit: Circuit, point: Point, rates: Mapping[int, Any]) -> list[Any] | None:
    """The value of every row, if the point is a solution."""
    with suppress(Singular):
        if holds(circuit, values := evaluated(circuit, point, rates)):
            return values
        # A loop that nothing leaves halts under the least mistake, so p may belong at that limit, not midway.
        bounds = (sources[1:] for kind, sources in zip(circuit.kinds, circuit.data) if kind == HELD)
        if circuit.has_loops and any(pair and values[pair[0]] != values[pair[1]] for pair in bounds):
            if holds(circuit, values := Evaluation(circuit, point, _Limits(circuit, point, rates)).values):
                return values
    return None
