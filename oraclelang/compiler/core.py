"""The small language that all syntax is lowered to.

An atom is the Python text of a variable (`v3`) or a constant (`k7`). A program's own names, numbers
and strings are only ever constants, so nothing that it says can become code. `at` is a source offset.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from oraclelang.errors import Place, Source

type Atom = str


def is_variable(atom: Atom) -> bool:
    return atom[0] == "v"


def python_tuple(atoms: Sequence[Atom]) -> str:
    return "(" + "".join(f"{atom}, " for atom in atoms) + ")"


def slots(count: int, first: int = 0) -> str:
    """A template for a tuple of consecutive operands."""
    return python_tuple([f"{{{i}}}" for i in range(first, first + count)])


class Step:
    at: int = 0
    operands: Sequence[Atom] = ()
    targets: Sequence[Atom] = ()
    blocks: Sequence[list[Step]] = ()
    branches = False  # whether one state may become several, here or in a step inside
    returns = False
    falls_through = True


class Op(Step):
    """One line of Python that involves no chance. In its template, {t} is the target and {0} an operand."""

    def __init__(self, template: str, targets: Sequence[Atom], operands: Sequence[Atom], at: int) -> None:
        self.text = template.format(*operands, t=", ".join(targets))
        self.targets, self.operands, self.at = targets, operands, at
        self.is_copy = template == "{t} = {0}"


class Draw(Step):
    """A call, or a primitive whose result may be random."""

    branches = True

    def __init__(
        self, primitive: str, target: Atom, operands: Sequence[Atom], template: str, at: int
    ) -> None:
        self.primitive = primitive
        self.arguments = template.format(*operands)
        self.targets, self.operands, self.at = [target], operands, at


class Branch(Step):
    def __init__(self, test: Atom, then: list[Step], otherwise: list[Step], at: int) -> None:
        self.operands, self.blocks, self.at = [test], [then, otherwise], at
        self.branches = any(step.branches for step in then + otherwise)
        self.returns = any(step.returns for step in then + otherwise)


class Loop(Step):
    """Runs its body for each of `items`, or until it breaks if there are none.

    `watched` are the variables whose recurrence shows that an endless loop will never end.
    """

    appends_to: Atom | None = None  # a list that its body adds to, and never reads

    def __init__(
        self, items: Atom | None, item: Atom | None, body: list[Step], at: int, watched: Sequence[Atom] = ()
    ) -> None:
        self.items, self.item, self.watched = items, item, watched
        self.blocks, self.at = [body], at
        self.operands = [items] if items else []
        self.returns = any(step.returns for step in body)
        # A return cannot leave both a Python loop and the current row, so such a loop is run by table too.
        self.branches = self.returns or any(step.branches for step in body)


class Jump(Step):
    falls_through = False

    def __init__(self, keyword: str, at: int) -> None:
        self.keyword, self.at = keyword, at


class Return(Step):
    returns = True
    falls_through = False

    def __init__(self, value: Atom, at: int) -> None:
        self.operands, self.at = [value], at


def all_steps(block: Sequence[Step]) -> Iterator[Step]:
    """In source order, outer before inner."""
    pending = list(reversed(block))
    while pending:
        step = pending.pop()
        yield step
        for inner in reversed(step.blocks):
            pending += reversed(inner)


class Unit:
    """One function, or one top-level statement, in core form. `v0` is the function itself."""

    def __init__(self, source: Source, name: str | None) -> None:
        self.source = source
        self.name = name
        self.constants: dict[Atom, Any] = {}
        self.parameters: list[Atom] = []
        self.gathers = False  # whether the first parameter takes, as a list, all that the others leave
        self.captures: list[Atom] = []
        self.body: list[Step] = []
        self._variables = 0

    def variable(self) -> Atom:
        self._variables += 1
        return f"v{self._variables}"

    def constant(self, value: Any) -> Atom:
        atom = f"k{len(self.constants)}"
        self.constants[atom] = value
        return atom

    def place(self, offset: int) -> Place:
        return Place(self.source, offset, self.name)
