"""Writes the equations of a cycle whose members have found all of their outcomes.

While solving, a run that fails or is cut off counts as one that never halts, and p lies midway in its interval.
"""

from collections.abc import Iterable
from typing import Any

from oraclelang.errors import Stop
from oraclelang.inference.outcomes import DIVERGED, Cut, Outcome, Rejected, Table, Weights, add_weight
from oraclelang.inference.readings import with_stops
from oraclelang.inference.records import Entry, Forward, Question
from oraclelang.inference.system import Gate, Solution, System
from oraclelang.inference.weights import over
from oraclelang.runtime.inexact import Inexact
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.unknowns import Unknown, Variable
from oraclelang.runtime.values import EXACT, NUMBERS, as_integer


def outcomes(table: Table) -> Iterable[Any]:
    member = getattr(table, "member", None)
    return member.variables if member else table.values


def returns_unknown(nodes: Weights, solution: Solution) -> bool:
    return any(isinstance(outcome, Unknown) and solution(node) for outcome, node in nodes.items())


def _bit(value: Value) -> int | None:
    try:
        return None if isinstance(value, Outcome) else as_integer(value)
    except Stop:
        return None


def _recursive(entries: list[Entry]) -> set[Entry]:
    """The members that can reach a loop of calls. Only their outcomes can sum to less than 1."""
    waiting = {entry: len(entry.member.callees) for entry in entries if entry.member}
    callers: dict[Entry, list[Entry]] = {}
    for entry in entries:
        for callee in entry.member.callees if entry.member else ():
            callers.setdefault(callee, []).append(entry)
    safe = [entry for entry, count in waiting.items() if not count]
    for entry in safe:
        for caller in callers.get(entry, ()):
            waiting[caller] -= 1
            if not waiting[caller]:
                safe.append(caller)
    return set(entries).difference(safe)


class Equations:
    def __init__(
        self,
        entries: list[Entry],
        questions: list[Question],
        guards: list[Any],
        floating: bool,
        demands: list[tuple[Any, Any]] | None,
    ) -> None:
        self.leanings: list[Gate] | None = None if demands is None else []  # where each free p may lie
        self.tables: dict[Table, Weights] = {}  # each member's outcomes, as nodes
        self.conditioned: dict[Table, Weights] = {}  # the same given its observations, where it has any
        self.accepted: dict[Table, Any] = {}
        self.doubt: Any = 0  # the widest bounds among numbers from outside that are not settled yet
        recursive = _recursive(entries)
        for entry in entries:
            self._define(entry, entry in recursive)
        gates, values = [], []
        for question in questions:
            if question.kind == "argmax":
                gates.append(Gate(list(question.answer.values()), self._utilities(question.tables)))
            elif question.kind == "query":
                gates.append(Gate(list(question.answer.values()), [*map(self._noted, question.scores)]))
            elif question.kind == "expect":
                question.answer.left = self._mean(question.tables[0], 0)
                values.append(question.answer)
            elif question.kind == "prob":
                self._define_p(question.answer, question.tables[0])
                values.append(question.answer)
            for table in question.tables:
                self._condition(table)
        wanted = [
            node for nodes in (*self.tables.values(), *self.conditioned.values()) for node in nodes.values()
        ]
        self.system = System(gates + (self.leanings or []), values, wanted + guards, floating, demands or [])

    def _define(self, entry: Entry, recursive: bool) -> None:
        member = entry.member
        assert member
        variables, totals = member.variables, dict[Any, Any]()
        terms = list(entry.values.items())
        for outcome, weight in entry.stops.items():
            if type(outcome) is Forward:
                terms += [(known, weight * x) for known, x in outcome.identity.member.variables.items()]
            else:
                terms.append((outcome, weight))
        for outcome, weight in terms:
            add_weight(totals, outcome if outcome in variables else Cut(entry.function.code.span), weight)
        for outcome, variable in variables.items():
            variable.left = totals.get(outcome, 0)
        table = self.tables[entry] = dict(variables)
        rejected = [node for outcome, node in table.items() if type(outcome) is Rejected]
        if recursive:
            table[DIVERGED] = 1 - sum(node for outcome, node in variables.items() if outcome != DIVERGED)
        if not rejected:
            accepted: Any = 1
        elif recursive:
            accepted = 1 - sum(rejected)
        else:
            accepted = sum(node for outcome, node in table.items() if type(outcome) is not Rejected)
        self.accepted[entry] = accepted
        if member.accepted:
            member.accepted.left = accepted

    def _parts(self, table: Table) -> tuple[Weights, Any]:
        """The weights that no observation discards, and their total."""
        nodes = self.tables[table] if table in self.tables else with_stops(table)
        kept = {outcome: node for outcome, node in nodes.items() if type(outcome) is not Rejected}
        return kept, self.accepted[table] if table in self.tables else sum(kept.values())

    def _condition(self, table: Table) -> None:
        if table in self.tables and table not in self.conditioned and self.accepted[table] != 1:
            kept, total = self._parts(table)
            self.conditioned[table] = {outcome: node / total for outcome, node in kept.items()}

    def _define_p(self, p: Variable, table: Table) -> None:
        kept, total = self._parts(table)
        ones = sum(node for outcome, node in kept.items() if _bit(outcome) == 1)
        others = [node for outcome, node in kept.items() if _bit(outcome) not in (0, 1)]
        if not kept or not others:
            p.left = over(ones, total) if kept else over(1, 2)
            p.right = p.left, p.left
        else:
            share = over(1, 2)
            if self.leanings is not None:
                share = Variable("gate", 0)
                self.leanings.append(Gate([share, Variable("gate", 0)], [0, 0]))
            p.left = over(ones + sum(others) * share, total)
            p.right = over(ones, total), over(ones + sum(others), total)

    def _noted(self, number: Any) -> Any:
        if type(number) is Inexact and number.provisional:
            self.doubt = max(self.doubt, number.width)
        return number

    def _mean(self, table: Table, origin: Any) -> Any:
        kept, total = self._parts(table)
        terms = [
            node * self._noted(value - origin)
            for value, node in kept.items()
            if type(value) in NUMBERS and value != origin
        ]
        return over(sum(terms), total) if terms else 0

    def _utilities(self, tables: list[Table]) -> list[Any]:
        """Measured from the least payoff, so that adding a constant to all of them changes nothing."""
        least = min(
            (value for table in tables for value in outcomes(table) if type(value) in EXACT), default=0
        )
        return [self._mean(table, least) for table in tables]
