"""A circuit as array operations, a level at a time, for finding roughly where a solution is.

Its inputs are the chances, the values and the rows on loops. Its outputs are the utilities, then the definition
of each input that is not a chance. Rows are rescaled by powers of two, so that the weight of long evidence
does not underflow.
"""

from typing import Any, NamedTuple

import gmpy2
import numpy as np
from gmpy2 import mpfr

from oraclelang.oracles.solver.arrays import Array, Doubles
from oraclelang.oracles.solver.circuit import CHANCE, HELD, RATIO, SUM, VALUE, Circuit
from oraclelang.oracles.solver.evaluation import Evaluation
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.sweep import Level, Sweep

_SAFE_EXPONENT = 100
_SMALL_CIRCUIT = 20_000
_DENSE_UNKNOWNS = 400


class Entries(NamedTuple):
    rows: Array
    columns: Array
    values: Array


def _exponents(circuit: Circuit) -> dict[int, int]:
    if circuit.size > _SMALL_CIRCUIT and circuit.constant_bits < _SAFE_EXPONENT:
        return {}
    try:
        values = Evaluation(
            circuit, {row: mpfr(x) for row, x in circuit.even().items()}, {}, snap=False
        ).values
    except Singular:
        return {}
    sizes = {
        row: max((abs(c * values[i] * values[j]) for c, i, j in data), default=0)
        if kind == SUM
        else values[row]
        for row, (kind, data) in enumerate(zip(circuit.kinds, circuit.data))
    }
    exponents = {row: gmpy2.get_exp(mpfr(size)) for row, size in sizes.items() if size}
    return {row: exponent for row, exponent in exponents.items() if abs(exponent) > _SAFE_EXPONENT}


class Vectorised:
    def __init__(self, circuit: Circuit, numbers: Doubles) -> None:
        self.circuit = circuit
        self.numbers = numbers
        self.exponents = _exponents(circuit)
        utilities = [row for gate in circuit.gates for row in gate.utilities]
        definitions = [circuit.data[row][0] for row in circuit.values]
        needed = self._needed(utilities + definitions)
        loops = [[row for row in block if row in needed] for block in circuit.order if type(block) is list]
        self.inputs = circuit.free + [row for block in loops for row in block]
        self.branching = np.array(
            [curved for block in loops for curved in [self._is_curved(block)] * len(block)], bool
        )
        self.slot = {row: position for position, row in enumerate([0, *self.inputs])}
        redefined = self._lay_out([row for row in circuit.order if type(row) is int and row in needed])
        self.outputs = np.array([self.slot[row] for row in utilities + definitions] + redefined, int)
        shifts = [
            self._exponent(row) - top
            for gate in circuit.gates
            for top in [
                max(
                    self._exponent(row)
                    for row in gate.utilities
                    if circuit.data[row] or row == gate.utilities[0]
                )
            ]
            for row in gate.utilities
        ]
        shifts += [*map(self._exponent, definitions)] + [0] * len(redefined)
        self.output_factors = numbers.array([mpfr(2) ** min(shift, 1000) for shift in shifts])
        self.sweep = Sweep(self.levels, self.outputs, len(self.inputs) + 1)

    def _exponent(self, row: int) -> int:
        return self.exponents.get(row, 0)

    def _sources(self, row: int) -> Any:
        return self.circuit.data[row][:1] if self.circuit.kinds[row] == HELD else self.circuit.inputs(row)

    def _needed(self, outputs: list[int]) -> set[int]:
        needed, pending = set(outputs), list(outputs)
        while pending:
            new = set(self._sources(pending.pop())) - needed
            needed |= new
            pending += new
        return needed

    def _is_curved(self, block: list[int]) -> bool:
        members, kinds, data = set(block), self.circuit.kinds, self.circuit.data
        return any(
            kinds[row] != SUM or any(i in members and j in members for _, i, j in data[row]) for row in block
        )

    def _terms(self, row: int) -> tuple[str, list[tuple[Any, int, int]]]:
        kind, data, exponent = self.circuit.kinds[row], self.circuit.data[row], self._exponent
        if kind == HELD:
            kind, data = SUM, [(1, data[0], 0)]
        if kind == SUM and not self.exponents:
            return kind, data or [(0, 0, 0)]
        if kind == SUM:
            return kind, [
                (c * mpfr(2) ** (exponent(i) + exponent(j) - exponent(row)), i, j)
                for c, i, j in data or [(0, 0, 0)]
            ]
        first, second = [*data, 0][:2]
        shift = {RATIO: exponent(first) - exponent(second), "sqrt": exponent(first) / 2}.get(kind, 0)
        return kind, [(mpfr(2) ** (shift - exponent(row)), first, second)]

    def _lay_out(self, computed: list[int]) -> list[int]:
        """Returns the slots that hold the definitions of the loops' rows."""
        depth: dict[int, int] = {}
        groups: dict[tuple[int, str], list[tuple[int, list[tuple[Any, int, int]]]]] = {}
        looped = self.inputs[len(self.circuit.free) :]
        for row in [*computed, *looped]:
            if self.circuit.kinds[row] not in (CHANCE, VALUE):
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

    def evaluate(self, inputs: Array) -> tuple[Array, list[Array]]:
        """The outputs, and each level's derivatives by its operands."""
        values, slopes = self.numbers.zeros(self.slots), []
        values[0] += 1
        values[1 : len(inputs) + 1] = inputs
        for level in self.levels:
            x, y = values[level.operands[:, 0]], values[level.operands[:, 1]]
            result, by_x, by_y = self._applied(level.kind, x, y)
            values[level.rows] = np.add.reduceat(level.factors * result, level.starts[:-1])
            slopes.append(np.column_stack([level.factors * by_x, level.factors * by_y]).ravel())
        return values[self.outputs] * self.output_factors, slopes

    def _applied(self, kind: str, x: Array, y: Array) -> tuple[Array, Array, Array]:
        if kind == SUM:
            return x * y, y, x
        if kind == RATIO:
            return x / y, 1 / y, -x / y / y
        if kind == "**":
            return x**y, y * x ** (y - 1), x**y * self.numbers.log(np.where(x > 0, x, x * 0 + 1))
        if kind == "sqrt":
            return x**0.5, 0.5 / x**0.5, 0 * x
        result = getattr(self.numbers, kind)(x)
        return result, result if kind == "exp" else 1 / x, 0 * x

    def solve(
        self, slopes: list[Array], by_output: Entries, by_unknown: Entries, direct: Entries, right: Array
    ) -> Array:
        """Solve (by_output · d outputs/d inputs · by_unknown + direct) · x = right.

        `by_output` and `by_unknown` have at most one entry in any row or column.
        """
        outputs, inputs, derivatives = self.sweep.jacobian(slopes, self.output_factors)
        row_of, row_factor = self._spread(
            by_output.columns, by_output.rows, by_output.values, len(self.outputs)
        )
        column_of, column_factor = self._spread(*by_unknown, len(self.inputs))
        kept = (row_of[outputs] >= 0) & (column_of[inputs] >= 0)
        outputs, inputs = outputs[kept], inputs[kept]
        rows, columns = np.append(row_of[outputs], direct.rows), np.append(column_of[inputs], direct.columns)
        values = np.append(derivatives[kept] * row_factor[outputs] * column_factor[inputs], direct.values)
        if len(right) <= _DENSE_UNKNOWNS or self.numbers.bits > Doubles.bits:
            matrix = self.numbers.zeros(len(right), len(right))
            np.add.at(matrix, (rows, columns), values)
            solution = self.numbers.solve(matrix, right)
        else:
            solution = _sparse_solution(Entries(rows, columns, values), right)
        if not self.numbers.finite(solution):
            raise Singular
        return solution

    def _spread(self, keys: Array, places: Array, factors: Array, size: int) -> tuple[Array, Array]:
        """By key: its place, or -1 if it has none, and its factor."""
        place_of, factor_of = np.full(size, -1), self.numbers.zeros(size)
        place_of[keys], factor_of[keys] = places, factors
        return place_of, factor_of


def _sparse_solution(entries: Entries, right: Array) -> Array:
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import splu

    matrix = csc_array((entries.values, (entries.rows, entries.columns)), (len(right),) * 2)
    matrix.eliminate_zeros()
    try:
        return splu(matrix).solve(right)
    except RuntimeError:
        raise Singular from None
