"""Computes every row of a graph at a point, with derivatives: in fractions where it can, and then in balls.

The pass in fractions finds which rows are 0, which are inexact, and which loops are left. The pass in balls goes
over the inexact rows again, as often as a solver needs, at any precision.

A loop takes its least solution. Once the rows that can only be 0 are set aside, it is either linear and solved at
once, or climbed by Newton's method from zero, and then shown to be the least.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import gmpy2
from gmpy2 import mpq
lazy import flint

from oraclelang.graph.components import components
from oraclelang.graph.linear import ONE, Row, Singular, System, add_multiple, combinations, solve
from oraclelang.graph.newton import Balls, Converged, approach, enclosure, likely_error
from oraclelang.graph.operations import applied, slopes
from oraclelang.graph.rows import HELD, RATIO, SMALL, SUM, Graph, Point, Step, rows_of
from oraclelang.limits import check_time
from oraclelang.numbers.balls import ball_of, fraction_of, power_of_two, working_at, working_precision
from oraclelang.numbers.fractions import RATIONALS, recognised
from oraclelang.numbers.reals import MEASURED, evaluate

_LONG_BITS = 512


class ImpossibleEvidence(Singular):
    """Something is conditioned on an event that may have probability 0."""


class _Inexact:
    """Stands for any number that the pass in fractions cannot give."""

    def _absorb(self, other: Any) -> _Inexact:
        return self

    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _absorb


INEXACT = _Inexact()


class _Rows:
    """What the two passes share. A row that is exactly 0 is falsy in both, and no ball is."""

    exact: bool
    functions: Any = None

    def __init__(self, graph: Graph, given: Iterable[int], lenient: bool) -> None:
        self.graph = graph
        self.kinds, self.operands = graph.kinds, graph.operands
        self.given = set(given)
        self.lenient = lenient  # whether a ratio whose divisor may be 0 counts as 0
        self.values: list[Any] = [0] * len(graph.kinds)
        self.steps: list[Step] = []

    def value(self, row: int) -> Any:
        kind, values, operands = self.kinds[row], self.values, self.operands[row]
        self.graph.work[0] += len(operands)
        if kind == SUM:
            return self._sum(operands)
        if kind == HELD:
            return values[operands[0]]
        x, y = values[operands[0]], values[operands[-1]]
        if kind == RATIO and (not y or (not self.exact and y.contains(0))):
            if self.lenient:
                return 0
            raise ImpossibleEvidence
        return self._function(kind, x, y)

    def _sum(self, terms: list[tuple[int, int, int]]) -> Any:
        raise NotImplementedError

    def _function(self, kind: str, x: Any, y: Any) -> Any:
        raise NotImplementedError

    def reads(self, row: int) -> Sequence[int]:
        operands = self.operands[row]
        return [source for term in operands for source in term] if self.kinds[row] == SUM else operands

    def partials(self, row: int) -> Iterable[tuple[int, Any]]:
        kind, values, operands = self.kinds[row], self.values, self.operands[row]
        if kind == SUM:
            pairs = [
                (i, values[c] * values[j] if j else values[c]) for c, i, j in operands if i and values[j]
            ]
            return pairs + [(j, values[c] * values[i]) for c, i, j in operands if j and values[i]]
        if kind == HELD:
            return [(operands[0], 1)]
        number = mpq if self.exact else ball_of
        x, y, result = number(values[operands[0]]), number(values[operands[-1]]), number(self.value(row))
        return zip(operands, slopes(kind, x, y, result, self.functions)) if values[operands[-1]] else ()

    def gradients(self, seeds: dict[int, Row], wanted: list[int]) -> list[Row]:
        """The derivatives of the wanted rows, given those of the free rows."""
        found = dict(seeds)
        multiples: dict[
            int, tuple[int, Any]
        ] = {}  # rows that vary with one other need no gradient of their own

        def resolved(pairs: Iterable[tuple[int, Any]]) -> list[tuple[int, Any]]:
            return [
                (x, slope) if x in found else (multiples[x][0], slope * multiples[x][1])
                for x, slope in pairs
                if x in found or x in multiples
            ]

        for level in self._levels:
            slopes = {step: resolved(self.partials(step)) for step in level if isinstance(step, int)}
            multiples.update({row: pairs[0] for row, pairs in slopes.items() if len(pairs) == 1})
            rows = [row for row, pairs in slopes.items() if len(pairs) > 1]
            found.update(zip(rows, combinations([slopes[row] for row in rows], found, self.exact)))
            for loop in (step for step in level if isinstance(step, list)):
                system: System = {row: {row: -1} for row in loop}
                for row, equation in system.items():
                    for source, slope in (pairs := list(self.partials(row))):
                        add_multiple(equation, slope, {source: 1} if source in system else {})
                    for source, slope in resolved(pairs):
                        add_multiple(equation, slope, found[source])
                if any(key not in system for equation in system.values() for key in equation):
                    found.update(solve(system, self.exact))
        return combinations([resolved([(row, 1)]) for row in wanted], found, self.exact)

    @cached_property
    def _levels(self) -> list[list[Step]]:
        """The steps in groups, none of which reads another of its group."""
        depth, levels = dict[int, int](), list[list[Step]]()
        for step in self.steps:
            level = max(
                [depth.get(source, 0) for row in rows_of(step) for source in self.reads(row)], default=0
            )
            depth.update(dict.fromkeys(rows_of(step), level + 1))
            levels += [[]] * (level == len(levels))
            levels[level].append(step)
        return levels

    def linearised(self, rows: list[int], point: Point, damping: Any = None) -> System:
        """A loop's equations, "definition - row = 0", at these values of its rows."""
        system: System = {row: {} for row in rows}
        for row, x in point.items():
            self.values[row] = x
        for row, equation in system.items():
            if value := self.value(row):
                equation[ONE] = value
            for source, slope in self.partials(row):
                if source in system:
                    equation[source] = equation[source] + slope if source in equation else slope
            if damping is not None:
                equation.update({key: x * damping for key, x in equation.items()})
            add_multiple(equation, -1, {row: 1, ONE: self.values[row]} if self.values[row] else {row: 1})
        return system

    def is_linear(self, rows: list[int]) -> bool:
        members, kinds, operands = set(rows), self.kinds, self.operands
        return all(
            not any(i in members and j in members for _, i, j in operands[row])
            if kinds[row] == SUM
            else kinds[row] == HELD or (kinds[row] == RATIO and operands[row][1] not in members)
            for row in rows
        )

    def solve_linear(self, rows: list[int]) -> None:
        for row, solved in solve(self.linearised(rows, dict.fromkeys(rows, 0)), self.exact).items():
            self.values[row] = solved.get(ONE, 0)

    def is_least(self, rows: list[int], point: Point) -> bool:
        """A solution of a loop of sums of products is its least if no change to it is magnified.

        That holds if some positive v has slopes · v <= v. A loop with other rows has no least solution to find.
        """
        system, first = self.linearised(rows, point), rows[0]
        if any(self.kinds[row] != SUM for row in rows) or any(
            x < 0 for row in rows for key, x in system[row].items() if key not in (row, ONE)
        ):
            return True
        for equation in system.values():
            equation.pop(ONE, None)
        own = system.pop(first)
        try:
            v = {row: solved.get(first, 0) for row, solved in solve(system, self.exact).items()} | {first: 1}
        except Singular:
            return False
        return all(x > 0 for x in v.values()) and bool(sum(x * v[row] for row, x in own.items()) <= 0)


class InFractions(_Rows):
    """`point` may hold any numbers. Those that are not exact, and the rows that rest on them, are INEXACT."""

    exact = True

    def __init__(self, graph: Graph, point: Point, lenient: bool = False, roughly: bool = False) -> None:
        super().__init__(graph, point, lenient)
        self.roughly = (roughly or graph.floating) and graph.size >= SMALL  # whether loops are left to balls
        values = self.values
        for row, number in (graph.constants | point).items():
            values[row] = number if type(number) in RATIONALS else INEXACT
        for step in graph.order:
            if isinstance(step, list):
                self._loop(step)
            elif step not in point:
                values[step] = self.value(step)
                self.steps.append(step)
        check_time()

    def _sum(self, terms: list[tuple[int, int, int]]) -> Any:
        values = self.values
        products = [
            (values[c] * x, y) if j else (values[c], x)
            for c, i, j in terms
            if (x := values[i]) and (y := values[j]) and values[c]
        ]
        if len(products) > 2 and type(last := products[-1][1]) is mpq:
            if last.denominator.bit_length() > _LONG_BITS and not any(INEXACT in pair for pair in products):
                return _long_sum(products)
        parts = [y if x == 1 else x * y for x, y in products]
        return parts[0] if len(parts) == 1 else sum(parts)

    def _function(self, kind: str, x: Any, y: Any) -> Any:
        if kind == RATIO:
            return applied(kind, mpq(1) * x, y, None)
        is_root = kind in ("sqrt", "**") and x is not INEXACT and y is not INEXACT
        return x if is_root and (x == 1 or (x == 0 and (y > 0 or kind == "sqrt"))) else INEXACT

    def _live_sources(self, block: list[int]) -> dict[int, list[int]]:
        """The rows of a loop that are not 0, each with the rows of the loop that it really depends on."""
        members, values = set(block) - self.given, self.values
        needs: dict[int, list[tuple[int, ...]]] = {}
        waiting: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
        alive: list[int] = []
        for row in filter(members.__contains__, block):
            if self.kinds[row] == SUM:
                needs[row] = [
                    ((i, j) if j in members else (i,)) if i in members else (j,) if j in members else ()
                    for _, i, j in self.operands[row]
                    if (values[i] or i in members) and (values[j] or j in members)
                ]
            else:
                needs[row] = [(), *[(source,) for source in self.operands[row] if source in members]]
            for need in needs[row]:
                for source in need:
                    waiting.setdefault(source, []).append((row, need))
            alive += [row] * (() in needs[row])
        live = set(alive)
        for source in alive:
            for row, need in waiting.get(source, ()):
                if row not in live and live.issuperset(need):
                    live.add(row)
                    alive.append(row)
        self.steps += [row for row in needs if row not in live]
        return {row: [x for need in needs[row] if live.issuperset(need) for x in need] for row in alive}

    def _loop(self, block: list[int]) -> None:
        sources, values = self._live_sources(block), self.values
        for rows in components(sources, sources.__getitem__):
            if len(rows) == 1 and rows[0] not in sources[rows[0]]:
                values[rows[0]] = self.value(rows[0])
                self.steps.append(rows[0])
                continue
            self.steps.append(rows)
            if self.roughly or any(values[source] is INEXACT for row in rows for source in self.reads(row)):
                solved = False
            elif solved := self.is_linear(rows):
                self.solve_linear(rows)
            else:
                solved = self._has_rational_solution(rows)
            for row in () if solved else rows:
                values[row] = INEXACT

    def _has_rational_solution(self, rows: list[int]) -> bool:
        for row in rows:
            self.values[row] = INEXACT
        with working_at(self.graph.precision):
            balls = InBalls(self, [rows])
            balls.load({})
            near, sizes = balls.climb(rows)
            error, point = fraction_of(likely_error(sizes)), {}
        for row in rows:
            middle = fraction_of(near[row])
            point[row] = self.values[row] = recognised(middle, error * abs(middle))
            if point[row] is None:
                return False
        with suppress(ImpossibleEvidence):
            return all(self.value(row) == point[row] for row in rows) and self.is_least(rows, point)
        return False

    def inexact_steps(self, wanted: Iterable[int] | None = None) -> list[Step]:
        """Those that lead to the wanted rows, or else all."""
        values = self.values
        steps = [step for step in self.steps if values[rows_of(step)[0]] is INEXACT]
        if wanted is None:
            return steps
        needed, kept = set(wanted), []
        for step in reversed(steps):
            if not needed.isdisjoint(rows := rows_of(step)):
                kept.append(step)
                needed.update(source for row in rows for source in self.live_reads(row))
        return kept[::-1]

    def live_terms(self, row: int) -> list[Any]:
        values = self.values
        return [
            term for term in self.operands[row] if values[term[1]] and values[term[2]] and values[term[0]]
        ]

    def live_reads(self, row: int) -> Sequence[int]:
        if self.kinds[row] != SUM:
            return self.operands[row]  # type: ignore[no-any-return]
        return [source for term in self.live_terms(row) for source in term]


def _long_sum(products: list[tuple[Any, Any]]) -> Any:
    """Long fractions from one linear solve mostly share a denominator. Reducing once saves most of the time."""
    top, bottom = gmpy2.mpz(0), gmpy2.mpz(1)
    for short, long in products:
        above, below = short.numerator * long.numerator, short.denominator * long.denominator
        common = gmpy2.gcd(bottom, below)
        top, bottom = top * (below // common) + above * (bottom // common), bottom * (below // common)
    return mpq(top, bottom)


class InBalls(_Rows):
    """These steps of a pass in fractions, again."""

    exact = False

    def __init__(self, first: InFractions, steps: list[Step], also: Iterable[int] = ()) -> None:
        super().__init__(first.graph, first.given, first.lenient)
        self.functions, self.steps, self.operands = flint.arb, steps, list(self.operands)
        rows = [row for step in steps for row in rows_of(step)]
        read = set(also)
        for row in rows:
            if self.kinds[row] == SUM:
                self.operands[row] = first.live_terms(row)
                read.update(*self.operands[row])
            else:
                read.update(self.operands[row])
        self._known = {row: x for row in read if (x := first.values[row]) and x is not INEXACT}
        self._loaded: tuple[int, list[Any]] = (0, [])

    def load(self, inputs: Balls) -> None:
        if self._loaded[0] != working_precision():
            self._loaded = working_precision(), [0] * len(self.kinds)
            for row, number in self._known.items():
                self._loaded[1][row] = ball_of(number)
        self.values = self._loaded[1].copy()
        for row, ball in inputs.items():
            self.values[row] = ball

    def at(self, inputs: Balls) -> list[Any]:
        """Every row, given the inexact constants and the inexact numbers of the point."""
        self.load(inputs)
        values = self.values
        for step in self.steps:
            if isinstance(step, int):
                values[step] = self.value(step)
            elif self.is_linear(step):
                self.solve_linear(step)
            else:
                for row, ball in self._least_solution(step).items():
                    values[row] = ball
        check_time()
        return values

    def _sum(self, terms: list[tuple[int, int, int]]) -> Any:
        values = self.values
        parts = [
            (x * values[c] if c else x) * y if j else x * values[c] if c else x
            for c, i, j in terms
            if (x := values[i]) and (y := values[j] if j else 1)
        ]
        return parts[0] if len(parts) == 1 else sum(parts)

    def _function(self, kind: str, x: Any, y: Any) -> Any:
        return applied(kind, ball_of(x), ball_of(y), self.functions) if x or kind != RATIO else 0

    def climb(self, rows: list[int], damping: Any = None) -> Converged:
        lenient, self.lenient, values = self.lenient, True, self.values
        try:
            for row in rows:
                values[row] = 0
            for _ in range(min(len(rows), 4)):  # so that no ratio starts as 0/0
                for row in rows:
                    value = ball_of(self.value(row))
                    values[row] = (value if damping is None else value * damping).mid()
            return approach(partial(self.linearised, rows, damping=damping), {x: values[x] for x in rows}, 0)
        finally:
            self.lenient = lenient

    def _proved_least(self, rows: list[int], damping: Any = None) -> Balls:
        root, _ = enclosure(partial(self.linearised, rows, damping=damping), self.climb(rows, damping).point)
        if damping is None and not self.is_least(rows, root):
            raise Singular
        return root

    def _least_solution(self, rows: list[int]) -> Balls:
        """At a double root, as of a family tree that only just dies out, no box can be proved.

        Then the loop with a slight leak bounds it from below, and what a call's other outcomes leave, from above.
        """
        with suppress(Singular):
            return self._proved_least(rows)
        members, values = set(rows), self.values
        inputs = {source for row in rows for source in self.reads(row)} - members
        if any(self.kinds[row] != SUM for row in rows) or any(values[source] < 0 for source in inputs):
            raise Singular
        blur = max(ball_of(values[source]).rad() for source in inputs)
        leak = max(power_of_two(-working_precision() // 2), (blur * 2**20).mid())
        lower = self._proved_least(rows, 1 - leak)
        below, upper = {row: ball.lower() for row, ball in lower.items()}, {}
        ceilings: Balls = {}
        for call in self.graph.calls:
            for row in members.intersection(call):
                others = [below.get(x) or ball_of(values[x]).lower() for x in call if x != row]
                most = (1 - sum(others)) / ball_of(call.count(row))
                ceilings[row] = most.min(ceilings.get(row, most))
        for row, most in ceilings.items():
            values[row] = upper[row] = below[row].union(most)
        rest = members - upper.keys()
        for row, *more in components(rest, lambda row: rest.intersection(self.graph.inputs(row))):
            if more or row in self.graph.inputs(row):
                raise Singular
            values[row] = upper[row] = self.value(row)
        return upper


def middles(graph: Graph) -> Balls:
    """For a search: each inexact constant at the middle of its ball, or at 0 if it could be anything."""
    found = {}
    for row, real in graph.reals.items():
        evaluate(real, working_precision())
        ball = real.ball
        found[row] = ball if real.kind < MEASURED else ball.mid() if ball.is_finite() else ball_of(0)
    return found


def approximations(graph: Graph, point: Point, precision: int) -> list[Any]:
    """For a search: a ball for each row at an exact point. A ratio whose divisor may be 0 counts as 0."""
    first = InFractions(graph, dict.fromkeys(point, INEXACT), lenient=True, roughly=True)
    with working_at(precision):
        inputs = middles(graph) | {row: ball_of(x) for row, x in point.items()}
        return [*map(ball_of, InBalls(first, first.inexact_steps(), range(len(graph.kinds))).at(inputs))]
