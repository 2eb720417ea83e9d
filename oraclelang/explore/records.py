"""What the engine remembers: the table of each call, and the answer to each question."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from gmpy2 import mpq

from oraclelang.errors import Fault, Place
from oraclelang.explore.machines import Machine
from oraclelang.explore.outcomes import Failure, Outcome, Table, Weights
from oraclelang.numbers.compare import as_key
from oraclelang.numbers.reals import Real, is_open
from oraclelang.numbers.unknowns import OUTSIDE, Variable
from oraclelang.runtime.functions import Code, Function
from oraclelang.runtime.nesting import Value

# Marks pass from a record to whoever uses it. The bits above these stand for top-level names.
OPEN = 1  # it belongs to a cycle that is not solved yet, or is still running
PARTIAL = 2  # it rests on exploration that was cut off
ASKS = 4  # it rests on a question in which an oracle may have some say
FREE = 8  # it may rest on the oracle's free choice for a machine that may never halt
ROUGH = 16  # it rests on an estimate, or on a run that passed the bound on steps
FIRST_NAME_BIT = 32
_LISTED = 6
CHOSEN = frozenset({"prob", "query", "argmax"})
GATES = ("query", "argmax")  # the questions whose answers may be random

type Key = tuple[str, tuple[Machine, ...], Any]  # a question's kind, its machines, and its threshold as a key
type Averaging = tuple[Machine, int]  # a machine whose mean is wanted, and how deep it may look


def threshold_key(threshold: Any) -> Any:
    """Thresholds that are equal make one question. One that is open or unsolved is known only by its recipe."""
    is_known = type(threshold) is mpq or (type(threshold) is Real and not is_open(threshold))
    return as_key(threshold) if is_known else threshold


class Record(Table):
    """`low` is the stack position of the outermost open call that it depends on (Tarjan's low link)."""

    __slots__ = ("allowance", "key", "low", "marks", "used", "uses")
    key: Any
    allowance: int  # how many calls deep it was allowed to look
    used: int  # the number of the last top-level question that needed it
    position = OUTSIDE

    def __init__(self) -> None:
        self.marks = self.used = 0
        self.low = OUTSIDE
        self.uses: list[Record] | None = None


class Entry(Record):
    """One call. Whoever starts the call fills it in."""

    __slots__ = ("function", "given", "member", "position")
    function: Function

    def __init__(self) -> None:
        self.low, self.used = OUTSIDE, 0
        self.uses = None
        self.member: Member | None = None
        self.given: Table | None = None  # the table given its observations, once `sample` has needed that


class Member:
    """What a call needs while it is part of an open cycle."""

    # Few members need these, so they cost nothing until they are set.
    view: Table | None = None  # its variables, as a table for its callers
    accepted: Variable | None = None  # the weight that no observation discards
    waiting = False
    runs = 1
    seen: Mapping[Entry, int] = frozendict()  # how many outcomes each callee had when it last read them
    skimming = False  # whether this run reads only the outcomes that are new since then

    def __init__(self) -> None:
        self.may_grow = False  # whether it has called a member that could still find an outcome
        self.variables: Weights = {}  # for each outcome so far. If it cannot grow, they are its weights.
        self.forward: Table | None = None  # what a tail call to it gives
        self.readers: dict[Entry, None] = {}  # must run again when it finds a new outcome
        self.forwarders: dict[Entry, None] = {}  # return its result unchanged, so need not
        self.viewed: dict[Entry, None] = {}  # the callees after which it goes on
        self.averaging: Averaging | None = None  # the mean that it was first run for


class Summarising(Code):
    """Code whose table holds moments. See `means`."""

    def not_finite(self) -> Fault:
        """The error for a cycle in which they run away."""
        raise NotImplementedError

    def holds_unknowns(self) -> bool:
        """Whether any of them has a coefficient that is still being solved."""
        raise NotImplementedError

    def cut_short(self) -> Exception:
        """What to raise when cut-off runs bear on them."""
        raise NotImplementedError


class Forward(Outcome):
    """A tail call into an open cycle: "whatever that entry does". Its identity is the entry."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # each entry has just one


class Question(Record):
    """One use of the oracle. The answer is a number, or a dict of weights for the kinds that are random."""

    __slots__ = ("__dict__", "answer", "scores", "tables")
    # Few questions need these, so they cost nothing until they are set.
    failure: Failure | None = None
    loose_scores: Any = None  # a function that bounds them, if its cycle could not be solved
    bounds: Any = None  # the interval in which the oracle may choose p
    free = False
    is_tie = False
    recheck = False  # its cycle held an error, so its machines must be checked for one
    cycle: Any = None
    place: Place | None = None
    remark: str | None = None  # what its backend wants the user to know
    reviewed = False
    prepared: Any = None  # the answer in the form that the top level draws from

    def __init__(self, key: Key, allowance: int = 0) -> None:
        self.key = key
        self.marks = ASKS if key[0] in CHOSEN else 0
        self.low = OUTSIDE
        self.allowance, self.used = allowance, 0
        self.uses = None
        self.answer: Any = None
        self.tables: Any = ()  # of its machines
        self.scores: Any = ()  # what a query or argmax compared

    @property
    def kind(self) -> str:
        return self.key[0]  # type: ignore[no-any-return]

    @property
    def machines(self) -> tuple[Machine, ...]:
        return self.key[1]  # type: ignore[no-any-return]

    @property
    def threshold(self) -> Any:
        return getattr(self.key[2], "number", self.key[2])

    @property
    def subject(self) -> Value:
        """The question as a value, for putting questions in order."""
        return (
            tuple(map(tuple, self.machines)),
            self.kind,
            self.threshold,
        )

    def __str__(self) -> str:
        if self.kind == "argmax":
            return f"argmax over {self.machines[0]}" + ", ..." * (len(self.machines) > 1)
        return f"{self.kind} of {self.machines[0]}"


class Cycle:
    """A closed cycle, kept for explanations."""

    graph: Any = None  # unless some runs were cut off

    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions
        self.rows: dict[Question, list[int]] = {}  # where each answer stands in the graph

    def lines(self) -> list[str]:
        ranked = sorted(self.questions, key=lambda question: question.kind == "sample")
        shown = [f"  {question.place or '?'}: {question}" for question in ranked[:_LISTED]]
        more = len(self.questions) - _LISTED
        return [*["the cycle runs through:"] * bool(shown), *shown, *[f"  ... {more:,} more"] * (more > 0)]


class Pledge(Record):
    """Bounds that a cycle with cut-off runs has proved for an answer. Every later answer must lie within them."""

    __slots__ = ("cycle", "numbers")

    def __init__(self, key: Key, marks: int, numbers: dict[int | None, Any], cycle: Any) -> None:
        super().__init__()
        self.key, self.marks = (Pledge, key), marks & ~(OPEN | PARTIAL)
        self.numbers = numbers  # under each option of a gate, or else under None
        self.cycle = cycle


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
