"""Writes the graph of a cycle whose members have found all of their outcomes.

While solving, a run that fails counts as one that never halts, and p lies midway in its interval. What a cut-off run
would have returned is a constant with wide bounds, so a certified solution holds whatever such runs go on to do.
"""

from collections.abc import Iterable
from math import inf
from typing import Any

from oraclelang.errors import Stop, Unsettled
from oraclelang.explore.horizon import Horizon
from oraclelang.explore.members import Members
from oraclelang.explore.outcomes import DIVERGED, Cut, Moment, Outcome, Rejected, Table, Weights
from oraclelang.explore.readings import cut_weight, with_stops
from oraclelang.explore.records import GATES, Entry, Question, Summarising
from oraclelang.explore.weights import over
from oraclelang.graph.layout import Layout
from oraclelang.graph.rows import RATIO, VALUE, Gate, Graph
from oraclelang.graph.trembles import drop_impossible
from oraclelang.numbers.balls import anything
from oraclelang.numbers.compare import estimate
from oraclelang.numbers.reals import bounded
from oraclelang.numbers.unknowns import Unknown, Variable, sum_of_products
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import EXACT, NUMBERS, as_integer


def outcomes(table: Table) -> Iterable[Any]:
    member = getattr(table, "member", None)
    return member.variables if member else table.values


def _bit(value: Value) -> int | None:
    try:
        return None if isinstance(value, Outcome) else as_integer(value)
    except Unsettled:
        raise
    except Stop:
        return None


def _holds_unknowns(table: Table) -> bool:
    """Whether its moments may have taken in numbers of the cycle."""
    return (
        isinstance(table, Entry)
        and isinstance(code := table.function.code, Summarising)
        and code.holds_unknowns()
    )


def _gain(number: Any, known: dict[Unknown, Any]) -> Any:
    """At most how far a number moves, when no value of the cycle moves by more than 1."""
    if not isinstance(number, Unknown) or type(number) is Variable:
        return int(type(number) is Variable)
    if number not in known:
        left, right = _gain(number.left, known), _gain(number.right, known)
        if number.op == "*" and not isinstance(number.right, Unknown):
            known[number] = left * abs(estimate(number.right))
        else:
            known[number] = (
                left + right if number.op == "+" else max(left, right) if number.op == "max" else inf
            )
    return known[number]


class Equations:
    """`demands` is a list only under `assume`, which also leaves each free p for the solver to choose."""

    def __init__(
        self,
        entries: list[Entry],
        questions: list[Question],
        guarded: list[Any],
        demands: list[tuple[Any, Any]] | None,
        horizon: Horizon,
        floating: bool,
    ) -> None:
        self.horizon, self.demands = horizon, demands or []
        self.leanings: list[list[Variable]] | None = None if demands is None else []  # where each free p lies
        self.tables: dict[Table, Weights] = {}  # each member's outcomes, as nodes
        self.conditioned: dict[Table, Weights] = {}  # the same given its observations, where it has any
        self.chances: dict[Table, list[Any]] = {}  # for each member that may never halt, those of halting
        self.accepted: dict[Table, Any] = {}
        self.utilities: dict[Question, tuple[list[Any], Any]] = {}  # with what has been taken from them all
        members = Members(entries)
        self.is_chain = members.is_chain
        for entry, table in members.tables.items():
            self._define(entry, table, entry.member in members.recursive)
        values = [question for question in questions if question.kind in ("expect", "prob")]
        for question in values:
            if question.kind == "prob":
                self._define_p(question)
            else:
                question.answer.left = self._mean(question, 0, 0)
        for question in questions:
            if question.kind in GATES:
                self.utilities[question] = self._utilities(question)
            for table in question.tables:
                self._condition(table)

        self.graph = graph = Graph(floating)
        layout = Layout(graph)
        self.row = row = layout.row
        gates = [(q.answer.values(), utilities) for q, (utilities, _) in self.utilities.items()]
        gates += [(chances, [0, 0]) for chances in self.leanings or ()]
        graph.gates += [Gate([*map(row, chances)], [*map(row, utilities)]) for chances, utilities in gates]
        self.gates = dict(zip(self.utilities, graph.gates))
        self.answers = {question: gate.chances for question, gate in self.gates.items()}
        self.answers |= {question: [row(question.answer)] for question in values}
        graph.answers = [answer for rows in self.answers.values() for answer in rows]
        graph.chance_values = {row(question.answer) for question in values if question.kind == "prob"}
        graph.demands = [(row(answer), row(p)) for answer, p in self.demands]
        graph.calls = [[*map(row, chances)] for chances in self.chances.values()]
        for nodes in (*self.tables.values(), *self.conditioned.values(), dict(enumerate(guarded))):
            for node in nodes.values():
                if type(node) not in EXACT:
                    row(node)
        graph.sizes = [
            row(node)
            for nodes in self.tables.values()
            for x, node in nodes.items()
            if type(x) is Moment and x.identity[-1]
        ]
        layout.finish()
        graph.freeze([row(question.answer) for question in values])
        if graph.free and RATIO in graph.kinds:
            drop_impossible(graph)
        gains = self._gains() if graph.values else {}
        self.fed_back = list(gains)
        graph.magnified = self.fed_back if max(gains.values(), default=0) > 1 else []

    def _gains(self) -> dict[int, Any]:
        """The row of each mean that feeds back through what its machine returns, and the most that it magnifies."""
        gains: dict[Unknown, Any] = {}
        found = {
            rows[0]: [_gain(x, gains) for x in outcomes(question.tables[0]) if isinstance(x, Unknown)]
            + [inf] * _holds_unknowns(question.tables[0])
            for question, rows in self.answers.items()
            if question.kind == "expect" and self.graph.kinds[rows[0]] == VALUE
        }
        return {row: max(each) for row, each in found.items() if each}

    def _define(self, entry: Entry, table: Weights, recursive: bool) -> None:
        member = entry.member
        assert member
        self.tables[entry] = table
        rejected = [node for outcome, node in table.items() if type(outcome) is Rejected]
        if recursive:
            self.chances[entry] = [
                x for key, x in table.items() if type(key) is not Moment and key is not DIVERGED
            ]
        if not rejected:
            accepted: Any = 1
        elif recursive:
            accepted = 1 - sum(rejected)
        else:
            accepted = sum(node for outcome, node in table.items() if type(outcome) not in (Moment, Rejected))
        self.accepted[entry] = accepted
        if member.accepted:
            member.accepted.left = [(accepted, 1)]

    def _parts(self, table: Table) -> tuple[Weights, Any]:
        """The weights that no observation discards, and their total."""
        nodes = self.tables[table] if table in self.tables else with_stops(table)
        if table in self.chances:
            nodes = nodes | {DIVERGED: 1 - sum(self.chances[table])}
        kept = {outcome: node for outcome, node in nodes.items() if type(outcome) is not Rejected}
        return kept, self.accepted[table] if table in self.tables else sum(kept.values())

    def _condition(self, table: Table) -> None:
        if table in self.tables and table not in self.conditioned and self.accepted[table] != 1:
            kept, total = self._parts(table)
            self.conditioned[table] = {outcome: over(node, total) for outcome, node in kept.items()}

    def _define_p(self, question: Question) -> None:
        p, (kept, total) = question.answer, self._parts(question.tables[0])
        ones = sum(node for outcome, node in kept.items() if _bit(outcome) == 1)
        others = [
            x for outcome, x in kept.items() if _bit(outcome) not in (0, 1) and type(outcome) is not Cut
        ]
        if cut := cut_weight(kept):
            ones = ones + cut * self.horizon.between(0, 1)
        if not others:
            p.left = over(ones, total) if kept else over(1, 2)
            return
        share = over(1, 2)
        if self.leanings is not None:
            share = Variable("gate", 0)
            self.leanings.append([share, Variable("gate", 0)])
        p.left = over(ones + sum(others) * share, total)
        p.right = over(ones, total), over(ones + sum(others), total)

    def _mean(self, question: Question, option: int, origin: Any) -> Any:
        kept, total = self._parts(question.tables[option])
        pairs = [(outcome, node) for outcome, node in kept.items() if type(outcome) in NUMBERS]
        if cut := cut_weight(kept):
            span = self.horizon.span(kept, question.machines[option], question)
            pairs.append((self.horizon.between(*span) if span else bounded(anything, (), 0), cut))
        terms = [(node, value - origin if origin else value) for value, node in pairs if value != origin]
        return over(sum_of_products(terms), total) if terms else 0

    def _utilities(self, question: Question) -> tuple[list[Any], Any]:
        """Payoffs are measured from the least, so that adding to all changes nothing."""
        if question.kind == "query":
            return list(question.scores), 0
        payoffs = (value for table in question.tables for value in outcomes(table) if type(value) in EXACT)
        least = min(payoffs, default=0)
        return [self._mean(question, option, least) for option in range(len(question.tables))], least
