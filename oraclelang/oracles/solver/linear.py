"""Sparse linear equations over fractions or long floats. A row is a dict from unknown to coefficient."""

import heapq
from collections.abc import Hashable, Iterable
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.limits import check_time

Row = dict[Any, Any]
CONSTANT = "constant"
_CHEAP_FILL = 12
_LARGE_CORE = 40
_DENSE_CORE = 3000


class Singular(ArithmeticError):
    """The equations do not pin their unknowns down at this point."""


def add_multiple(target: Row, factor: Any, source: Row) -> None:
    for key, coefficient in source.items():
        total = target[key] + factor * coefficient if key in target else factor * coefficient
        if total:
            target[key] = total
        else:
            target.pop(key, None)


def fixed_point(equations: dict[int, Row], floating: bool = False) -> dict[int, Row]:
    """Solve "each unknown equals its row", in terms of the keys that are not unknowns. Consumes the rows.

    Unknowns are substituted away, cheapest first. What cannot go cheaply goes to a compiled solver.
    """
    users: dict[int, set[int]] = {unknown: set() for unknown in equations}
    for unknown, row in equations.items():
        for key in row:
            if key in users:
                users[key].add(unknown)
    eliminated = _substitute(equations, users, _CHEAP_FILL)
    solved = _solve_core(equations, floating) if len(equations) > _LARGE_CORE else None
    if solved is None:
        solved = {}
        eliminated += _substitute(equations, users, float("inf"))
    for unknown, row in reversed(eliminated):
        result: Row = {}
        for key, coefficient in row.items():
            add_multiple(result, coefficient, solved[key] if key in solved else {key: 1})
        solved[unknown] = result
    return solved


def _substitute(
    equations: dict[int, Row], users: dict[int, set[int]], most_fill: float
) -> list[tuple[int, Row]]:
    def fill(unknown: int) -> int:
        return (len(equations[unknown]) - 1) * (len(users[unknown]) - 1)

    queue = [(fill(unknown), unknown) for unknown in equations]
    heapq.heapify(queue)
    eliminated = []
    while queue and queue[0][0] <= most_fill:
        expected, unknown = heapq.heappop(queue)
        if fill(unknown) > expected:
            heapq.heappush(queue, (fill(unknown), unknown))
            continue
        check_time()
        row = equations.pop(unknown)
        if unknown in row:
            remainder = mpq(1) - row.pop(unknown)
            if not remainder:
                raise Singular
            row = {key: coefficient / remainder for key, coefficient in row.items()}
        affected = {user for user in users.pop(unknown) if user in equations}
        for user in sorted(affected):
            add_multiple(equations[user], equations[user].pop(unknown, 0), row)
        for key in row:
            if key in users:
                users[key].discard(unknown)
                users[key] |= affected
        eliminated.append((unknown, row))
    return eliminated


def _solve_core(equations: dict[int, Row], floating: bool) -> dict[int, Row] | None:
    index = {unknown: position for position, unknown in enumerate(equations)}
    parameters = list({key: None for row in equations.values() for key in row if key not in index})
    exact = not floating and not any(type(x) is mpfr for row in equations.values() for x in row.values())
    if exact and len(index) > _DENSE_CORE:
        return None
    columns = (
        _exactly(equations, index, parameters)
        if exact
        else _by_refinement(equations, index, parameters, floating)
    )
    if columns is None:
        return None
    return {
        unknown: {key: column[position] for key, column in zip(parameters, columns) if column[position]}
        for unknown, position in index.items()
    }


def _exactly(equations: dict[int, Row], index: dict[int, int], parameters: list[Hashable]) -> list[list[Any]]:
    from flint import fmpz_mat

    place = {key: position for position, key in enumerate(parameters)}
    left, right = fmpz_mat(len(index), len(index)), fmpz_mat(len(index), len(parameters))
    for position, (unknown, row) in enumerate(equations.items()):
        common = gmpy2.lcm(1, *[coefficient.denominator for coefficient in row.values()])
        for key, coefficient in ({unknown: 0} | row).items():
            if key in index:
                left[position, index[key]] = int(((key == unknown) - coefficient) * common)
            else:
                right[position, place[key]] = int(coefficient * common)
    try:
        solution = left.solve(right)
    except ZeroDivisionError:
        raise Singular from None
    return [[mpq(int(x.p), int(x.q)) for x in column] for column in solution.transpose().tolist()]


def _by_refinement(
    equations: dict[int, Row], index: dict[int, int], parameters: list[Hashable], floating: bool
) -> list[list[Any]] | None:
    """Factor in doubles, and correct with residuals at full precision. None if that does not converge."""
    import numpy
    from scipy.sparse import csc_array, identity
    from scipy.sparse.linalg import splu

    rows = [[(index[key], mpfr(x)) for key, x in row.items() if key in index] for row in equations.values()]
    triples = [(float(x), position, column) for position, row in enumerate(rows) for column, x in row]
    data, *where = zip(*triples)
    try:
        factors = splu((identity(len(rows)) - csc_array((data, where), shape=(len(rows),) * 2)).tocsc())
    except RuntimeError:
        return None
    target = mpfr(2) ** (-70 if floating else 64 - gmpy2.get_context().precision)
    columns = []
    for parameter in parameters:
        given = [row.get(parameter, 0) for row in equations.values()]
        column, residual, previous = [mpfr(0)] * len(rows), given, None
        while size := max(map(abs, residual)):
            check_time()
            if previous is not None and size > previous / 4:
                return None
            step = [
                size * x
                for x in map(mpfr, factors.solve(numpy.array([float(x / size) for x in residual])).tolist())
            ]
            column, previous = [x + change for x, change in zip(column, step)], size
            if all(abs(change) <= target * abs(x) and x for x, change in zip(column, step)):
                break
            residual = [
                sum([x * column[source] for source, x in row], constant - own)
                for row, constant, own in zip(rows, given, column)
            ]
        columns.append(column)
    return columns


class Echelon:
    """Equations "row = 0" taken one at a time, each kept only if the earlier ones do not imply its left side."""

    def __init__(self, tolerance: Any = 0) -> None:
        self.tolerance = tolerance
        self.pivots: list[tuple[Any, Row]] = []  # each unknown equals its row
        self.rank_of: dict[Any, int] = {}

    def reduced(self, row: Row) -> Row:
        row = dict(row)
        queue = [self.rank_of[key] for key in row if key in self.rank_of]
        heapq.heapify(queue)
        while queue:
            unknown, replacement = self.pivots[heapq.heappop(queue)]
            if unknown in row:
                for key in replacement:
                    if key in self.rank_of and key not in row:
                        heapq.heappush(queue, self.rank_of[key])
                add_multiple(row, row.pop(unknown), replacement)
        return row

    def add(self, row: Row) -> bool:
        scale = max(map(abs, _coefficients(row)), default=0)
        row = self.reduced(row)
        pivot = max((key for key in row if key != CONSTANT), key=lambda key: abs(row[key]), default=None)
        if pivot is None or abs(row[pivot]) <= self.tolerance * scale:
            return False
        factor = mpq(-1) / row.pop(pivot)
        self.rank_of[pivot] = len(self.pivots)
        self.pivots.append((pivot, {key: coefficient * factor for key, coefficient in row.items()}))
        return True

    def solution(self) -> Row:
        """With every unknown that is still free at 0."""
        values: Row = {CONSTANT: 1}
        for unknown, row in reversed(self.pivots):
            values[unknown] = sum([coefficient * values.get(key, 0) for key, coefficient in row.items()])
        del values[CONSTANT]
        return values


def _coefficients(row: Row) -> Iterable[Any]:
    return (coefficient for key, coefficient in row.items() if key != CONSTANT)
