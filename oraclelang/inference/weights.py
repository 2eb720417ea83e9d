"""Turning the numbers of a program into weights, and weights back into numbers."""

from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from oraclelang.errors import Fault
from oraclelang.inference.outcomes import Weight
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.inexact import Inexact, inexact, is_long, order
from oraclelang.runtime.lists import LISTS
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.printing import brief
from oraclelang.runtime.values import EXACT, UNKNOWNS, describe, number

FLOAT_BITS = 128
INTEGERS = (int, mpz)
RATIONALS = frozenset({int, mpz, mpq})
FLOAT_ERROR = mpq(1, 10**13)


def over(weight: Weight, total: Weight) -> Weight:
    if total == 1:
        return weight
    return mpq(weight, total) if type(weight) in INTEGERS and type(total) in INTEGERS else weight / total


def shortened(weight: Weight) -> Weight:
    """What --float does to a fraction that has grown long. Its exponent has 30 bits, so it cannot underflow."""
    return mpfr(weight) if type(weight) is mpq and is_long(weight) else weight


def short_fraction(number: Any) -> Any:
    """An exact number just below this one, short enough to keep multiplying."""
    with gmpy2.context(precision=128, round=gmpy2.RoundDown):
        return mpq(mpfr(number))


def as_number(weight: Weight, floating: bool) -> Value:
    kind = type(weight)
    if kind is mpfr:
        return Inexact.around(weight, FLOAT_ERROR)
    if kind not in RATIONALS:
        return weight
    return inexact(weight) if floating else int(weight) if weight.denominator == 1 else weight


def probability(p: Value) -> Any:
    """A checked argument of flip. One that is still being solved is checked when its cycle closes."""
    if type(number(p, "the argument of flip")) in UNKNOWNS:
        return p
    low, high = (p.high, p.low) if type(p) is Inexact else (p, p)
    if low < 0 or high > 1:
        raise Fault(f"flip needs a probability between 0 and 1, not {brief(p)}")
    if type(p) is not Inexact:
        return p
    if not p.provisional:
        for end in (0, 1):
            if order(p, end) == 0:
                return inexact(end)
    return p.clamped(mpq(0), mpq(1))


def weighted_options(options: Value) -> list[tuple[Value, Any]]:
    """The checked argument of choose: each option that has some weight, and that weight."""
    if type(options) in LISTS or type(options) is str:
        pairs = [(option, 1) for option in options]
    elif type(options) is Dict:
        pairs = [pair for pair in options.pairs() if _counts(*pair)]
    else:
        raise Fault(f"choose needs a list, or a dict of weights, not {describe(options)}")
    if not pairs:
        raise Fault("choose has nothing to choose from" + (": every weight is 0" if len(options) else ""))
    return pairs


def _counts(option: Value, weight: Value) -> bool:
    if type(weight) in EXACT and weight > 0:
        return True
    if type(number(weight, f"the weight of {brief(option)}")) in UNKNOWNS:
        return True
    if type(weight) is Inexact and weight.provisional and weight.high > 0:
        return True
    sign = order(weight, 0)
    if sign < 0:
        raise Fault(f"the weight of {brief(option)} is {brief(weight)}, but a weight cannot be negative")
    return sign > 0
