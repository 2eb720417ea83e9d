"""Computes every row of a circuit at a point: in fractions where it can, and in long floats where it cannot.

A loop of rows takes its least solution. Rows that can only be 0 are set aside first. What remains is either
linear, and solved at once, or is climbed by Newton's method from zero, which converges to the least solution.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.limits import check_time
from oraclelang.oracles.solver.circuit import CHANCE, HELD, RATIO, SUM, VALUE, Circuit
from oraclelang.oracles.solver.graphs import components
from oraclelang.oracles.solver.linear import CONSTANT, Row, Singular, add_multiple, fixed_point
from oraclelang.runtime.inexact import simplest_between

Point = dict[int, Any]
_LONG_BITS = 512


class ImpossibleEvidence(Singular):
    """Something is conditioned on an event of probability 0."""


def recognised(number: Any, error: Any) -> Any:
    """The fraction that a float stands for, if a short enough one is within the error. Else the float."""
    if not 0 < error < 2**-60:
        return number
    largest = gmpy2.floor(1 / gmpy2.sqrt(error) / 2**20)
    found = simplest_between(mpq(number) - mpq(error), mpq(number) + mpq(error), gmpy2.mpz(largest))
    return mpfr(number) if found is None else found


def _long_sum(products: list[tuple[Any, Any]]) -> Any:
    """Long fractions from one linear solve mostly share a denominator. Reducing once saves most of the time."""
    top, bottom = gmpy2.mpz(0), gmpy2.mpz(1)
    for short, long in products:
        above, below = short.numerator * long.numerator, short.denominator * long.denominator
        common = gmpy2.gcd(bottom, below)
        top, bottom = top * (below // common) + above * (bottom // common), bottom * (below // common)
    return mpq(top, bottom)


class Evaluation:
    """`limits` holds each row's value under small mistakes, for ratios that are 0/0 here and for p's that are free."""

    def __init__(
        self, circuit: Circuit, point: Point, limits: Mapping[int, Any] | None = None, snap: bool = True
    ) -> None:
        self.circuit = circuit
        self.kinds, self.data = circuit.kinds, circuit.data
        self.point = point
        self.limits = limits
        self.snap = snap
        self.values: list[Any] = [0] * len(circuit.kinds)
        self.values[0] = 1
        self.steps: list[Any] = []  # rows and loops, in the order in which they were computed
        whole = not circuit.values or circuit.values[0] in point
        for block in circuit.order if whole else circuit.coarse_order:
            if type(block) is list:
                self._loop(block)
            else:
                self.values[block] = self._value(block)
                self.steps.append(block)
        check_time()

    def _value(self, row: int) -> Any:
        kind, values = self.kinds[row], self.values
        self.circuit.work[0] += 1
        if kind == SUM:
            return self._sum(self.data[row])
        if row in self.point:
            return self.point[row]
        first, *rest = [values[source] for source in self.data[row]]
        if kind == VALUE or kind == HELD:
            free = self.limits is not None and rest and rest[0] != rest[1]
            return self.limits.get(row, first) if free and self.limits is not None else first
        if kind == RATIO and rest[0]:
            return mpq(1) * first / rest[0]
        if kind == RATIO:
            if self.limits is None:
                raise ImpossibleEvidence
            return self.limits.get(row, 0)
        return _function(kind, first, *rest)

    def _sum(self, terms: list[tuple[Any, int, int]]) -> Any:
        values = self.values
        products = [(c * x, y) if j else (c, x) for c, i, j in terms if (x := values[i]) and (y := values[j])]
        if (
            len(products) > 2
            and type(last := products[-1][1]) is mpq
            and last.denominator.bit_length() > _LONG_BITS
        ):
            if not any(type(factor) is mpfr for pair in products for factor in pair):
                return _long_sum(products)
        parts = [y if x == 1 else x * y for x, y in products]
        total = parts[0] if len(parts) == 1 else sum(parts)
        if type(total) is mpfr and self.snap and abs(total) <= self.circuit.rounding * max(map(abs, parts)):
            return 0
        return total

    def partials(self, row: int) -> Iterable[tuple[int, Any]]:
        kind, values = self.kinds[row], self.values
        if kind == SUM:
            pairs = [(i, c * values[j]) for c, i, j in self.data[row] if i and values[j]]
            return pairs + [(j, c * values[i]) for c, i, j in self.data[row] if j and values[i]]
        if kind == CHANCE or row in self.point:
            return ()
        sources = self.data[row]
        if kind == VALUE or kind == HELD:
            return [(sources[0], 1)]
        return zip(sources, _slopes(kind, *[mpq(1) * values[source] for source in sources]))

    def _live_sources(self, block: list[int]) -> dict[int, list[int]]:
        """The rows of a loop that are not 0, each with the rows of the loop that it really depends on."""
        members, values = set(block), self.values
        needs: dict[int, list[tuple[int, ...]]] = {}
        waiting: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
        alive: list[int] = []
        for row in block:
            if self.kinds[row] == SUM:
                needs[row] = [
                    (i, j)
                    if i in members and j in members
                    else (i,)
                    if i in members
                    else (j,)
                    if j in members
                    else ()
                    for _, i, j in self.data[row]
                    if (values[i] or i in members) and (values[j] or j in members)
                ]
            else:
                needs[row] = [(), *[(source,) for source in self.data[row] if source in members]]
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
        return {
            row: [source for need in needs[row] if live.issuperset(need) for source in need] for row in alive
        }

    def _loop(self, block: list[int]) -> None:
        sources = self._live_sources(block)
        self.steps += [row for row in block if row not in sources]
        for rows in components(sources, sources.__getitem__):
            if len(rows) == 1 and rows[0] not in sources[rows[0]]:
                self.values[rows[0]] = self._value(rows[0])
                self.steps.append(rows[0])
                continue
            self.steps.append(rows)
            members = set(rows)
            if all(self._is_linear(row, members) for row in rows):
                self._newton_step(rows, members)
            else:
                self._climb(rows, members)

    def _is_linear(self, row: int, members: set[int]) -> bool:
        if self.kinds[row] == SUM:
            return not any(i in members and j in members for _, i, j in self.data[row])
        return self.kinds[row] in (VALUE, HELD) or (
            self.kinds[row] == RATIO and self.data[row][1] not in members
        )

    def _newton_step(self, rows: list[int], members: set[int]) -> Any:
        """Returns the greatest relative change."""
        values, equations = self.values, dict[int, Row]()
        for row in rows:
            equation = equations[row] = {CONSTANT: self._value(row) - values[row]}
            for source, slope in self.partials(row):
                if source in members:
                    equation[source] = equation.get(source, 0) + slope
        change = 0
        for row, solved in fixed_point(equations, self.circuit.floating).items():
            if step := solved.get(CONSTANT, 0):
                before, values[row] = values[row], values[row] + step
                change = max(change, abs(step) / max(abs(before), abs(values[row])) if before else 1)
        return change

    def _climb(self, rows: list[int], members: set[int]) -> None:
        values, precision = self.values, gmpy2.get_context().precision
        limits, self.limits, snap, self.snap = self.limits, {}, self.snap, False
        for _ in range(min(len(rows), 4)):  # so that no ratio starts as 0/0
            for row in rows:
                values[row] = (
                    mpfr(self._value(row)) if self.kinds[row] == SUM or self._defined(row) else mpfr(0)
                )
        # A small step is no proof of convergence at a double root, where each step only halves the error.
        change, close = mpfr(1), mpfr(2) ** (24 - precision // 2)
        for _ in range(precision):
            previous, change = change, self._newton_step(rows, members)
            if not all(gmpy2.is_finite(values[row]) for row in rows):
                raise Singular
            if change < close:
                break
        else:
            raise Singular
        error = (
            max(change**2 * 2**40, mpfr(2) ** (40 - precision)) if change < previous / 1000 else 4 * change
        )
        floats = [values[row] for row in rows]
        for row in rows:
            values[row] = recognised(values[row], error * abs(values[row]))
            if type(values[row]) is mpfr:
                break
        if any(
            type(values[row]) is mpfr or type(x := self._value(row)) is mpfr or x != values[row]
            for row in rows
        ):
            for row, value in zip(rows, floats):
                values[row] = value
        self.limits, self.snap = limits, snap

    def _defined(self, row: int) -> bool:
        return self.kinds[row] != RATIO or bool(self.values[self.data[row][1]])

    def gradients(self, seeds: dict[int, Row]) -> dict[int, Row]:
        """Each row's derivatives, given those of the free rows. A row that has none is left out."""
        found = dict(seeds)
        for step in self.steps:
            rows = step if type(step) is list else [step]
            members = set(step) if type(step) is list else ()
            equations: dict[int, Row] = {}
            for row in rows:
                equation = equations[row] = {}
                for source, slope in self.partials(row):
                    if source in members or source in found:
                        add_multiple(equation, slope, {source: 1} if source in members else found[source])
            solved = fixed_point(equations) if members else equations
            found.update({row: gradient for row, gradient in solved.items() if gradient})
        return found


def _function(kind: str, x: Any, y: Any = None) -> Any:
    if kind == "**" and type(y) is not mpfr and y.denominator == 1 and abs(y) < 10_000:
        result = (mpq(1) * x) ** int(y) if x or y >= 0 else mpfr("nan")
    else:
        result = mpfr(x) ** mpfr(y) if kind == "**" else getattr(gmpy2, kind)(mpfr(x))
    if not gmpy2.is_finite(result):
        raise Singular
    return result


def _slopes(kind: str, x: Any, y: Any = None) -> list[Any]:
    if kind == RATIO:
        return [1 / y, -x / y**2] if y else [0, 0]
    if kind == "exp":
        return [gmpy2.exp(mpfr(x))]
    if kind == "**":
        return [
            y * _function(kind, x, y - 1) if y else 0,
            _function(kind, x, y) * gmpy2.log(mpfr(x)) if x > 0 else 0,
        ]
    if not x:
        raise Singular
    return [1 / x if kind == "log" else 1 / (2 * gmpy2.sqrt(mpfr(x)))]
