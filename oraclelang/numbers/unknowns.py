"""Numbers that are still being solved: nodes of an arithmetic circuit over a cycle's variables."""

from typing import Any

from oraclelang.errors import Paradox

OUTSIDE = 1 << 29  # the depth of something that belongs to no open cycle


class Unknown:
    """`op` applied to `left` and `right`, each an Unknown or a plain number.

    `low` is the stack position of the outermost open call that it depends on. The operators build weights,
    which are never compared. Numbers that a program holds come from `shared`, so that rerunning a call gives
    the very same node.
    """

    __slots__ = ("derived", "left", "low", "op", "right", "uses")
    derived: dict[tuple[Any, ...], Unknown]

    def __init__(self, op: str, left: Any, right: Any, low: int) -> None:
        self.op = op
        self.left = left
        self.right = right
        self.low = low
        self.uses = 0  # as a term of a sum; a node used once can be merged into its user

    def combined(self, op: str, left: Any, right: Any) -> Any:
        """A program's operation, of which this is an operand."""
        if not hasattr(self, "derived"):
            self.derived = {}
        key = (op, left, right)
        if key not in self.derived:
            self.derived[key] = Unknown(op, left, right, min(low_of(left), low_of(right)))
            self.derived[key].uses = 2
        return self.derived[key]

    def refusal(self, message: str | None = None) -> Exception:
        """What to raise when a program needs its value."""
        return Paradox(message) if message else Paradox()

    def __add__(self, other: Any) -> Unknown:
        if isinstance(other, Unknown):
            self.uses += 1
            other.uses += 1
            return Unknown("+", self, other, self.low if self.low < other.low else other.low)
        if not other:
            return self
        self.uses += 1
        return Unknown("+", self, other, self.low)

    __radd__ = __add__

    def __mul__(self, other: Any) -> Unknown:
        if isinstance(other, Unknown):
            return Unknown("*", self, other, self.low if self.low < other.low else other.low)
        if other == 1:
            return self
        self.uses += 1
        return Unknown("*", self, other, self.low)

    __rmul__ = __mul__

    def __neg__(self) -> Unknown:
        return self * -1

    def __sub__(self, other: Any) -> Unknown:
        return self.__add__(other * -1)

    def __rsub__(self, other: Any) -> Unknown:
        return (-self).__add__(other)

    def __truediv__(self, other: Any) -> Unknown:
        return Unknown("/", self, other, min(self.low, low_of(other)))

    def __rtruediv__(self, other: Any) -> Unknown:
        return Unknown("/", other, self, self.low)


class Variable(Unknown):
    """A leaf. Its `op` says which kind, and `left` receives its definition when the cycle closes.

    "weight": the chance of one outcome of a call, a least fixed point of a list of pairs to multiply and add.
    "gate":   the chance that the oracle gives one answer. It has no definition.
    "value":  the result of `prob` or `expect`. For `prob`, `right` receives the bounds that p must respect.
    """

    __slots__ = ("owner",)

    def __init__(self, kind: str, low: int, owner: Any = None) -> None:
        self.op, self.low, self.owner, self.uses = kind, low, owner, 0
        self.left = self.right = None


def sum_of_products(pairs: list[tuple[Any, Any]]) -> Any:
    if not any(isinstance(first, Unknown) or isinstance(second, Unknown) for first, second in pairs):
        return sum([first * second for first, second in pairs])
    total = Variable("weight", 0)
    total.left = pairs
    return total


def simplest(node: Unknown) -> Any:
    """What a weight stands for, if it only passes another on. Else the node itself."""
    if node.op == "weight" and len(node.left) == 1:
        [(first, second)] = node.left
        if type(first) is int and first == 1:
            return second
        if type(second) is int and second == 1:
            return first
    return node


def low_of(number: Any) -> int:
    return number.low if isinstance(number, Unknown) else OUTSIDE


def shared(op: str, left: Any, right: Any = None) -> Any:
    if op in ("+", "*") and not isinstance(left, Unknown):
        left, right = right, left
    holder = left if isinstance(left, Unknown) and not hasattr(right, "terms") else right
    return holder.combined(op, left, right)
