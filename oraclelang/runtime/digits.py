"""Numbers as text: the plain form, and Python's format specs, rounded from the exact value."""

import re
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq, mpz

from oraclelang.errors import Fault, Unsettled
from oraclelang.limits import check_bits, check_length
from oraclelang.runtime.inexact import TIE, Inexact, middle, precision_lost

SIGNIFICANT = 12
_LONGEST_DENOMINATOR = 10**12
_SPEC = (
    r"(?s)(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>\d{1,18})?"
    r"(?P<group>[,_])?(?:\.(?P<precision>\d{1,18}))?(?P<kind>[bdeEfFgGosxX%])?"
)


def show_number(value: Any) -> str:
    if type(value) is Inexact:
        return "~" + _inexact_digits(value)
    if value.denominator < _LONGEST_DENOMINATOR:
        return str(mpq(value))
    return "~" + general(value, SIGNIFICANT)


def _inexact_digits(value: Inexact) -> str:
    """As many of the twelve digits as the interval supports."""
    if value.provisional:
        raise Unsettled
    if value.low <= 0 <= value.high and value.size <= TIE:
        return "0"
    digits, width, size = SIGNIFICANT, value.width, value.size
    while digits and width * 10**digits > size:
        digits -= 1
    if not digits:
        raise precision_lost()
    return general(value.middle, digits)


def _leading(value: Any, count: int) -> tuple[str, int]:
    """The first digits of a number that is not negative, and the power of ten of the first."""
    if not value:
        return "0" * count, 0
    if type(value) is mpfr and count > 1:
        digits, exponent, _ = value.digits(10, count)
        return digits, exponent - 1
    value = mpq(value)
    exponent = value.numerator.num_digits() - value.denominator.num_digits() - 2
    while value >= mpq(10) ** (exponent + 1):
        exponent += 1
    digits = str(round(value / mpq(10) ** (exponent - count + 1)))
    return digits[:count], exponent + len(digits) - count


def _scientific(digits: str, exponent: int) -> str:
    return f"{digits[0]}{'.' * (len(digits) > 1)}{digits[1:]}e{exponent:+03d}"


def general(value: Any, count: int) -> str:
    """What Python's `g` format gives, for numbers of any size."""
    if value < 0:
        return "-" + general(_negated(value), count)
    digits, exponent = _leading(value, count)
    digits = digits.rstrip("0") or "0"
    if not -4 <= exponent < count:
        return _scientific(digits, exponent)
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    whole, rest = digits[: exponent + 1].ljust(exponent + 1, "0"), digits[exponent + 1 :]
    return f"{whole}.{rest}" if rest else whole


def _negated(value: Any) -> Any:
    return gmpy2.context(precision=value.precision).minus(value) if type(value) is mpfr else -value


def exact(value: Any) -> Any:
    if type(value) is mpfr:
        check_bits(abs(gmpy2.get_exp(value)))
    return mpq(value)


def _fixed(value: Any, places: int) -> str:
    digits = str(round(exact(value) * mpz(10) ** places)).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


class Spec:
    def __init__(self, text: str) -> None:
        parts = re.fullmatch(_SPEC, text)
        if parts is None:
            raise Fault(f"'{text}' is not a format spec", "examples are .3f, >10, 05d, .1% and .2e")
        self.parts = parts
        self.kind: str = parts["kind"] or ""
        self.width = int(parts["width"] or 0)
        self.precision = None if parts["precision"] is None else int(parts["precision"])
        check_length(self.width)
        check_bits((self.precision or 0) * 10 // 3)

    def padded(self, text: str, default_align: str = "<", sign: str = "") -> str:
        fill = self.parts["fill"] or self.parts["zero"] or " "
        align = self.parts["align"] or default_align
        if align == "=":
            return sign + text.rjust(self.width - len(sign), fill)
        return format(sign + text, f"{fill}{align}{self.width or ''}")

    def number(self, value: Any) -> str:
        negative = middle(value) < 0 and show_number(value) != "~0"
        body = self._body(-value if negative else value)
        sign = "-" if negative else (self.parts["sign"] or "").strip("-")
        if body.startswith("~"):
            sign, body = "~" + sign, body[1:]
        if group := self.parts["group"]:
            whole = body[: len(body) - len(body.lstrip("0123456789"))]
            grouped = group.join(
                whole[max(0, i - 3) : i] for i in range(len(whole) % 3 or 3, len(whole) + 1, 3)
            )
            body = grouped + body[len(whole) :]
        return self.padded(body, "=" if self.parts["zero"] else ">", sign)

    def _body(self, value: Any) -> str:
        kind, shown = self.kind.lower(), show_number(value)
        places = 6 if self.precision is None else self.precision
        centre = 0 if shown == "~0" else middle(value)
        if kind in ("b", "d", "o", "x") and shown.isdigit():
            body: str = mpz(value).digits({"b": 2, "o": 8, "d": 10, "x": 16}[kind])
            body = body if kind == "d" else body.removeprefix("0" + kind)
        elif kind == "f":
            body = _fixed(centre, places)
        elif kind == "%":
            body = _fixed(exact(centre) * 100, places) + "%"
        elif kind == "e":
            body = _scientific(*_leading(centre, places + 1))
        elif kind == "g" or (not kind and self.precision is not None):
            body = general(centre, max(places, 1))
        elif not kind:
            body = shown
        else:
            raise Fault(f"the format '{self.kind}' does not suit the number {shown}", "try .3f or g")
        return body.upper() if self.kind.isupper() else body
