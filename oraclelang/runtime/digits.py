"""Numbers as text, rounded from the exact value, whatever their size."""

from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from oraclelang.errors import Unsettled
from oraclelang.runtime.inexact import TIE, Inexact, ends, exact, precision_lost

SIGNIFICANT = 12
_LONGEST_DENOMINATOR = 10**12


def show_number(value: Any) -> str:
    if type(value) is Inexact:
        return "~" + inexact_digits(value)
    if value.denominator < _LONGEST_DENOMINATOR:
        return str(mpq(value))
    return "~" + general(value, SIGNIFICANT)


def sure_digits(value: Inexact, most: int) -> int:
    """How many significant digits the interval supports."""
    if not value.width or value.width * mpz(10) ** most <= value.size:
        return most
    return max(0, min(most, int(gmpy2.floor(gmpy2.log10(value.size / value.width)))))


def inexact_digits(value: Inexact, most: int = SIGNIFICANT) -> str:
    if value.provisional:
        raise Unsettled
    if value.low <= 0 <= value.high and value.size <= TIE:
        return "0"
    if digits := sure_digits(value, most):
        return general(value.middle, digits)
    raise precision_lost()


def leading(value: Any, count: int) -> tuple[str, int]:
    """The first digits of a number that is not negative, and the power of ten of the first."""
    if not value:
        return "0" * count, 0
    if type(value) is mpfr and count > 1:
        digits, exponent, _ = value.digits(10, count)
        return digits, exponent - 1
    value = exact(value)
    exponent = value.numerator.num_digits() - value.denominator.num_digits() - 2
    while value >= mpq(10) ** (exponent + 1):
        exponent += 1
    digits = str(round(value / mpq(10) ** (exponent - count + 1)))
    return digits[:count], exponent + len(digits) - count


def scientific(digits: str, exponent: int) -> str:
    return f"{digits[0]}{'.' * (len(digits) > 1)}{digits[1:]}e{exponent:+03d}"


def general(value: Any, count: int) -> str:
    """What Python's `g` format gives, for numbers of any size."""
    if value < 0:
        return "-" + general(_negated(value), count)
    digits, exponent = leading(value, count)
    digits = digits.rstrip("0") or "0"
    if not -4 <= exponent < count:
        return scientific(digits, exponent)
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    whole, rest = digits[: exponent + 1].ljust(exponent + 1, "0"), digits[exponent + 1 :]
    return f"{whole}.{rest}" if rest else whole


def _negated(value: Any) -> Any:
    return gmpy2.context(precision=value.precision).minus(value) if type(value) is mpfr else -value


def _rounded(number: Any, direction: int) -> str:
    """To fifteen digits, outwards."""
    text = general(number, 15)
    inward = (mpq(text) - mpq(number)) * direction < 0
    return general(mpq(number) + direction * abs(mpq(number)) / 10**14, 15) if inward else text


def between(number: Any) -> str:
    low, high = ends(number)
    return f"between {_rounded(low, -1)} and {_rounded(high, 1)}"
