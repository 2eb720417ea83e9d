"""A system's solution as numbers for the program, each exact or with an error that holds the true value.

Inexact constants are solved at their lower ends. A cycle can magnify their errors without limit, so it is solved
again with them lowered further, by uneven amounts. How far each row then moves is its error.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.inference.system import Imprecise, Solution, System
from oraclelang.inference.weights import FLOAT_ERROR
from oraclelang.oracles.solver.check import at_least, verified
from oraclelang.oracles.solver.circuit import VALUE, Circuit
from oraclelang.oracles.solver.evaluation import Evaluation
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.polish import Guess, polished
from oraclelang.oracles.solver.search import Values, first_solution, laid_out, with_values
from oraclelang.runtime.inexact import Inexact
from oraclelang.runtime.unknowns import Unknown

_LEAST_ERROR = mpq(1, 2**200)
_MOST_MOVE = mpq(1, 10**13)
_SAFETY = 4
_PROBE = mpq(1, 2**20)
_MOST_PROBED = 8


def solve(system: System) -> Solution | None:
    with laid_out(system) as circuit:
        values = None if system.demands else first_solution(circuit)
        if values is None and circuit.free:
            from oraclelang.oracles.solver.census import QUICK, Census

            found = Census(system, circuit) if system.demands else Census(system, circuit, QUICK).others()
            values = next(filter(None, found), None)
    if values is None and circuit.noise:
        raise Imprecise
    return None if values is None else as_solution(system, circuit, values)


def as_solution(system: System, circuit: Circuit, values: Values) -> Solution:
    """Raises Imprecise if rounding errors could have decided the solution."""
    with gmpy2.context(precision=circuit.precision):
        if circuit.near_miss == circuit.rounding and len(circuit.values) <= _MOST_PROBED:
            if not all(_are_pinned(circuit, values, [row]) for row in circuit.values):
                raise Imprecise
        error, moves = _errors(system, circuit, values) if circuit.noise else (0, None)
    error = max(error, FLOAT_ERROR if system.floating else _LEAST_ERROR)

    def value_of(node: Any) -> Any:
        if not isinstance(node, Unknown):
            return Inexact.around(node, error) if type(node) is mpfr else node
        row = circuit.row_of(node)
        value, reach = values[row], moves and _SAFETY * moves[row]
        if not reach:
            return Inexact.around(value, error) if type(value) is mpfr else value
        is_chance = node.op != "value"
        return (
            0 if is_chance and reach >= abs(value) else Inexact.around(value, error) + Inexact(-reach, reach)
        )

    return value_of


def _are_pinned(circuit: Circuit, values: Values, rows: list[int]) -> bool:
    """Equations in floats that hold a little further off too may hold only because a term was rounded away."""
    point, definitions = {free: values[free] for free in circuit.free}, {}
    for row in rows:
        definition, *bounds = circuit.data[circuit.data[row][0]]
        if type(values[definition]) is mpfr and (
            not bounds or at_least(circuit, *[values[end] for end in bounds])
        ):
            point[row] += _PROBE * max(abs(values[row]), 1) * (1 if values[row] < 1 else -1)
            definitions[row] = definition
    if definitions:
        with suppress(Singular):
            moved = Evaluation(circuit, point, {}).values
            return any(
                abs(point[row] - moved[x]) > circuit.blur * abs(point[row]) for row, x in definitions.items()
            )
    return True


def _errors(system: System, circuit: Circuit, values: Values) -> tuple[Any, Values]:
    """A relative error for every inexact row, and how far each row moves."""
    solved = circuit.free + [row for block in circuit.order if type(block) is list for row in block]
    with laid_out(system, lowered=True) as other:
        for error, moved in _solved_again(other, values) if other.kinds == circuit.kinds else ():
            if moved:
                moves = [abs(a - b) for a, b in zip(values, moved)]
                unsteady = [row for row in solved if moves[row] > _MOST_MOVE * abs(values[row])]
                if _have_cancelled(circuit, values, moves, unsteady):
                    return error, moves
    raise Imprecise


def _have_cancelled(circuit: Circuit, values: Values, moves: Values, rows: list[int]) -> bool:
    """Whether these are all values that are 0 but for rounding, which no relative error fits."""
    scale = max([1, *[abs(values[row]) for row in circuit.values]])
    small = all(circuit.kinds[row] == VALUE and moves[row] <= circuit.tolerance * scale for row in rows)
    return small and _are_pinned(circuit, values, rows)


def _solved_again(circuit: Circuit, values: Values) -> Iterator[tuple[Any, Values | None]]:
    """What is left as it was has an error that is not measured, and counts as the tolerance."""
    point = {row: values[row] for row in circuit.free}
    playing = [row for gate in circuit.gates for row in gate.chances if values[row]]
    mixed = any(type(values[row]) is mpfr for row in playing)
    if mixed:
        yield 0, polished(circuit, Guess(point, playing + circuit.values, set(playing), 1e-14))
    with suppress(Singular):
        yield circuit.tolerance * mixed, verified(circuit, with_values(circuit, point), {})
    yield circuit.tolerance, verified(circuit, point, {})
