"""The ways that a run can end without a value, and the table of all of a call's endings.

A finished table's weights always sum to 1: never halting is an outcome like any other.
"""

from typing import Any

from oraclelang.errors import Fault, Link, OracleLangError, Place, Stop, Unsettled, places_passed
from oraclelang.runtime.nesting import Value

Weight = Any  # a fraction, an Unknown, or a Real that is known to be positive
Weights = dict[Any, Weight]


class Outcome:
    """Outcomes of one class with the same `identity` merge."""

    __slots__ = ("identity",)

    def __init__(self, identity: Any = None) -> None:
        self.identity = identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.identity == self.identity


class Rejected(Outcome):
    """An observation failed. Its identity is the message, if any, for when every run fails."""


class Diverged(Outcome):
    """The run never halts."""


class Cut(Outcome):
    """The run was not followed to its end. Its identity is the code whose result it would have given."""


class Moment(Outcome):
    """No way to end, but one coefficient of a mean, kept beside the outcomes so that cycles solve it too.

    Its identity is a shape, a product of that shape's holes, a product of the call's own, and whether this bounds the
    absolute value. See `means`.
    """


class Failure(Outcome):
    """A fault, and the way back from it. Its identity is the place where it arose."""

    __slots__ = ("asking", "details", "fault", "trail")

    def __init__(self, fault: Fault, place: Place | None = None) -> None:
        super().__init__(place)
        self.fault = fault
        self.trail: Any = None  # a linked list of (place, machine asked about there, rest), outermost first
        self.asking: object = None
        self.details: list[str] = []

    def _copy(self) -> Failure:
        copy = Failure(self.fault, self.identity)
        copy.trail, copy.asking, copy.details = self.trail, self.asking, self.details
        return copy

    def through(self, *places: Place) -> Failure:
        onward = self._copy()
        for place in places:
            onward.identity = onward.identity or place
            onward.trail, onward.asking = (place, onward.asking, onward.trail), None
        return onward

    def inside(self, machine: object) -> Failure:
        """The same failure, as seen by whoever asked about the machine that it arose in."""
        onward = self._copy()
        onward.asking = machine
        return onward

    def error(self) -> OracleLangError:
        links, trail = [], self.trail
        while trail:
            place, machine, trail = trail
            links.append(Link(place, machine and str(machine)))
        error = OracleLangError(self.fault.message, self.fault.hint, details=self.details)
        error.__cause__ = self.fault.__cause__
        error.follow(links[::-1])
        return error


DIVERGED = Diverged()
CUT = Cut()
GAINED = Rejected(0)  # its weight is negative: see `factors`


class Ended(Stop):
    """Ends a path with an outcome that is already known."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def outcome_of(stop: Stop) -> Outcome:
    if isinstance(stop, Unsettled):
        return CUT
    outcome = stop.outcome if isinstance(stop, Ended) else Failure(stop)  # type: ignore[arg-type]
    return outcome.through(*places_passed(stop)) if isinstance(outcome, Failure) else outcome


class Table:
    __slots__ = ("stops", "values")

    def __init__(self, values: dict[Value, Weight], stops: dict[Outcome, Weight]) -> None:
        self.values = values
        self.stops = stops


def add_weight(table: Weights, key: Any, weight: Weight) -> None:
    old = table.get(key)
    table[key] = weight if old is None else old + weight


def add_weights(table: Weights, weight: Weight, part: Weights) -> None:
    """Each of its shares, times this weight."""
    for key, share in part.items():
        product, old = weight if type(share) is int and share == 1 else weight * share, table.get(key)
        table[key] = product if old is None else old + product
