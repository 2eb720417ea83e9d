"""The arithmetic operators and functions, on every kind of value that has them."""

from collections.abc import Callable
from typing import Any

import gmpy2
from gmpy2 import mpq, mpz

from oraclelang.errors import Fault, plural
from oraclelang.limits import check_bits, check_length, count_work, longest_denominator
from oraclelang.numbers import compare as order
from oraclelang.numbers import functions
from oraclelang.numbers.compare import compare
from oraclelang.numbers.reals import Real, current_ball, inexact, shortened
from oraclelang.numbers.unknowns import shared
from oraclelang.runtime.lists import LISTS, SHORT, concatenate, pack
from oraclelang.runtime.matrices import Matrix
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import (
    EXACT,
    NUMBERS,
    UNKNOWNS,
    as_integer,
    describe,
    integer,
    known,
    number,
)

_LOG_OF_ZERO = (
    "there is no -inf: in a softmax, leave out the options of chance 0, or weigh by p ** alpha in place of "
    "exp(alpha * log(p)); before factor(log(p)), write observe(p > 0)"
)
_SURELY_SMALL_BITS = 64
_UNCHECKED_BITS = 300  # checking a shorter number against the limits would cost more than making it


def _mismatch(symbol: str, a: Value, b: Value) -> Fault:
    hint = None
    if str in (type(a), type(b)):
        hint = 'to build text, use an f-string: f"{x} and {y}"'
    elif symbol == "+" and (type(a) in LISTS or type(b) in LISTS):
        hint = "to add one item to a list, write xs + [v]"
    elif symbol == "*" and {type(a), type(b)} <= {Matrix, *LISTS}:
        hint = "a matrix product or a dot product is written @"
    elif symbol == "**" and type(a) is Matrix:
        hint = "multiply with @ in a loop"
    return Fault(f"cannot apply {symbol} to {describe(a)} and {describe(b)}", hint)


def _sized(exact: Any) -> Any:
    """As an int where it is whole, and as an inexact number where it is too long."""
    top, bottom = exact.numerator, exact.denominator
    if top.bit_length() > _UNCHECKED_BITS or bottom.bit_length() > _UNCHECKED_BITS:
        if (result := shortened(exact)) is not exact:
            return result
        check_bits(max(top.bit_length() - bottom.bit_length(), 0))
        count_work(bottom.bit_length() >> 4)
    return int(top) if bottom == 1 else exact


def _entrywise(operation: Callable[[Value, Value], Value], symbol: str, a: Value, b: Value) -> Matrix:
    if type(a) is not Matrix or type(b) is not Matrix:
        raise _mismatch(symbol, a, b)
    if a.shape != b.shape:
        raise Fault(f"cannot apply {symbol} to matrices of shapes {list(a.shape)} and {list(b.shape)}")
    return Matrix(tuple(pack(map(operation, x, y)) for x, y in zip(a.rows, b.rows)))


def add(a: Value, b: Value) -> Value:
    kind, other = type(a), type(b)
    if kind in EXACT and other in EXACT:
        return _sized(a + b)
    if kind in LISTS and other in LISTS:
        return a + b if kind is other is tuple and len(a) + len(b) <= SHORT else concatenate(a, b)
    if kind in NUMBERS and other in NUMBERS:
        return shared("+", a, b) if kind in UNKNOWNS or other in UNKNOWNS else a + b
    if kind is str and other is str:
        check_length(len(a) + len(b))
        return a + b
    if other is Matrix and a == 0:  # where sum starts
        return b
    return _entrywise(add, "+", a, b)


def subtract(a: Value, b: Value) -> Value:
    if type(a) in EXACT and type(b) in EXACT:
        return _sized(a - b)
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return add(a, multiply(b, -1)) if type(a) in UNKNOWNS or type(b) in UNKNOWNS else a - b
    return _entrywise(subtract, "-", a, b)


def negate(a: Value) -> Value:
    if type(a) in EXACT or type(a) is Real:
        return -a
    return multiply(a if type(a) is Matrix else number(a, "what follows a sign"), -1)


def multiply(a: Value, b: Value) -> Value:
    kind, other = type(a), type(b)
    if kind in EXACT and other in EXACT:
        return _sized(mpq(a) * b if kind is int and a.bit_length() > 5000 else a * b)
    if kind in NUMBERS and other in NUMBERS:
        return shared("*", a, b) if kind in UNKNOWNS or other in UNKNOWNS else a * b
    whole, factor = (b, a) if kind in NUMBERS else (a, b)
    if type(factor) in NUMBERS:
        if type(whole) is Matrix:
            return Matrix(tuple(pack([multiply(entry, factor) for entry in row]) for row in whole.rows))
        if type(whole) in LISTS or type(whole) is str:
            times = max(integer(factor, "the number of repeats"), 0) if whole else 0
            check_length(len(whole) * times)
            return whole * times if type(whole) is str else pack(tuple(whole) * times)
    raise _mismatch("*", a, b)


def divide(a: Value, b: Value) -> Value:
    if type(b) in EXACT:
        if not b:
            raise Fault("division by zero")
        if type(a) in EXACT:
            return _sized(mpq(a) / b)
        if type(a) in NUMBERS:
            return multiply(a, 1 / mpq(b))
    if type(a) in NUMBERS and type(b) in NUMBERS:
        if type(b) is Real and compare(b, 0) == 0:
            raise Fault("division by zero")
        return shared("/", a, b) if type(a) in UNKNOWNS or type(b) in UNKNOWNS else a / b
    if type(a) is Matrix and type(b) in NUMBERS:
        return multiply(a, divide(1, b))
    raise _mismatch("/", a, b)


def floor(x: Value) -> int:
    return order.floor(known(number(x, "the argument of floor")))


def floor_divide(a: Value, b: Value) -> Value:
    if type(a) not in NUMBERS or type(b) not in NUMBERS:
        raise _mismatch("//", a, b)
    if type(a) in EXACT and type(b) in EXACT and b:
        return _sized(mpq(a) // b)
    return floor(divide(a, b))


def modulo(a: Value, b: Value) -> Value:
    if type(a) not in NUMBERS or type(b) not in NUMBERS:
        raise _mismatch("%", a, b)
    return subtract(a, multiply(b, floor_divide(a, b)))


def power(base: Value, exponent: Value) -> Value:
    if type(base) is int is type(exponent) and 0 < base.bit_length() * abs(exponent) <= _UNCHECKED_BITS:
        return base**exponent if exponent > 0 else _sized(mpq(1, base**-exponent))
    if type(base) not in NUMBERS or type(exponent) not in NUMBERS:
        raise _mismatch("**", base, exponent)
    if type(base) in UNKNOWNS and type(exponent) is int and exponent.bit_length() <= _SURELY_SMALL_BITS:
        if exponent < 2:  # a whole power is written as products, which the solver can treat exactly
            return divide(1, power(base, -exponent)) if exponent < 0 else base if exponent else 1
        half = power(base, exponent // 2)
        return multiply(multiply(half, half), base) if exponent % 2 else multiply(half, half)
    if type(base) in UNKNOWNS or type(exponent) in UNKNOWNS:
        return shared("**", base, exponent)
    if type(exponent) is Real and compare(base, 0) > 0:
        return exp(log(base) * exponent)
    whole = as_integer(exponent)
    if whole is None:
        return _fractional_power(base, exponent)
    if whole < 0:
        return power(divide(1, base), -exponent)
    if type(base) is Real or whole * (base.denominator.bit_length() - 1) > longest_denominator():
        return inexact(functions.by_squaring(inexact(base), whole))
    if base in (0, 1, -1):
        whole = min(whole, 2 - whole % 2)
    check_bits(whole * mpq(gmpy2.log2(mpz(abs(base.numerator) // base.denominator or 1))))
    result = _sized(mpq(base) ** whole)
    return inexact(result) if type(exponent) is Real else result


def _fractional_power(base: Any, exponent: Any) -> Value:
    sign = compare(base, 0)
    if sign < 0:
        raise Fault(f"cannot raise {describe(base)}, which is negative, to a fractional power")
    if sign == 0:
        return divide(1, base) if compare(exponent, 0) < 0 else base
    if type(base) in EXACT and type(exponent) is mpq and exponent.denominator < 1 << 20:
        (top, top_exact), (bottom, bottom_exact) = (
            gmpy2.iroot(part, exponent.denominator) for part in base.as_integer_ratio()
        )
        if top_exact and bottom_exact:
            return power(mpq(top, bottom), int(exponent.numerator))
    return exp(log(base) * exponent)


def log(x: Value, base: Value = None) -> Value:
    """The logarithm, natural unless a base is given."""
    if base is not None:
        return divide(log(x), log(base))
    if type(number(x, "the argument of log")) in UNKNOWNS:
        return shared("log", x)
    if (sign := compare(x, 0)) <= 0:
        raise Fault(f"log needs a positive number, not {describe(x)}", None if sign else _LOG_OF_ZERO)
    return functions.log(x)


def exp(x: Value) -> Value:
    """e to the power x."""
    if type(number(x, "the argument of exp")) in UNKNOWNS:
        return shared("exp", x)
    return functions.exp(x)


def sqrt(x: Value) -> Value:
    """The square root."""
    if type(number(x, "the argument of sqrt")) in UNKNOWNS:
        return shared("sqrt", x)
    if (sign := compare(x, 0)) < 0:
        raise Fault(f"sqrt needs a number that is not negative, not {describe(x)}")
    return functions.sqrt(x) if sign else inexact(0)


def greater(a: Any, b: Any) -> Value:
    """The larger of two numbers. It does not branch, so it works on bounds and on unknowns."""
    if type(a) in UNKNOWNS or type(b) in UNKNOWNS:
        return shared("max", a, b)
    lead = a - b
    if type(lead) is Real:
        lead = current_ball(lead)
    return a if lead >= 0 else b if lead <= 0 else functions.greater(a, b)


def lesser(a: Any, b: Any) -> Value:
    return negate(greater(negate(a), negate(b)))


def matrix(rows: Value) -> Matrix:
    """A matrix from a list of rows."""
    if type(rows) is Matrix:
        return rows
    if type(rows) not in LISTS or not rows or any(type(row) not in LISTS or not row for row in rows):
        raise Fault(f"a matrix needs a list of rows, each a list of numbers, not {describe(rows)}")
    check_length(len(rows) * len(rows[0]))
    for position, row in enumerate(rows):
        if len(row) != len(rows[0]):
            lengths = f"row 0 has {plural(len(rows[0]), 'number')} and row {position} has {len(row)}"
            raise Fault(f"the rows of a matrix must be of one length, but {lengths}")
        for entry in row:
            number(entry, "an entry of a matrix")
    return Matrix(tuple(rows))


def _dot(row: list[tuple[int, Value]], column: tuple[Value, ...]) -> Value:
    count_work(len(row))
    total: Value = 0
    for position, entry in row:
        if column[position] != 0:
            total = add(total, multiply(entry, column[position]))
    return total


def matrix_product(a: Value, b: Value) -> Value:
    if any(type(side) not in (Matrix, *LISTS) for side in (a, b)):
        raise _mismatch("@", a, b)
    left = a if type(a) is Matrix else matrix((a,))
    right = b.transposed() if type(b) is Matrix else matrix((b,))
    if left.shape[1] != right.shape[1]:
        sizes = (
            f"{plural(left.shape[1], 'column')} on the left and {plural(right.shape[1], 'row')} on the right"
        )
        raise Fault(f"cannot apply @: there are {sizes}")
    check_length(len(left.rows) * len(right.rows))
    columns = [tuple(column) for column in right.rows]
    sparse = [[(i, entry) for i, entry in enumerate(row) if entry != 0] for row in left.rows]
    rows = tuple(pack([_dot(row, column) for column in columns]) for row in sparse)
    if type(a) is Matrix:
        return Matrix(rows) if type(b) is Matrix else pack([row[0] for row in rows])
    return rows[0] if type(b) is Matrix else rows[0][0]


CONTINUOUS: dict[str, Callable[..., Value]] = {
    "+": add,
    "*": multiply,
    "/": divide,
    "**": power,
    "max": greater,
    "log": log,
    "exp": exp,
    "sqrt": sqrt,
}
