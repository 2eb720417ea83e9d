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
from oraclelang.oracles.solver.check import at_least, verified
from oraclelang.oracles.solver.circuit import Circuit
from oraclelang.oracles.solver.evaluation import Evaluation
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.polish import Guess, polished
from oraclelang.oracles.solver.search import Values, first_solution, laid_out, with_values
from oraclelang.runtime.inexact import Inexact
from oraclelang.runtime.unknowns import Unknown

_LEAST_ERROR = mpq(1, 2**200)
_FLOAT_ERROR = _MOST_MOVE = mpq(1, 10**13)
_SAFETY = 4
_PROBE = mpq(1, 2**20)
_MOST_PROBED = 8


def solve(system: System) -> Solution | None:
    with laid_out(system) as circuit:
        if system.demands:
            from oraclelang.oracles.solver.census import Census

            values = next(iter(Census(system, circuit)), None)
        else:
            values = first_solution(circuit)
    if values is None and circuit.noise:
        raise Imprecise
    return None if values is None else as_solution(system, circuit, values)


def as_solution(system: System, circuit: Circuit, values: Values) -> Solution:
    """Raises Imprecise if rounding errors could have decided the solution."""
    with gmpy2.context(precision=circuit.precision):
        if len(circuit.values) <= _MOST_PROBED and not all(
            _is_pinned(circuit, values, r) for r in circuit.values
        ):
            raise Imprecise
        error, moves = _errors(system, circuit, values) if circuit.noise else (0, None)
    error = max(error, _FLOAT_ERROR if system.floating else _LEAST_ERROR)

    def value_of(node: Any) -> Any:
        if not isinstance(node, Unknown):
            return Inexact.around(node, error) if type(node) is mpfr else node
        row = circuit.row_of(node)
        value, reach = values[row], moves and _SAFETY * moves[row]
        if not reach:
            return Inexact.around(value, error) if type(value) is mpfr else value
        return Inexact.around(value, error) + Inexact(-reach, reach) if reach < abs(value) else 0

    return value_of


def _is_pinned(circuit: Circuit, values: Values, row: int) -> bool:
    """An equation in floats that holds a little further off too may hold only because a term was rounded away."""
    definition, *bounds = circuit.data[circuit.data[row][0]]
    if type(values[definition]) is not mpfr or (
        bounds and not at_least(circuit, values[bounds[0]], values[bounds[1]])
    ):
        return True
    point = {free: values[free] for free in circuit.free}
    point[row] += _PROBE * max(abs(values[row]), 1) * (1 if values[row] < 1 else -1)
    with suppress(Singular):
        miss = abs(point[row] - Evaluation(circuit, point, {}).values[definition])
        return bool(miss > max(circuit.rounding, 2**12 * circuit.noise) * abs(point[row]))
    return True


def _errors(system: System, circuit: Circuit, values: Values) -> tuple[Any, Values]:
    """A relative error for every inexact row, and how far each row moves."""
    loops = [row for block in circuit.order if type(block) is list for row in block]
    solved = dict.fromkeys(circuit.free + loops, 0)
    if len(circuit.values) <= _MOST_PROBED:  # these are known to be pinned, so one may be 0 by cancellation
        solved |= dict.fromkeys(circuit.values, circuit.tolerance)
    with laid_out(system, lowered=True) as other:
        for error, moved in _solved_again(other, values) if other.kinds == circuit.kinds else ():
            if moved:
                moves = [abs(a - b) for a, b in zip(values, moved)]
                if all(
                    moves[row] <= max(_MOST_MOVE * abs(values[row]), floor) for row, floor in solved.items()
                ):
                    return error, moves
    raise Imprecise


def _solved_again(circuit: Circuit, values: Values) -> Iterator[tuple[Any, Values | None]]:
    """Where solved chances stay as they are, their own error is not measured, and counts as the tolerance."""
    point = {row: values[row] for row in circuit.free}
    playing = [row for gate in circuit.gates for row in gate.chances if values[row]]
    mixed = any(type(values[row]) is mpfr for row in playing)
    if mixed:
        yield 0, polished(circuit, Guess(point, playing + circuit.values, set(playing), 1e-14))
    error = circuit.tolerance if mixed else 0
    yield error, verified(circuit, point, {})
    with suppress(Singular):
        yield error, verified(circuit, with_values(circuit, point), {})
