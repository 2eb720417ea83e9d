"""What the engine remembers: the table of each call, and the answer to each question."""

from collections.abc import Iterable, Iterator
from typing import Any

from oraclelang.errors import Place
from oraclelang.inference.machines import Machine
from oraclelang.inference.outcomes import Failure, Outcome, Table
from oraclelang.inference.weights import as_number
from oraclelang.runtime.functions import Function
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.unknowns import OUTSIDE, Variable

# Marks pass from a record to whoever uses it. The bits above these stand for top-level names.
OPEN = 1  # it belongs to a cycle that is not solved yet, or is still running
PARTIAL = 2  # it rests on exploration that was cut off
ASKS = 4  # it rests on some question
FREE = 8  # it may rest on the oracle's free choice for a machine that may never halt
ROUGH = 16  # it rests on an estimate, or on a run that passed the bound on steps
FIRST_NAME_BIT = 32


class Record(Table):
    """`low` is the stack position of the outermost open call that it depends on (Tarjan's low link)."""

    __slots__ = ("allowance", "key", "low", "marks", "uses")
    key: Any
    allowance: int  # how many calls deep it was allowed to look
    position = OUTSIDE

    def __init__(self) -> None:
        self.marks = 0
        self.low = OUTSIDE
        self.uses: list[Record] | None = None


class Entry(Record):
    """One call. Whoever starts the call fills it in."""

    __slots__ = ("function", "given", "member", "position")
    function: Function

    def __init__(self) -> None:
        self.low = OUTSIDE
        self.uses = None
        self.member: Member | None = None
        self.given: Table | None = None  # the table given its observations, once `sample` has needed that


class Member:
    """What a call needs while it is part of an open cycle."""

    def __init__(self) -> None:
        self.variables: dict[Any, Variable] = {}  # one for each outcome found so far
        self.view: Table | None = None  # the same, as a table for its callers
        self.readers: dict[Entry, None] = {}  # must run again when it finds a new outcome
        self.forwarders: dict[Entry, None] = {}  # return its result unchanged, so need not
        self.callees: dict[Entry, None] = {}
        self.accepted: Variable | None = None  # the weight that no observation discards
        self.waiting = False
        self.runs = 1


class Forward(Outcome):
    """A tail call into an open cycle: "whatever that entry does". Its identity is the entry."""


class Question(Record):
    """One use of the oracle. The answer is a number, or a dict of weights for the kinds that are random."""

    __slots__ = ("__dict__", "answer", "tables")
    # Few questions need these, so they cost nothing until they are set.
    failure: Failure | None = None
    scores: Any = ()  # what a query or argmax compared
    bounds: Any = None  # the interval in which the oracle may choose p
    free = False
    recheck = False  # its cycle held an error, so its machines must be checked for one
    cycle: Any = None
    place: Place | None = None
    remark: str | None = None  # what its backend wants the user to know
    reviewed = False
    prepared: Any = None  # the answer in the form that the top level draws from

    def __init__(self, key: tuple[str, tuple[Machine, ...], Any], allowance: int = 0) -> None:
        self.key = key
        self.marks = ASKS
        self.low = OUTSIDE
        self.allowance = allowance
        self.uses = None
        self.answer: Any = None
        self.tables: Any = ()  # of its machines

    @property
    def kind(self) -> str:
        return self.key[0]  # type: ignore[no-any-return]

    @property
    def machines(self) -> tuple[Machine, ...]:
        return self.key[1]  # type: ignore[no-any-return]

    @property
    def threshold(self) -> Any:
        return self.key[2]

    @property
    def chances(self) -> dict[int, Any]:
        """Of each option of a query or an argmax that has some."""
        return {
            option: as_number(chance, self.machines[0].engine.floating)
            for option, chance in self.answer.items()
        }

    @property
    def is_tie(self) -> bool:
        if self.kind not in ("query", "argmax") or self.answer is None:
            return False
        best = [self.scores[option] for option in self.answer] if self.scores else []
        return len(self.answer) > 1 or sum(score in best for score in self.scores) > 1

    @property
    def subject(self) -> Value:
        """The question as a value, for putting questions in order."""
        return (
            tuple((machine.function, machine.arguments) for machine in self.machines),
            self.kind,
            self.threshold,
        )

    def __str__(self) -> str:
        if self.kind == "argmax":
            return f"argmax over {self.machines[0]}" + ", ..." * (len(self.machines) > 1)
        return f"{self.kind} of {self.machines[0]}"


def behind(
    records: Iterable[Record], mark: int = ASKS, seen: set[Record] | None = None
) -> Iterator[Question]:
    """The questions that these records rest on, nearest first, going only through records with this mark."""
    seen = set() if seen is None else seen
    queue = list(records)
    for record in queue:
        if record.marks & mark and record not in seen:
            seen.add(record)
            queue += record.uses or ()
            if isinstance(record, Question):
                yield record
