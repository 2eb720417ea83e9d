"""Square linear systems, in fractions or in balls. A row is a dict from key to coefficient, and means "sum = 0".

FLINT and SciPy solve them. Neither has a sparse exact solver, and a cycle is mostly chains of rows that each read a
few others, so such unknowns are first substituted into their users, as states are eliminated from a Markov chain.
"""

import heapq
from operator import add, mul
from typing import Any

import gmpy2
from gmpy2 import mpq
lazy import flint
lazy import numpy as np
lazy from scipy.sparse import csc_array
lazy from scipy.sparse.linalg import spilu

from oraclelang.limits import check_time
from oraclelang.numbers.balls import (
    around,
    ball_of,
    fraction_of,
    magnitude,
    power_of_two,
    working_at,
    working_precision,
)
from oraclelang.numbers.fractions import RATIONALS, recognised

type Row = dict[Any, Any]
type System = dict[int, Row]  # each row stands under the unknown that it most nearly defines
ONE = "one"  # the key of a row's constant term
_CHEAP_FILL = 12
_MOST_EXACT, _MOST_DENSE_BALLS, _FEW_BALLS = 3000, 1500, 100
_FEW_FRACTIONS, _SHORT_BITS = 500, 320
_MUCH_WORK, _DENSITY = 20_000, 8
_WEAK_PIVOT = 2.0**-40


class Singular(ArithmeticError):
    """The equations could not be shown to pin their unknowns down."""


def add_multiple(target: Row, factor: Any, source: Row) -> None:
    for key, coefficient in source.items():
        total = target[key] + factor * coefficient if key in target else factor * coefficient
        if total:
            target[key] = total
        else:
            target.pop(key, None)


def combinations(recipes: list[list[tuple[int, Any]]], rows: dict[int, Row], exact: bool) -> list[Row]:
    """For each list of sources and factors, that sum of multiples of rows. Dense work is one product of matrices."""
    work = sum([len(rows[source]) for recipe in recipes for source, _ in recipe])
    if work > _MUCH_WORK and not exact:
        place = {x: at for at, x in enumerate({source for recipe in recipes for source, _ in recipe})}
        keys = list({key for source in place for key in rows[source]})
        if len(recipes) * len(place) * len(keys) < _DENSITY * work:
            left = flint.arb_mat(len(recipes), len(place))
            for at, recipe in enumerate(recipes):
                for source, factor in recipe:
                    left[at, place[source]] += factor
            product = left * flint.arb_mat([[rows[source].get(key, 0) for key in keys] for source in place])
            return [{key: x for key, x in zip(keys, row) if not x.is_zero()} for row in product.tolist()]
    results: list[Row] = [{} for _ in recipes]
    for result, recipe in zip(results, recipes):
        for source, factor in recipe:
            add_multiple(result, factor, rows[source])
    return results


def solve(system: System, exact: bool, proved: bool = True) -> System:
    """Each unknown in terms of the keys that are not unknowns. Consumes the rows.

    Balls hold the solution of every system within the given balls, unless `proved` is false.
    """
    substituted = _substitute(system, exact, _CHEAP_FILL)
    if exact and len(system) > _MOST_EXACT:
        substituted += _substitute(system, exact, float("inf"))
    solved = _by_library(system, exact, proved) if system else {}
    for unknown, row in reversed(substituted):
        result: Row = {}
        for key, coefficient in row.items():
            add_multiple(result, coefficient, solved[key] if key in solved else {key: 1})
        solved[unknown] = result
    return solved


def _substitute(system: System, exact: bool, most_fill: float) -> list[tuple[int, Row]]:
    users: dict[int, set[int]] = {unknown: set() for unknown in system}
    for unknown, row in system.items():
        for key in row:
            if key in users:
                users[key].add(unknown)

    def fill(unknown: int) -> int:
        return (len(system[unknown]) - 2) * (len(users[unknown]) - 2)

    queue = [(fill(unknown), unknown) for unknown in system]
    heapq.heapify(queue)
    substituted = []
    while queue and queue[0][0] <= most_fill:
        expected, unknown = heapq.heappop(queue)
        if fill(unknown) > expected:
            heapq.heappush(queue, (fill(unknown), unknown))
            continue
        row = system[unknown]
        if not (pivot := row.get(unknown)) or not (exact or _is_strong(pivot, row, users)):
            continue
        check_time()
        del system[unknown], row[unknown]
        if type(pivot) not in RATIONALS or pivot != -1:
            factor = (mpq(-1) if exact else ball_of(-1)) / pivot
            row = {key: coefficient * factor for key, coefficient in row.items()}
        affected = {user for user in users.pop(unknown) if user in system}
        for user in affected:
            add_multiple(system[user], system[user].pop(unknown, 0), row)
        for key in row:
            if key in users:
                users[key].discard(unknown)
                users[key] |= affected
        substituted.append((unknown, row))
    return substituted


def _is_strong(pivot: Any, row: Row, unknowns: dict[int, Any]) -> bool:
    least = abs(pivot) / _WEAK_PIVOT
    return type(pivot) is int or all(least > abs(x) for key, x in row.items() if key in unknowns)


def _by_library(system: System, exact: bool, proved: bool) -> System:
    index = {unknown: position for position, unknown in enumerate(system)}
    parameters = list({key: None for row in system.values() for key in row if key not in index}) or [ONE]
    columns = None
    if not exact and len(index) > _FEW_BALLS:
        columns = _by_refinement(system, index, parameters, proved)
        if columns is None and len(index) > _MOST_DENSE_BALLS:
            raise Singular
    elif exact and len(index) > _FEW_FRACTIONS:
        columns = _if_short(system, index, parameters)
    columns = columns or _densely(system, index, parameters, exact, proved)
    return {
        unknown: {key: column[position] for key, column in zip(parameters, columns) if column[position]}
        for unknown, position in index.items()
    }


def _densely(system: System, index: dict[int, int], parameters: list[Any], exact: bool, proved: bool) -> Any:
    place, matrix = {key: at for at, key in enumerate(parameters)}, flint.fmpz_mat if exact else flint.arb_mat
    left, right = matrix(len(index), len(index)), matrix(len(index), len(parameters))
    for position, row in enumerate(system.values()):
        common = gmpy2.lcm(1, *[coefficient.denominator for coefficient in row.values()]) if exact else 1
        for key, coefficient in row.items():
            entry = int(coefficient * common) if exact else coefficient
            if key in index:
                left[position, index[key]] = entry
            else:
                right[position, place[key]] = -entry
    try:
        solution = left.solve(right) if exact or proved else left.solve(right, algorithm="approx")
    except ZeroDivisionError:
        raise Singular from None
    columns = solution.transpose().tolist()
    return [[mpq(int(x.p), int(x.q)) for x in column] for column in columns] if exact else columns


def _by_refinement(system: System, index: dict[int, int], parameters: list[Any], proved: bool) -> Any:
    """Factor in doubles, and correct with residuals at full precision. None if that cannot be done, or proved."""
    rows = [[(index[key], ball_of(x)) for key, x in row.items() if key in index] for row in system.values()]
    factors, spread = _factored(rows), _error_spread(rows) if proved else [0] * len(rows)
    if factors is None or spread is None:
        return None
    columns, split = [], [tuple(zip(*row)) for row in rows]
    for parameter in parameters:
        residual = [ball_of(row.get(parameter, 0)) for row in system.values()]
        column, sizes = [ball_of(0)] * len(rows), list[int]()
        while (largest := max(map(flint.arb.abs_lower, residual))) > 0:
            check_time()
            sizes.append(magnitude(largest))
            if sizes[-1] < sizes[0] - working_precision() + 8:
                break
            if len(sizes) > 1 and sizes[-1] > sizes[-2] - 2:
                if largest > max([x.rad() for x in residual]):
                    return None
                break
            down, up = power_of_two(-sizes[-1]), -power_of_two(sizes[-1])
            step = [up * x for x in factors.solve(np.array([float(x * down) for x in residual])).tolist()]
            column, at = [*map(add, column, step)], step.__getitem__
            residual = [sum(map(mul, xs, map(at, places)), old) for (places, xs), old in zip(split, residual)]
        error = max([x.abs_upper() for x in residual])
        columns.append([around(x, error * reach) for x, reach in zip(column, spread)])
    return columns


def _if_short(system: System, index: dict[int, int], parameters: list[Any]) -> Any:
    """Short fractions can be read off from balls, which also prove that there is only one solution. Else None."""
    with working_at(_SHORT_BITS):
        balls = _by_refinement(system, index, parameters, proved=True)
    columns = []
    for parameter, near in zip(parameters, balls or ()):
        column = []
        for ball in near:
            column.append(recognised(fraction_of(ball), fraction_of(ball.rad())))
            if column[-1] is None:
                return None
        for row in system.values():
            if sum([x * column[index[key]] for key, x in row.items() if key in index], row.get(parameter, 0)):
                return None
        columns.append(column)
    return columns or None


def _factored(rows: list[list[tuple[int, Any]]]) -> Any:
    data, places, columns = zip(*[(float(x), at, column) for at, row in enumerate(rows) for column, x in row])
    return sparse_factors(data, places, columns, len(rows))


def sparse_factors(data: Any, rows: Any, columns: Any, size: int) -> Any:
    """SuperLU's factors of a matrix of doubles, or None.

    Its `splu` can crash on a singular matrix. The incomplete form does not, and is complete if it drops nothing.
    It too can crash if it is given `relax`.
    """
    matrix = csc_array((data, (rows, columns)), shape=(size, size))
    matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        return None
    try:
        return spilu(
            matrix, drop_tol=0, drop_rule="basic", diag_pivot_thresh=0.01, permc_spec="MMD_AT_PLUS_A"
        )
    except RuntimeError:
        return None


def _error_spread(rows: list[list[tuple[int, Any]]]) -> list[float] | None:
    """A positive v for which |diagonal| v - |the rest| v > 1. A residual of r then means an error of at most r v."""
    worst = [
        [(column, x.abs_lower() if column == at else -x.abs_upper()) for column, x in row]
        for at, row in enumerate(rows)
    ]
    factors = _factored(worst)
    spread = factors.solve(np.full(len(rows), 2.0)).tolist() if factors else [0.0]
    holds = min(spread) > 0 and all(sum([x * spread[column] for column, x in row]) > 1 for row in worst)
    return spread if holds else None
