"""All the solutions of a cycle, or as many as can be found. The one that the oracle usually takes comes first.

Linear conditions are solved by listing vertices. Otherwise each choice of options in play is tried in turn, by
exact algebra where that works, and else by Newton's method from several starts. A large cycle gets only paths
from uneven starts. The list is complete only if no search was needed. Every solution passes the usual check.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product
from math import prod
from random import Random
from typing import Any

from gmpy2 import mpq

from oraclelang.inference.system import System
from oraclelang.oracles.solver.check import verified
from oraclelang.oracles.solver.circuit import Circuit
from oraclelang.oracles.solver.evaluation import Point
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.polish import Demands, Guess, meets, polished
from oraclelang.oracles.solver.polynomials import NotAlgebraic, Support, options_of
from oraclelang.oracles.solver.roots import tie_points
from oraclelang.oracles.solver.search import Values, first_solution, scattered_solutions
from oraclelang.oracles.solver.vertices import extreme_solutions, share_a_face
from oraclelang.runtime.inexact import middle
from oraclelang.runtime.unknowns import Unknown

THOROUGH, QUICK = 400_000, 30_000  # roughly, how many small linear systems may be solved
_VALUE_STARTS = (0, 1, -1, 10, -10, 1000, -1000)
_MOST_PAIRED = 2000
_ROWS_PER_EFFORT = 2


class Census:
    """`complete` and `continuum` mean something once it has been gone through, inside `laid_out`."""

    def __init__(self, system: System, circuit: Circuit, effort: int = THOROUGH) -> None:
        self.circuit = circuit
        self.effort = effort
        self.demands = tuple((circuit.row_of(node), mpq(middle(p))) for node, p in system.demands)
        nodes = [node for gate in system.gates for node in gate.chances] + system.values
        self.visible = [circuit.row_of(node) for node in nodes if isinstance(node, Unknown)]
        self.complete = True
        self.continuum = False
        self.random = Random(0)

    def __iter__(self) -> Iterator[Values]:
        seen = set()
        for values in self._found():
            if values and meets(self.circuit, values, self.demands):
                if (mark := self._mark(values)) not in seen:
                    seen.add(mark)
                    yield values

    def _mark(self, values: Values) -> tuple[Any, ...]:
        return tuple(self.rounded(values[row]) for row in self.visible)

    def rounded(self, number: Any) -> Any:
        """Coarse enough to match two findings of one number, and far finer than any of the cycle's constants."""
        return round(mpq(number) * 2 ** (self.circuit.precision // 4))

    def _found(self) -> Iterator[Values | None]:
        yield first_solution(self.circuit)
        yield from self.others()

    def others(self) -> Iterator[Values | None]:
        circuit, gates = self.circuit, options_of(self.circuit)
        if not gates:
            return
        few = prod(2 ** len(options) - 1 for options in gates[:40]) * (circuit.size + 100) <= 10 * self.effort
        if few and self.demands:  # these starts leave even whatever the demands do not touch
            yield from (self._from_start(support, 0) for support in _supports(gates))
        try:
            yield from self._vertices()
            if self.complete or not self.demands:
                return
        except NotAlgebraic:
            pass
        if few:
            for support in _supports(gates):
                yield from self._on_support(support)
        else:
            self.complete = False
            tries = min(40, 2 + self.effort // (circuit.size + 1000))
            for values in scattered_solutions(circuit, tries, self.demands):
                yield values
                if not self._has_effort_left(0):
                    return

    def _vertices(self) -> Iterator[Values | None]:
        circuit, vertices = self.circuit, extreme_solutions(self.circuit, self.effort)
        solved = [
            (v, verified(circuit, {row: v.point.get(row, 0) for row in circuit.free}, {})) for v in vertices
        ]
        marked = [(vertex, self._mark(values)) for vertex, values in solved[:_MOST_PAIRED] if values]
        self.continuum = any(share_a_face(a[0], b[0]) and a[1] != b[1] for a, b in combinations(marked, 2))
        self.complete = not self.continuum and len(marked) == len(vertices)
        yield from (values for _, values in solved)

    def _on_support(self, support: Support) -> Iterator[Values | None]:
        try:
            points = list(tie_points(self.circuit, support))
        except NotAlgebraic:
            self.complete = False
            mixed = bool(self.circuit.values) or any(len(options) > 1 for options in support)
            yield from (
                self._from_start(support, start)
                for start in range(len(_VALUE_STARTS) if mixed else 1)
                if self._has_effort_left(start)
            )
        else:
            yield from (self._polished(support, point, ()) for point in points)

    def _has_effort_left(self, start: int) -> bool:
        """Even starts are the likeliest to succeed, so the others are given up first."""
        return self.circuit.work[0] < self.effort * (_ROWS_PER_EFFORT if start else 2 * _ROWS_PER_EFFORT)

    def _from_start(self, support: Support, start: int) -> Values | None:
        point: Point = {}
        for options in support:
            weights = [self.random.randint(1, 100) if start else 1 for _ in options]
            point.update({option: mpq(weight, sum(weights)) for option, weight in zip(options, weights)})
        for row in self.circuit.values:
            if len(self.circuit.data[self.circuit.data[row][0]]) == 1:  # an `expect` can be any number
                point[row] = point.get(row, 0) + _VALUE_STARTS[start]
        return self._polished(support, point, self.demands)

    def _polished(self, support: Support, point: Point, demands: Demands) -> Values | None:
        circuit = self.circuit
        playing = [option for options in support[: len(circuit.gates)] for option in options]
        near = {row: point.get(row, 0) for row in circuit.free}
        with suppress(Singular):
            return polished(
                circuit, Guess(near, playing + circuit.values, set(playing), 1e-14, None, demands)
            )
        return None


def _supports(gates: list[list[int]]) -> Iterator[Support]:
    """The fullest first."""
    subsets = [
        [list(c) for n in range(len(options), 0, -1) for c in combinations(options, n)] for options in gates
    ]
    return iter(sorted(product(*subsets), key=lambda support: -sum(map(len, support))))
