"""Holds a candidate to the definition of a reflective oracle. Nothing else is ever returned as a solution.

A candidate is a point of fractions and reals. It is put back into the graph, exactly where that can be done and in
balls elsewhere, and each condition goes to `compare`. Only equations whose root has been proved are passed over.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum
from typing import Any

from oraclelang.errors import Undecided
from oraclelang.graph.evaluation import INEXACT, ImpossibleEvidence, InBalls, InFractions
from oraclelang.graph.linear import Singular
from oraclelang.graph.rows import CHANCE, HELD, Gate, Graph, Point
from oraclelang.graph.trembles import Limit
from oraclelang.numbers.balls import anything, ball_of, fraction_of, working_at
from oraclelang.numbers.compare import compare, surely_less
from oraclelang.numbers.reals import (
    COMPUTABLE,
    OPEN,
    Real,
    current_ball,
    derived,
    evaluate,
    part,
)
lazy from oraclelang.solve.runaway import runs_off

type Equation = tuple[tuple[int, Any], ...]  # rows and their factors, whose sum is 0


class Verdict(Enum):
    REFUTED = "the candidate is no solution"
    UNDECIDED = "it could not be told whether the candidate is a solution"

    def __bool__(self) -> bool:
        return False


def difference(first: int, second: int) -> Equation:
    return ((first, 1), (second, -1))


def total_of(gate: Gate) -> Equation:
    return (*[(row, 1) for row in gate.chances], (0, -1))


def ties(gate: Gate, playing: Collection[int], tied: Collection[int]) -> list[Equation]:
    first = next(utility for chance, utility in zip(*gate) if chance in playing)
    return [
        difference(utility, first) for chance, utility in zip(*gate) if chance in tied and utility != first
    ]


def block(graph: Graph, op: Any, inputs: Collection[Real]) -> Real:
    """A recipe for many balls at once, whose scale takes in the graph's exact constants.

    Those of a graph with cut-off runs grow with the depth explored, so there the scale is the program's own.
    """
    real = derived(op, 1 << graph.constant_bits, *inputs, kind=COMPUTABLE)
    if real.kind == OPEN:
        real.noted().own_scale = 0
    return real


class Candidate:
    """Every row's number at a point. Raises Singular if they cannot be computed.

    `graph` is the one that it was computed on, which is larger than the original where evidence is impossible.
    """

    def __init__(
        self, graph: Graph, point: Point, proved: Collection[Equation] = (), roughly: bool = False
    ) -> None:
        self.graph, self.point, self.proved = graph, point, proved
        self.is_determinate = True  # whether other beliefs, or another p, could not change it
        self._parts: dict[int, Real] = {}
        first = InFractions(graph, point, roughly=roughly)
        self.exact, self.roughly = first.values, first.roughly
        inputs = graph.reals | {row: x for row, x in point.items() if type(x) is Real}
        self._inputs = inputs
        if steps := first.inexact_steps():
            balls, rows, failures = InBalls(first, steps), list(inputs), list[Singular]()

            def all_rows(_: Any, *given: Any) -> list[Any]:
                try:
                    return [x or ball_of(0) for x in balls.at(dict(zip(rows, given)))]
                except Singular as failure:
                    failures.append(failure.with_traceback(None))
                    return [anything()] * len(graph.kinds)

            self._block = block(graph, all_rows, inputs.values())
            evaluate(self._block, graph.precision)
            if failures:
                raise failures[0]

    @classmethod
    def at(
        cls, graph: Graph, point: Point, proved: Collection[Equation] = (), roughly: bool = False
    ) -> Candidate:
        """With mistakes at equal rates, if the point makes some evidence impossible."""
        with suppress(ImpossibleEvidence):
            return cls(graph, point, proved, roughly)
        near = {row: fraction_of(current_ball(x)) if type(x) is Real else x for row, x in point.items()}
        limit = Limit(graph, near)
        candidate = cls(limit.graph, point | dict.fromkeys(limit.rates.values(), 1), proved, roughly)
        candidate.is_determinate = False
        return candidate

    def __call__(self, row: int) -> Any:
        if self.exact[row] is not INEXACT:
            return self.exact[row]
        if row not in self._parts:
            self._parts[row] = self._inputs.get(row) or part(self._block, row)
        return self._parts[row]

    def glance(self, row: int) -> Any:
        """The row's fraction, or its ball at the precision of the search."""
        if self.exact[row] is not INEXACT:
            return self.exact[row]
        return current_ball(self._inputs[row]) if row in self._inputs else self._block.ball[row]

    def unbeaten(self, gate: Gate) -> list[int]:
        """The options that no other is seen to beat at a glance."""
        utilities = [*map(self.glance, gate.utilities)]
        if any(self.exact[row] is INEXACT for row in gate.utilities):
            with working_at(self.graph.precision):
                utilities = [*map(ball_of, utilities)]
                top = max([x.lower() for x in utilities if x.is_finite()], default=0)
        else:
            top = max(utilities)
        return [chance for chance, utility in zip(gate.chances, utilities) if not utility < top]

    def sign(self, equation: Equation) -> int:
        if equation in self.proved:
            return 0
        (first, _), *rest = equation
        if len(rest) == 1:
            if (seen := self._sign_at_a_glance(first, rest[0][0])) is not None:
                return seen
            return compare(self(first), self(rest[0][0]))
        return compare(sum(self(row) * factor for row, factor in equation), 0)

    def meets_exactly(self, equation: Equation) -> bool:
        total = sum(self.exact[row] * factor for row, factor in equation)
        return total is not INEXACT and not total

    def _sign_at_a_glance(self, first: int, second: int) -> int | None:
        """Most balls are far apart, and comparing them here saves making a real of each."""
        if self.exact[first] is INEXACT is self.exact[second]:
            a, b = self.glance(first), self.glance(second)
            return 1 if a > b else -1 if a < b else None
        return None

    def plays(self, row: int) -> bool:
        return bool(self.point[row])

    def is_free(self, held: int) -> bool:
        """Whether its machine may never halt, so that its p could lie elsewhere."""
        _, *bounds = self.graph.operands[held]
        return bool(bounds) and (self.exact[bounds[0]] is INEXACT or self(bounds[0]) != self(bounds[1]))


class Lifted(Candidate):
    """A solution of a graph's quotient, read at the rows of the graph itself."""

    def __init__(self, graph: Graph, lumped: Candidate, rows: list[int]) -> None:
        self.graph, self.proved, self.is_determinate = graph, (), lumped.is_determinate
        self._lumped, self._rows = lumped, rows
        self.exact = [lumped.exact[row] for row in rows]
        held = {row for row in lumped.point if lumped.graph.kinds[row] == HELD}
        self.point = {row: self(row) for row in graph.free + [x for x, row in enumerate(rows) if row in held]}

    def __call__(self, row: int) -> Any:
        return self._lumped(self._rows[row])

    def glance(self, row: int) -> Any:
        return self._lumped.glance(self._rows[row])


type Condition = tuple[Equation, Collection[int]]  # and the signs that it may have
_EQUAL, _AT_MOST = (0,), (-1, 0)


def _value_conditions(candidate: Candidate) -> Iterator[Condition]:
    graph = candidate.graph
    pairs = [(row, graph.operands[row][0]) for row in graph.values]
    pairs += [(row, row) for row in candidate.point if graph.kinds[row] == HELD]
    for row, held in pairs:
        _, *bounds = graph.operands[held]
        if not bounds:
            yield difference(row, held), _EQUAL
        elif difference(row, held) not in candidate.proved:
            yield from ((difference(bounds[0], row), _AT_MOST), (difference(row, bounds[1]), _AT_MOST))


def _gate_conditions(candidate: Candidate) -> Iterator[Condition]:
    for gate in candidate.graph.gates:
        playing = [row for row in gate.chances if candidate.plays(row)]
        yield total_of(gate), _EQUAL
        yield from ((tie, _EQUAL) for tie in ties(gate, playing, playing))
        yield from ((gap, _AT_MOST) for gap in ties(gate, playing, set(gate.chances).difference(playing)))


def _judged(candidate: Candidate, conditions: Iterator[Condition]) -> Candidate | Verdict:
    doubted = False
    for equation, signs in conditions:
        try:
            if candidate.sign(equation) not in signs:
                return Verdict.REFUTED
        except Undecided:
            doubted = True
    return Verdict.UNDECIDED if doubted else candidate


def values_agree(candidate: Candidate) -> Candidate | Verdict:
    """Whether the values are those that the chances lead to, be those the best or not."""
    return _judged(candidate, _value_conditions(candidate))


def certify(candidate: Candidate) -> Candidate | Verdict:
    graph, point = candidate.graph, candidate.point
    try:
        signs = {row: compare(x, 0) for row, x in point.items() if graph.kinds[row] == CHANCE}
        bounded = [point[row] for row in graph.chance_values.intersection(point)]
        if any(signs[row] < 1 and point[row] for row in signs) or any(map(_is_no_chance, bounded)):
            return Verdict.REFUTED
    except Undecided:
        return Verdict.UNDECIDED
    if not all(any(signs[row] for row in gate.chances) for gate in graph.gates):
        return Verdict.REFUTED
    if not _judged(candidate, ((((row, 1),), _EQUAL) for row in graph.zeros)):
        return Verdict.UNDECIDED

    def conditions() -> Iterator[Condition]:
        yield from _value_conditions(candidate)
        yield from _gate_conditions(candidate)
        yield from ((difference(*demand), _EQUAL) for demand in graph.demands)
        yield from ((((row, -1),), _AT_MOST) for row in graph.sizes)

    verdict = _judged(candidate, conditions())
    return Verdict.REFUTED if verdict and graph.magnified and runs_off(graph, point) else verdict


def _is_no_chance(number: Any) -> bool:
    return surely_less(number, 0) or surely_less(1, number)
