"""Which equations are implied by the others, as far as doubles can tell. It is a guess, like all of the search."""

from typing import Any

import numpy as np

from oraclelang.graph.linear import Row, sparse_factors
from oraclelang.numbers.balls import ball_of, magnitude, power_of_two

_BLOCK = 64
_FEW = 500


def _is_regular(entries: list[tuple[float, int, int]], size: int, tolerance: float) -> bool:
    """The usual case in a large cycle, which sparse factors show at a small part of the cost."""
    values, rows, columns = zip(*entries) if entries else ((), (), ())
    factors = sparse_factors(values, rows, columns, size)
    return bool(factors and np.abs(factors.U.diagonal()).min() > tolerance)


def independent(rows: list[Row], unknowns: dict[int, Any], tolerance: float) -> list[int]:
    """The positions of as many independent rows as there are, earlier ones first. Each unknown has a unit."""
    place, size = {unknown: at for at, unknown in enumerate(unknowns)}, len(unknowns)
    entries: list[tuple[float, int, int]] = []
    units = {unknown: ball_of(unit) for unknown, unit in unknowns.items()}
    for column, row in enumerate(rows):
        slopes = {
            place[key]: ball * units[key]
            for key, x in row.items()
            if key in place and not (ball := ball_of(x)).contains(0)
        }
        scale = power_of_two(-max(map(magnitude, slopes.values()), default=0))
        entries += [(float(ball * scale), at, column) for at, ball in slopes.items()]
    if size > _FEW and _is_regular([entry for entry in entries if entry[2] < size], size, tolerance):
        return list(range(size))
    matrix = np.zeros((size, len(rows)))
    for value, at, column in entries:
        matrix[at, column] = value
    basis, kept = np.zeros((size, 0)), list[int]()
    for first in range(0, len(rows), _BLOCK):
        block = matrix[:, first : first + _BLOCK]
        for _ in range(2):  # the second time takes out the rounding of the first
            block = block - basis @ (basis.T @ block)
        found = basis[:, :0]
        for position, added in enumerate(block.T, first):
            for _ in range(2):
                added = added - found @ (found.T @ added)
            if (length := np.linalg.norm(added)) > tolerance:
                found = np.column_stack([found, added / length])
                kept.append(position)
        basis = np.hstack([basis, found])
    return kept[:size]
