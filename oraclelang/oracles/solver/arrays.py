"""Array arithmetic in doubles or, where those are too short, in long floats. The same code runs on either."""

from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr

from oraclelang.oracles.solver.linear import Singular

Array = Any


class Doubles:
    bits = 53
    exp: Any = np.exp
    log: Any = np.log

    def array(self, numbers: Any) -> Array:
        return np.array([float(mpfr(number)) for number in numbers], dtype=float)

    def zeros(self, *shape: int) -> Array:
        return np.zeros(shape)

    def finite(self, array: Array) -> bool:
        return bool(np.isfinite(array).all())

    def solve(self, matrix: Array, right: Array) -> Array:
        try:
            return np.linalg.solve(matrix, right)
        except np.linalg.LinAlgError:
            raise Singular from None


class LongFloats(Doubles):
    exp = np.frompyfunc(gmpy2.exp, 1, 1)
    log = np.frompyfunc(gmpy2.log, 1, 1)

    def __init__(self) -> None:
        self.bits = gmpy2.get_context().precision

    def array(self, numbers: Any) -> Array:
        return np.array([mpfr(number) for number in numbers], dtype=object)

    def zeros(self, *shape: int) -> Array:
        return np.full(shape, mpfr(0), dtype=object)

    def finite(self, array: Array) -> bool:
        return all(map(gmpy2.is_finite, array.flat))

    def solve(self, matrix: Array, right: Array) -> Array:
        size = len(matrix)
        rows = np.hstack([matrix, right])
        for column in range(size):
            pivot = column + int(np.argmax(np.abs(rows[column:, column])))
            if not rows[pivot, column]:
                raise Singular
            rows[[column, pivot]] = rows[[pivot, column]]
            rows[column, column:] /= rows[column, column]
            others = [row for row in np.flatnonzero(rows[:, column]) if row != column]
            rows[others, column:] -= np.outer(rows[others, column], rows[column, column:])
        return rows[:, size:]
