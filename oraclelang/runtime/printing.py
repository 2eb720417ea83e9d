"""Values as text."""

from collections.abc import Iterable, Iterator
lazy import json

from gmpy2 import mpq

from oraclelang.errors import Fault
from oraclelang.limits import check_length
from oraclelang.numbers.digits import glance, show_number
from oraclelang.numbers.formats import Spec
from oraclelang.numbers.polynomials import Symbolic
from oraclelang.numbers.reals import Real
from oraclelang.numbers.unknowns import Unknown
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.functions import UNBOUND, Function, Namespace
from oraclelang.runtime.lists import LISTS
from oraclelang.runtime.matrices import Matrix
from oraclelang.runtime.nesting import Value

BRIEF = 70
_CAPTURED = 32


class _Verbatim(str):
    """Punctuation, as opposed to a string value that needs quoting."""


def _joined(opening: str, groups: Iterable[Iterable[Value]], separator: str, closing: str) -> Iterator[Value]:
    yield _Verbatim(opening)
    for position, group in enumerate(groups):
        if position:
            yield _Verbatim(separator)
        yield from group
    yield _Verbatim(closing)


def _inside(value: Value, levels: int) -> Iterator[Value]:
    if type(value) in LISTS:
        return _joined("[", zip(value), ", ", "]")
    if type(value) is Dict:
        return _joined("{", ((key, _Verbatim(": "), item) for key, item in value.pairs()), ", ", "}")
    if type(value) is Matrix:
        rows = (_joined("", zip(row), ", ", "") for row in value.rows)
        return _joined("[", rows, "; ", ";]" if len(value.rows) == 1 else "]")
    return iter([_Verbatim(_label(value, levels))])


def _label(function: Function, levels: int) -> str:
    """A function's name, with what it captured as far as that is short enough to read."""
    name, parts = function.code.signature.name, []
    for label, item in zip(function.code.captures, function.env) if levels else ():
        if item is not UNBOUND and label.isidentifier() and label != "self" and label[0] != "_":
            if type(item) is Function:
                parts.append(f"{label}={_label(item, levels - 1)}")
            elif len(shown := brief(item, 200, levels - 1)) <= _CAPTURED or type(item) is str:
                parts.append(f"{label}={shown}")
    return f"{name}<{', '.join(parts)}>" if parts else name


def _pieces(value: Value, tolerant: bool, levels: int) -> Iterator[str]:
    pending = [iter([value])]
    while pending:
        value = next(pending[-1], UNBOUND)
        kind = type(value)
        if value is UNBOUND:
            pending.pop()
        elif kind is _Verbatim:
            yield value
        elif kind is Real and tolerant:
            yield glance(value)
        elif kind is int or kind is mpq or kind is Real:
            yield show_number(value)
        elif kind is str:
            yield json.dumps(value, ensure_ascii=False)
        elif value is None:
            yield "None"
        elif kind is Namespace:
            yield value.name
        elif isinstance(value, Unknown):
            if not tolerant or type(value) is Symbolic:
                raise value.refusal("cannot write out a number that is still being solved")
            yield "?"
        else:
            pending.append(_inside(value, levels))


def show(value: Value) -> str:
    """The text of a value as it appears inside a list."""
    pieces, length = [], 0
    for piece in _pieces(value, tolerant=False, levels=2):
        pieces.append(piece)
        length += len(piece)
        check_length(length, work=len(piece))
    return "".join(pieces)


def text(value: Value) -> str:
    return value if type(value) is str else show(value)


def brief(value: Value, room: int = BRIEF, levels: int = 1) -> str:
    """A value for a message: never long, and never a failure."""
    shown = ""
    for piece in _pieces(value, tolerant=True, levels=levels):
        shown += piece
        if len(shown) > room:
            return shown[: room - 3] + "..."
    return shown


def formatted(value: Value, spec_text: str) -> str:
    if not spec_text:
        return text(value)
    spec = Spec(spec_text)
    if type(value) in (int, mpq, Real):
        return spec.number(value)
    shown = text(value)
    if (
        spec.kind not in ("", "s")
        or spec.parts["align"] == "="
        or any(spec.parts.group("sign", "prefix", "group"))
    ):
        raise Fault(f"the format '{spec_text}' is for numbers, not for {brief(value)}")
    return spec.padded(shown[: spec.precision])
