"""Whether a mean that feeds back on itself runs off when it is unrolled from 0.

Then a root of its equations is no answer: x = 1/2 + 3x/2 has the root −1, but its sum is infinite. Each step here moves
only a little way towards the next unrolling, so negative feedback does not count. This can only refute a candidate.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import mul
from typing import Any

import numpy as np
from gmpy2 import mpq

from oraclelang.graph.evaluation import approximations
from oraclelang.graph.linear import Singular
from oraclelang.graph.rows import Gate, Graph, Point
from oraclelang.numbers.balls import fraction_of
from oraclelang.numbers.compare import estimate

_RADII = [0, *[mpq(4) ** power for power in range(-4, 40)]]
_REPLIES = 3


def _drift(graph: Graph, point: Point, rows: list[int], replying: Sequence[Gate] = ()) -> list[Any]:
    """How far one more unrolling would move these values. Some gates may first reply to them."""
    for _ in range(1 + _REPLIES * bool(replying)):
        values = approximations(graph, point, graph.precision)
        best = {max(zip(*gate), key=lambda option: values[option[1]].mid())[0] for gate in replying}
        drift = [values[graph.operands[row][0]] for row in rows]
        point = point | {row: mpq(row in best) for gate in replying for row in gate.chances}
    if not all(x.is_finite() for x in drift):
        raise Singular
    return [fraction_of(x) - point[row] for x, row in zip(drift, rows)]


def _drifts_along(graph: Graph, start: Point, way: Point, replying: Sequence[Gate]) -> Iterator[list[Any]]:
    for radius in _RADII:
        yield _drift(graph, start | {row: radius * x for row, x in way.items()}, list(way), replying)


def runs_straight_off(graph: Graph, point: Point, rows: list[int], replying: Sequence[Gate]) -> bool:
    """Whether these values, all of one sign, grow wherever they stand. Other free rows start as in the point."""
    unit = max(abs(point[row]) for row in rows) or 1
    for sign in (1, -1):
        with suppress(Singular):
            drifts = _drifts_along(graph, point, dict.fromkeys(rows, sign * unit), replying)
            if all(any(drift) and all(sign * x >= 0 for x in drift) for drift in drifts):
                return True
    return False


def _runs_away_from(graph: Graph, root: Point, rows: list[int], replying: Sequence[Gate]) -> bool:
    """Whether, from 0 outwards, some unstable mode of the root keeps growing."""
    here, nudge = _drift(graph, root, rows), mpq(1, 1 << graph.precision // 3)
    moved = [_drift(graph, root | {row: root[row] + nudge}, rows) for row in rows]
    slopes = [[(after - before) / nudge for after, before in zip(column, here)] for column in moved]
    largest = max(abs(x) for column in slopes for x in column) or 1
    rates, modes = np.linalg.eig(np.array([[float(x / largest) for x in column] for column in slopes]).T)
    away = {row: -root[row] for row in rows}
    for rate, measure in zip(rates, np.linalg.pinv(modes)):
        parts = [[*map(mpq, part)] for part in (measure.real, measure.imag)]
        sides = [sum(map(mul, part, away.values())) for part in parts]
        if rate.real > -1e-9 and all(
            sum(side * sum(map(mul, part, drift)) for side, part in zip(sides, parts)) > 0
            for drift in _drifts_along(graph, root, away, replying)
        ):
            return True
    return False


def runs_off(graph: Graph, solution: Point) -> bool:
    """The oracle's answers stay as they are, but each `max` follows the values."""
    maxima = [gate for gate, is_asked in zip(graph.gates, graph.asked()) if not is_asked]
    rows, root = graph.magnified, {row: mpq(estimate(solution[row])) for row in graph.free}
    with suppress(Singular):
        return runs_straight_off(graph, root, rows, maxima) or _runs_away_from(graph, root, rows, maxima)
    return False
