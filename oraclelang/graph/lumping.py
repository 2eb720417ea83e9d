"""The quotient of a graph by its symmetries, as a Markov chain is lumped.

Rows fall into classes such that all in a class have the same definition, class for class. They are then equal at any
point that treats each class alike, so one row can stand for them all. Hashing finds the classes, and a check of every
term proves them.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from oraclelang.graph.arrays import Array
from oraclelang.graph.rows import CHANCE, CONSTANT, SUM, Gate, Graph
from oraclelang.limits import check_time

_MULTIPLIER = np.uint64(0xD1342543DE82EF95)
# For each square of the rounds. A long thin graph has fewer, and is quick to solve anyway.
_LEAST_CLASSES = 1 / 16


class Quotient(NamedTuple):
    graph: Graph
    rows: list[int]  # which of its rows stands for each of the original's


class _Terms:
    """Every row as a label and a bag of triples. Each gate follows the rows, as a bag of its utilities."""

    def __init__(self, graph: Graph) -> None:
        bags = [
            operands if kind == SUM else [(-1 - at, source, 0) for at, source in enumerate(operands)]
            for kind, operands in zip(graph.kinds, graph.operands)
        ]
        for gate in graph.gates:
            for chance, utility in zip(*gate):
                bags[chance] = [(-1, utility, 0), (-2, len(bags), 0)]
            bags.append([(-1, utility, 0) for utility in gate.utilities])
        codes = {kind: -1 - code for code, kind in enumerate(sorted({"gate", *graph.kinds}))}
        self.labels = np.array([*map(codes.get, graph.kinds), *[codes["gate"]] * len(graph.gates)])
        asked = len(graph.kinds) + np.flatnonzero(graph.asked())
        for flag, rows in enumerate((graph.chance_values, graph.magnified, asked)):
            self.labels[list(rows)] -= len(codes) << flag
        self.labels[list(graph.constants)] = list(graph.constants)
        self.sizes = np.fromiter(map(len, bags), int, len(bags))
        self.ends = np.cumsum(self.sizes)
        triples = np.fromiter(chain.from_iterable(chain.from_iterable(bags)), int, 3 * self.ends[-1])
        self.factors, self.first, self.second = triples.reshape(-1, 3).T.copy()

    def classes(self) -> Array | None:
        """For each row the first of its class, or None if no two rows were shown to be alike."""
        labels, factors = (_scrambled(_scrambled(x.astype(np.uint64))) for x in (self.labels, self.factors))
        hashes, totals, rounds = labels, np.zeros(len(factors) + 1, np.uint64), 0
        while True:
            for _ in range(2 + rounds // 8):
                terms = factors * hashes.take(self.first) * hashes.take(self.second)
                np.cumsum(terms, out=totals[1:])
                before, hashes = (
                    hashes,
                    _scrambled(labels + np.diff(totals.take(self.ends), prepend=totals[0])),
                )
                rounds += 1
            check_time()
            count = _distinct(hashes)
            if count == len(hashes) or count < _LEAST_CLASSES * rounds**2:
                return None
            if count == _distinct(before):
                _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
                return firsts[places] if self._agree(firsts[places], terms) else None

    def _agree(self, leaders: Array, hashes: Array) -> bool:
        """Whether each row has the label and the triples of its leader, once the triples are sorted by their hashes."""
        if (self.labels != self.labels[leaders]).any() or (self.sizes != self.sizes[leaders]).any():
            return False
        owners = np.repeat(np.arange(len(leaders)), self.sizes)
        order = np.argsort(owners << 32 | (hashes >> np.uint64(32)).astype(int), kind="stable")
        first, second = leaders[self.first[order]], leaders[self.second[order]]
        partners = np.arange(len(order)) + (self.ends[leaders] - self.ends)[owners]
        parts = self.factors[order], np.minimum(first, second), np.maximum(first, second)
        return all((part == part[partners]).all() for part in parts)


def _distinct(hashes: Array) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(hashes))))


def _scrambled(numbers: Array) -> Array:
    """Odd, so that a product loses nothing."""
    mixed = (numbers ^ numbers >> np.uint64(29)) * _MULTIPLIER + _MULTIPLIER
    return mixed ^ mixed >> np.uint64(32) | np.uint64(1)


def lumped(graph: Graph) -> Quotient | None:
    """Options that are alike keep their own chances, so that even answers stay even. Their class is the mean."""
    if (found := _Terms(graph).classes()) is None:
        return None
    leaders, size = found.tolist(), len(graph.kinds)
    small = Graph(graph.floating)
    kept = [row for row in range(size) if leaders[row] == row and graph.kinds[row] != CHANCE]
    places = {
        row: small.constant(graph.constants[row])
        if graph.kinds[row] == CONSTANT
        else small.add(graph.kinds[row])
        for row in kept
    }
    gates = [gate for at, gate in enumerate(graph.gates, size) if leaders[at] == at]
    chances = {row: small.add(CHANCE) for gate in gates for row in gate.chances}
    alike: dict[int, list[int]] = {}
    for row, place in chances.items():
        alike.setdefault(leaders[row], []).append(place)
    for leader, options in alike.items():
        share = small.constant(mpq(1, len(options)))
        places[leader] = small.add(SUM, [(share, x, 0) for x in options]) if len(options) > 1 else options[0]
    rows = [places[leader] for leader in leaders[:size]]
    for row in kept:
        operands = graph.operands[row]
        small.operands[rows[row]] = (
            [(rows[c], rows[i], rows[j]) for c, i, j in operands]
            if graph.kinds[row] == SUM
            else [rows[x] for x in operands]
        )
    small.gates = [
        Gate([chances[x] for x in gate.chances], [rows[x] for x in gate.utilities]) for gate in gates
    ]
    small.calls = [*map(list, dict.fromkeys(tuple([rows[x] for x in call]) for call in graph.calls))]
    for name in ("values", "sizes", "magnified", "zeros"):
        setattr(small, name, list(dict.fromkeys(rows[x] for x in getattr(graph, name))))
    small.chance_values = {rows[x] for x in graph.chance_values}
    answers = set(graph.answers)
    small.answers = [place for row, place in chances.items() if row in answers]
    return Quotient(small.freeze(), rows)
