"""A graph as array operations, a level at a time, for finding roughly where a solution is.

Its inputs are the chances, the values and the rows on loops. Its outputs are the utilities, then the definition
of each input that is not a chance. Rows are rescaled by powers of two, so that the weight of long evidence
does not underflow.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpfr

from oraclelang.graph import operations
from oraclelang.graph.arrays import Array, Doubles, approximation
from oraclelang.graph.evaluation import approximations, middles
from oraclelang.graph.jacobian import Level, Sweep
from oraclelang.graph.linear import Singular, sparse_factors
from oraclelang.graph.rows import CHANCE, CONSTANT, HELD, RATIO, SMALL, SUM, VALUE, Graph
from oraclelang.numbers.balls import magnitude, working_at

_SAFE_EXPONENT = 100
_SMALL_GRAPH = 20_000
_DENSE_UNKNOWNS, _DENSITY = 400, 30
_OVERHEAD = 200  # of one evaluation, in terms


class Entries(NamedTuple):
    rows: Array
    columns: Array
    values: Array


def _constants(graph: Graph) -> dict[int, Any]:
    if not graph.reals:
        return graph.constants
    with working_at(graph.precision):
        return graph.constants | {row: approximation(ball) for row, ball in middles(graph).items()}


def _is_shallow(graph: Graph) -> bool:
    """Whether too few numbers are ever multiplied together for a double to underflow."""
    factors = [1] * len(graph.kinds)
    for step in graph.order:
        if isinstance(step, list) or graph.kinds[step] not in (SUM, HELD, CHANCE, VALUE):
            return graph.size < _SAFE_EXPONENT
        if graph.kinds[step] == SUM:
            factors[step] = 1 + max([factors[i] + factors[j] for _, i, j in graph.operands[step]], default=0)
        elif graph.kinds[step] == HELD:
            factors[step] = factors[graph.operands[step][0]]
    return max(factors) * max(graph.constant_bits, 8) < 8 * _SAFE_EXPONENT


def _exponents(graph: Graph) -> dict[int, int]:
    is_large = graph.size > (_SMALL_GRAPH if RATIO in graph.kinds else SMALL)
    if graph.constant_bits < _SAFE_EXPONENT and (is_large or _is_shallow(graph)):
        return {}
    try:
        values = approximations(graph, graph.even(), graph.precision)
    except Singular:
        return {}
    sizes = [None if ball.contains(0) else magnitude(ball) for ball in values]
    for row, (kind, terms) in enumerate(zip(graph.kinds, graph.operands)):
        if kind == SUM:  # its terms may cancel here
            products = [values[c] * values[i] * values[j] for c, i, j in terms]
            sizes[row] = max([magnitude(ball) for ball in products if not ball.contains(0)], default=None)
    return {row: size for row, size in enumerate(sizes) if size and abs(size) > _SAFE_EXPONENT}


class Vectorised:
    def __init__(self, graph: Graph, numbers: Doubles) -> None:
        self.graph = graph
        self.numbers = numbers
        self.constants, self.exponents = _constants(graph), _exponents(graph)
        utilities = [row for gate in graph.gates for row in gate.utilities]
        definitions = [graph.operands[row][0] for row in graph.values]
        needed = graph.decisive_rows()
        loops = [[row for row in block if row in needed] for block in graph.order if type(block) is list]
        self.inputs = graph.free + [row for block in loops for row in block]
        self.branching = np.array(
            [curved for block in loops for curved in [self._is_curved(block)] * len(block)], bool
        )
        self.slot = {row: position for position, row in enumerate([0, *self.inputs])}
        computed = [row for row in graph.constants if row and row in needed]
        redefined = self._lay_out(
            [*computed, *[row for row in graph.order if type(row) is int and row in needed]]
        )
        self.outputs = np.array([self.slot[row] for row in utilities + definitions] + redefined, int)
        shifts = [
            self._exponent(row) - top
            for gate in graph.gates
            for top in [
                max(
                    self._exponent(row)
                    for row in gate.utilities
                    if graph.operands[row] or graph.constants.get(row) or row == gate.utilities[0]
                )
            ]
            for row in gate.utilities
        ]
        shifts += [*map(self._exponent, definitions)] + [0] * len(redefined)
        self.output_factors = numbers.array([mpfr(2) ** min(shift, 1000) for shift in shifts])

    def _exponent(self, row: int) -> int:
        return self.exponents.get(row, 0)

    def _sources(self, row: int) -> Any:
        return self.graph.operands[row][:1] if self.graph.kinds[row] == HELD else self.graph.inputs(row)

    def _is_curved(self, block: list[int]) -> bool:
        members, kinds, data = set(block), self.graph.kinds, self.graph.operands
        return any(
            kinds[row] != SUM or any(i in members and j in members for _, i, j in data[row]) for row in block
        )

    def _terms(self, row: int) -> tuple[str, list[tuple[Any, int, int]]]:
        kind, data, exponent = self.graph.kinds[row], self.graph.operands[row], self._exponent
        if kind in (HELD, CONSTANT):
            kind, data = SUM, [(0, data[0], 0) if data else (row, 0, 0)]
        if kind == SUM:
            terms = [(self.constants[c], i, j) for c, i, j in data] or [(0, 0, 0)]
            if self.exponents:
                terms = [
                    (c * mpfr(2) ** (exponent(i) + exponent(j) - exponent(row)), i, j) for c, i, j in terms
                ]
            return kind, terms
        first, second = [*data, 0][:2]
        shift = {RATIO: exponent(first) - exponent(second), "sqrt": exponent(first) / 2}.get(kind, 0)
        return kind, [(mpfr(2) ** (shift - exponent(row)), first, second)]

    def _lay_out(self, computed: list[int]) -> list[int]:
        """Returns the slots that hold the definitions of the loops' rows."""
        depth: dict[int, int] = {}
        groups: dict[tuple[int, str], list[tuple[int, list[tuple[Any, int, int]]]]] = {}
        looped = self.inputs[len(self.graph.free) :]
        for row in [*computed, *looped]:
            if self.graph.kinds[row] not in (CHANCE, VALUE):
                kind, terms = self._terms(row)
                level = 1 + max([depth.get(source, 0) for source in self._sources(row)], default=0)
                if row not in self.slot:
                    depth[row] = level
                groups.setdefault((level, kind), []).append((row, terms))
        self.levels: list[Level] = []
        self.slots, defined = len(self.slot), dict[int, int]()
        for (_, kind), members in sorted(groups.items()):
            for position, (row, _) in enumerate(members, self.slots):
                (self.slot if row in depth else defined)[row] = position
            slot, terms = self.slot, [term for _, terms in members for term in terms]
            self.levels.append(
                Level(
                    kind,
                    slice(self.slots, self.slots + len(members)),
                    np.cumsum([0] + [len(terms) for _, terms in members]),
                    np.array(
                        [[slot[term[1]] for term in terms], [slot[term[2]] for term in terms]], int
                    ).T.copy(),
                    self.numbers.array([term[0] for term in terms]),
                )
            )
            self.slots += len(members)
        return [defined[row] for row in looped]

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep(self.levels, self.outputs, len(self.inputs) + 1)

    @np.errstate(all="ignore")
    def evaluate(self, inputs: Array, with_slopes: bool = True) -> tuple[Array, list[Array]]:
        """The outputs, and each level's derivatives by its operands."""
        values, slopes = self.numbers.zeros(self.slots), []
        self.graph.work[0] += _OVERHEAD + self.slots // 16
        values[0] += 1
        values[1 : len(inputs) + 1] = inputs
        for level in self.levels:
            x, y = values[level.operands[:, 0]], values[level.operands[:, 1]]
            result = operations.applied(level.kind, x, y, self.numbers)
            values[level.rows] = np.add.reduceat(level.factors * result, level.starts[:-1])
            if with_slopes:
                by_x, by_y = operations.slopes(level.kind, x, y, result, self.numbers)
                slopes.append(np.column_stack([level.factors * by_x, level.factors * by_y]).ravel())
        return values[self.outputs] * self.output_factors, slopes

    def solver(
        self, slopes: list[Array], by_output: Entries, by_unknown: Entries, direct: Entries
    ) -> Callable[[Array], Array]:
        """It solves (by_output · d outputs/d inputs · by_unknown + direct) · x = right, for any right.

        `by_output` and `by_unknown` have at most one entry in any row or column. `direct` has one in the last row.
        """
        outputs, inputs, derivatives = self.sweep.jacobian(slopes, self.output_factors)
        row_of, row_factor = self._spread(
            by_output.columns, by_output.rows, by_output.values, len(self.outputs)
        )
        column_of, column_factor = self._spread(*by_unknown, len(self.inputs))
        kept = (row_of[outputs] >= 0) & (column_of[inputs] >= 0)
        outputs, inputs, size = outputs[kept], inputs[kept], 1 + int(direct.rows.max())
        rows, columns = np.append(row_of[outputs], direct.rows), np.append(column_of[inputs], direct.columns)
        values = np.append(derivatives[kept] * row_factor[outputs] * column_factor[inputs], direct.values)
        if size <= _DENSE_UNKNOWNS or size**2 < _DENSITY * len(values) or self.numbers.bits > Doubles.bits:
            matrix = self.numbers.zeros(size, size)
            np.add.at(matrix, (rows, columns), values)
            solve = partial(self.numbers.solve, matrix)
        elif factors := sparse_factors(values, rows, columns, size):
            solve = factors.solve
        else:
            raise Singular

        def checked(right: Array) -> Array:
            if not self.numbers.finite(solution := solve(right)):
                raise Singular
            return solution

        return checked

    def _spread(self, keys: Array, places: Array, factors: Array, size: int) -> tuple[Array, Array]:
        """By key: its place, or -1 if it has none, and its factor."""
        place_of, factor_of = np.full(size, -1), self.numbers.zeros(size)
        place_of[keys], factor_of[keys] = places, factors
        return place_of, factor_of
