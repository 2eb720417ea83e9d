"""Turns the unknowns that exploration has built into the rows of a graph."""

from typing import Any

from oraclelang.graph.rows import CHANCE, HELD, SUM, Gate, Graph
from oraclelang.limits import count_work
from oraclelang.numbers.unknowns import Unknown, Variable, simplest

type Terms = dict[tuple[int, int], Any]  # the factor of each product of two rows


class Layout:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.rows: dict[Unknown, int] = {}
        self._pending: list[Unknown] = []

    def row(self, node: Any) -> int:
        """Where a number or an unknown will stand. Its definition is written by `finish`."""
        if not isinstance(node, Unknown):
            return self.graph.constant(node)
        rows = self.rows
        row = rows.get(node)
        if row is None:
            aliases = {node}  # most calls only pass a result on, and need no row of their own
            while isinstance(same := simplest(node), Unknown) and same not in aliases and same not in rows:
                aliases.add(node := same)
            if isinstance(same, Unknown) and same in aliases:
                row = self.graph.add(CHANCE)
                self._pending.append(node)
            else:
                row = self.row(same)
            for alias in aliases:
                rows[alias] = row
        return row

    def finish(self) -> None:
        graph = self.graph
        while self._pending:
            node = self._pending.pop()
            row, op = self.rows[node], node.op
            operands: list[Any]
            if op == "gate":
                continue
            if op in ("+", "*", "weight"):
                terms = (
                    self._products(node.left)
                    if op == "weight"
                    else self._opened({}, node, 1, is_own_row=True)
                )
                kind, operands = SUM, [(graph.constant(x), i, j) for (i, j), x in terms.items() if x]
            elif op == "value":
                kind, operands = HELD, [self.row(part) for part in (node.left, *(node.right or ()))]
            elif op == "max":  # a gate of its own, so that the solver sees only smooth functions
                gate = Gate(
                    [graph.add(CHANCE), graph.add(CHANCE)], [self.row(node.left), self.row(node.right)]
                )
                graph.gates.append(gate)
                kind, operands = SUM, [(0, *pair) for pair in zip(*gate)]
            else:
                kind, operands = op, [self.row(x) for x in (node.left, node.right) if x is not None]
            graph.kinds[row], graph.operands[row] = kind, operands
            count_work(8 * len(operands))

    def _opened(self, terms: Terms, top: Any, scale: Any, is_own_row: bool = False) -> Terms:
        """Add a multiple of a node, opening up the sums and products that nothing else uses."""
        pending, rows = [(top, scale)], self.rows
        while pending:
            node, factor = pending.pop()
            if not isinstance(node, Unknown):
                key, factor = (0, 0), factor * node
            elif node.op not in ("+", "*") or (
                (node.uses > 1 or node in rows) and not (is_own_row and node is top)
            ):
                key = (rows.get(node) or self.row(node), 0)
            elif node.op == "+":
                pending += ((node.right, factor), (node.left, factor))
                continue
            elif not isinstance(node.right, Unknown):
                pending.append((node.left, factor * node.right))
                continue
            else:
                key, factor = self._product(node.left, node.right, factor)
            terms[key] = terms[key] + factor if key in terms else factor
        return terms

    def _product(self, first: Unknown, second: Unknown, factor: Any) -> tuple[tuple[int, int], Any]:
        """As two rows and a number."""
        while first.op == "*" and not isinstance(first.right, Unknown):
            first, factor = first.left, factor * first.right
        while second.op == "*" and not isinstance(second.right, Unknown):
            second, factor = second.left, factor * second.right
        i, j = self.rows.get(first) or self.row(first), self.rows.get(second) or self.row(second)
        return (i, j) if i else (j, 0), factor

    def _products(self, pairs: list[tuple[Any, Any]]) -> Terms:
        terms: Terms = {}
        rows = self.rows
        for first, second in pairs:
            if not isinstance(second, Unknown):
                first, second = second, first
            if isinstance(first, Unknown):
                key, factor = self._product(first, second, 1)
            elif isinstance(second, Unknown) and ((row := rows.get(second)) or type(second) is Variable):
                key, factor = (row or self.row(second), 0), first
            else:
                self._opened(terms, second, first)
                continue
            terms[key] = terms[key] + factor if key in terms else factor
        return terms
