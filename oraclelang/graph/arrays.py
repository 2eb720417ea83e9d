"""Array arithmetic in doubles or, where those are too short, in long floats. The same code runs on either."""

from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq
lazy import flint

from oraclelang.graph.linear import Singular
from oraclelang.numbers.balls import Ball, ball_of, working_at

Array = Any


class Doubles:
    bits = 53
    exp: Any = np.exp
    log: Any = np.log

    def array(self, numbers: Any) -> Array:
        doubles = {number: float(mpfr(number)) for number in set(numbers)}
        return np.array([doubles[number] for number in numbers], dtype=float)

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
        floats = {number: mpfr(number) for number in set(numbers)}
        return np.array([floats[number] for number in numbers], dtype=object)

    def zeros(self, *shape: int) -> Array:
        return np.full(shape, mpfr(0), dtype=object)

    def finite(self, array: Array) -> bool:
        return all(map(gmpy2.is_finite, array.flat))

    def solve(self, matrix: Array, right: Array) -> Array:
        def entries(array: Array) -> Any:
            return flint.arb_mat([[ball_of(mpq(x)) for x in row] for row in array.tolist()])

        if not (self.finite(matrix) and self.finite(right)):
            raise Singular
        with working_at(self.bits):
            solution = entries(matrix).solve(entries(right), nonstop=True, algorithm="approx").tolist()
        if not all(x.is_finite() for row in solution for x in row):
            raise Singular
        return np.array([[approximation(x) for x in row] for row in solution], dtype=object)


def approximation(ball: Ball) -> Any:
    """Its middle, as a float whose exponent cannot overflow."""
    digits, exponent = map(int, ball.mid().man_exp())
    return mpfr(digits) * mpfr(2) ** exponent
