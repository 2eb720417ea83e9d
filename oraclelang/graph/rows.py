"""A cycle as numbered rows, each a simple function of other rows. It is all that a solver or a backend sees.

A solver chooses the CHANCE rows, and the VALUE rows, which are results of `prob` and `expect` that feed back on
themselves. Every other row follows from those: in order, or as the least solution of a loop of rows.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from gmpy2 import mpq

from oraclelang.graph.components import components
from oraclelang.numbers.balls import magnitude
from oraclelang.numbers.fractions import length
from oraclelang.numbers.reals import OPEN, Real, current_ball

CONSTANT, SUM, RATIO, CHANCE, VALUE, HELD = "constant", "sum", "/", "chance", "value", "held"
SMALL = 3000  # terms, below which fractions are quicker than loading NumPy
_LEAST_PRECISION, _FLOATING_PRECISION = 768, 320
_MOST_CONSTANT_BITS = 4096

type Point = dict[int, Any]  # a number for each row that a solver chooses
type Step = int | list[int]  # a row, or a loop of rows


def rows_of(step: Step) -> list[int]:
    return step if isinstance(step, list) else [step]


class Gate(NamedTuple):
    """Rows of chances that sum to 1, and are 0 except on options of the greatest utility."""

    chances: list[int]
    utilities: list[int]


class Graph:
    """`operands[row]` holds the rows that it reads. Row 0 is the constant 1.

    A SUM holds triples, and adds up their products. The first of each triple is a CONSTANT.
    A HELD row is a `prob` or `expect`: its definition, and then the bounds on p if its machine may never halt.
    A VALUE row reads the HELD row that it must agree with.
    Any other kind is a function, named as in the language. A cut-off run appears as a constant with wide bounds.
    """

    def __init__(self, floating: bool = False) -> None:
        self.kinds: list[str] = [CONSTANT]
        self.operands: list[Any] = [()]
        self.constants: dict[int, Any] = {0: 1}
        self.gates: list[Gate] = []
        self.values: list[int] = []
        self.answers: list[int] = []  # the chances and values that a program can see
        self.chance_values: set[int] = set()  # the values that are probabilities
        self.calls: list[list[int]] = []  # for each call, the weights of its outcomes, which sum to at most 1
        self.sizes: list[int] = []  # sums of absolute values, whose root is negative if the sum has no limit
        self.magnified: list[int] = []  # means that feed back on themselves, perhaps with a gain above 1
        self.demands: list[tuple[int, int]] = []  # pairs of rows that `assume` needs to be equal
        self.zeros: list[int] = []  # rows that a simplification took to be 0, which a solution must bear out
        self.floating = floating  # whether a large loop may be solved in balls, though its numbers are exact
        self.work = [0]  # terms computed so far, also by its copies
        self._constant_rows: dict[Any, int] = {(1, 1): 0}

    def add(self, kind: str, operands: Any = ()) -> int:
        self.kinds.append(kind)
        self.operands.append(operands)
        return len(self.kinds) - 1

    def constant(self, number: Any) -> int:
        key = id(number) if type(number) is Real else number.as_integer_ratio()  # quicker to hash
        row = self._constant_rows.get(key)
        if row is None:
            row = self._constant_rows[key] = self.add(CONSTANT)
            self.constants[row] = number
        return row

    def inputs(self, row: int) -> Iterable[int]:
        """The rows that it reads, but for the constant factors of a SUM."""
        if self.kinds[row] == SUM:
            return [source for _, first, second in self.operands[row] for source in (first, second) if source]
        return self.operands[row]  # type: ignore[no-any-return]

    def freeze(self, held: Sequence[int] = ()) -> Graph:
        """Call this once the rows are written. Each of these HELD rows that feeds back on itself becomes a VALUE."""
        vars(self).pop("order", None)
        on_loops = {row for step in self.order if type(step) is list for row in step} if held else ()
        if fed_back := [row for row in held if row in on_loops]:
            for row in fed_back:
                self.kinds[row], self.operands[row] = VALUE, [self.add(HELD, self.operands[row])]
            self.values = fed_back
            del self.order
        self.size = sum(map(len, self.operands))
        self.free = [row for gate in self.gates for row in gate.chances] + self.values
        self.reals = {row: number for row, number in self.constants.items() if type(number) is Real}
        self.is_open = any(number.kind == OPEN for number in self.reals.values())
        return self

    @cached_property
    def order(self) -> list[Step]:
        kinds, looped = self.kinds, set[int]()

        def successors(row: int) -> Iterable[int]:
            sources = () if kinds[row] == VALUE else self.inputs(row)
            if row in sources:
                looped.add(row)
            return sources

        blocks = components(range(len(kinds)), successors)
        steps: list[Step] = [block if len(block) > 1 or block[0] in looped else block[0] for block in blocks]
        return [step for step in steps if type(step) is list or step not in self.constants]

    @cached_property
    def constant_bits(self) -> int:
        """The length of the longest constant. No two things that differ are likely to differ by much less."""
        return max(
            abs(magnitude(current_ball(number))) if type(number) is Real else length(number)
            for number in self.constants.values()
        )

    @cached_property
    def precision(self) -> int:
        """In bits, for the search. It is enough to recognise most fractions."""
        least = _FLOATING_PRECISION if self.floating and self.size >= SMALL else _LEAST_PRECISION
        return least + 6 * min(self.constant_bits, _MOST_CONSTANT_BITS)

    def contents(self) -> tuple[Any, ...]:
        """Equal for two graphs that have the same solutions, row for row. A real equals only itself."""
        constants = [(row, id(x) if type(x) is Real else x) for row, x in self.constants.items()]
        lists: list[Any] = [
            self.kinds,
            self.values,
            self.answers,
            self.sizes,
            self.magnified,
            self.demands,
            self.zeros,
        ]
        tables: list[Any] = [self.operands, self.calls, chain.from_iterable(self.gates), constants]
        return (
            *map(tuple, lists),
            *[tuple(map(tuple, table)) for table in tables],
            frozenset(self.chance_values),
        )

    def asked(self) -> list[bool]:
        """For each gate, whether it is a question, and not a `max`."""
        answers = set(self.answers)
        return [gate.chances[0] in answers for gate in self.gates]

    def decisive_rows(self) -> set[int]:
        """Those that decide whether a point is a solution, with all that they read."""
        pending = (
            [row for gate in self.gates for row in gate.utilities] + self.values + self.zeros + self.sizes
        )
        needed = {*pending, *chain.from_iterable(self.demands)}
        pending = list(needed)
        for row in pending:
            new = set(self.inputs(row)) - needed
            needed |= new
            pending += new
        return needed

    def evenly(self, playing: set[int] | None = None) -> Point:
        """Equal chances for the options in play, which by default are all."""
        point = {}
        for gate in self.gates:
            chosen = [playing is None or row in playing for row in gate.chances]
            point.update({row: mpq(plays, sum(chosen)) for row, plays in zip(gate.chances, chosen)})
        return point

    def even(self) -> Point:
        return self.evenly() | dict.fromkeys(self.values, mpq(1, 2))
