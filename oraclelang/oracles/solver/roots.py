"""Every point at which the options in play tie, when there are finitely many.

Resultants eliminate all the unknowns but one, leaving a polynomial that has each solution's coordinate among
its roots. Combinations of such roots are then put back into the equations.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from flint import fmpq_poly
from gmpy2 import mpq

from oraclelang.limits import check_time
from oraclelang.oracles.solver.circuit import Circuit
from oraclelang.oracles.solver.evaluation import Point
from oraclelang.oracles.solver.polynomials import (
    Algebra,
    NotAlgebraic,
    Polynomial,
    Support,
    from_flint,
    plus,
    to_flint,
)

_MOST_WORK = 40_000  # the product of two polynomials' lengths and degrees
_RESIDUAL = mpq(1, 10**9)


def _without(variable: int, equations: list[Polynomial]) -> list[Polynomial]:
    """Equations in the other variables that these imply."""
    using = sorted(
        (p for p in equations if p.degrees()[variable] > 0), key=lambda p: (p.degrees()[variable], len(p))
    )
    implied = [p for p in equations if p.degrees()[variable] <= 0]
    for other in using[1:]:
        check_time()
        if prod(len(p) * p.degrees()[variable] for p in (using[0], other)) > _MOST_WORK:
            raise NotAlgebraic
        implied.append(using[0].resultant(other, f"x{variable}"))
    return [p for p in implied if p != 0]


def _coordinates(variable: int, count: int, equations: list[Polynomial]) -> list[Any] | None:
    """The values strictly between 0 and 1 that a variable can have, or None if no equation confines it."""
    for other in range(count):
        equations = equations if other == variable else _without(other, equations)
    if not equations:
        return None
    common = fmpq_poly([0])
    for equation in equations:
        terms = {powers[variable]: x for powers, x in equation.to_dict().items()}
        common = common.gcd(fmpq_poly([terms.get(power, 0) for power in range(int(max(terms)) + 1)]))
    roots = []
    for factor, _ in common.factor()[1]:
        if factor.degree() == 1:
            roots.append(from_flint(-factor[0] / factor[1]))
            continue
        real = [root.real.mid().man_exp() for root, _ in factor.complex_roots() if root.imag == 0]
        roots += [int(digits) * mpq(2) ** int(exponent) for digits, exponent in real]
    return [root for root in roots if 0 < root < 1]


def tie_points(circuit: Circuit, support: Support) -> Iterator[Point]:
    """Close to each solution that has exactly these options in play."""
    algebra = Algebra.of(circuit, support, [options for options in support if len(options) > 1])
    gaps = [
        plus(algebra.utilities[a], algebra.utilities[options[0]], -1)
        for options in support
        for a in options[1:]
    ]
    equations, count = [top for top, _ in gaps if top != 0], len(algebra.variables)
    each = [_coordinates(variable, count, equations) for variable in range(count)]
    if [] in each:
        return
    if None in each:
        raise NotAlgebraic
    for roots in product(*filter(None, each)):
        at = [*map(to_flint, roots), to_flint(mpq(0))]
        if all(
            abs(from_flint(p(*at))) <= _RESIDUAL * from_flint(max(map(abs, p.coeffs()))) for p in equations
        ):
            point = {option: from_flint(chance(*at)) for option, chance in algebra.chances.items()}
            if min(point.values(), default=1) > 0:
                yield point
