"""Writes the equations of a cycle whose members have found all of their outcomes.

While solving, a run that fails counts as one that never halts, and p lies midway in its interval. What is not
known, because runs were cut off, is put at the next of the `leans`: 0 for its least, and 1 for its greatest.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from gmpy2 import mpfr, mpq

from oraclelang.errors import Stop
from oraclelang.inference.outcomes import DIVERGED, Cut, Outcome, Rejected, Table, Weights, add_weight
from oraclelang.inference.readings import cut_weight, span_of, with_stops
from oraclelang.inference.records import Entry, Forward, Question
from oraclelang.inference.system import Gate, Solution, System
from oraclelang.inference.weights import over
from oraclelang.runtime.inexact import Inexact, middle
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.unknowns import Unknown, Variable, shared
from oraclelang.runtime.values import EXACT, NUMBERS, as_integer

_DEMAND_SLACK = 1000  # a demand is met through other unknowns, which may magnify their margins
_NEARLY_ALL = 1 - mpq(1, 2**20)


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


def _rest_beside(weight: Any, entry: Entry) -> Any:
    """If an inexact weight is nearly 1, then the sum of the others, which says far better how nearly."""
    if type(weight) not in (Inexact, mpfr) or middle(weight) < _NEARLY_ALL:
        return None
    others = [other for other in with_stops(entry).values() if other is not weight]
    return None if any(isinstance(other, Unknown) for other in others) else sum(others)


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
        exposed: bool,
        leans: Iterator[Any],
    ) -> None:
        self.leans = leans
        self.leanings: list[Gate] | None = None if demands is None else []  # where each free p may lie
        self.tables: dict[Table, Weights] = {}  # each member's outcomes, as nodes
        self.conditioned: dict[Table, Weights] = {}  # the same given its observations, where it has any
        self.accepted: dict[Table, Any] = {}
        self.own_margins: dict[Variable, Any] = {}  # as in the system, but without those of the values
        self.boundless: list[Any] = []  # the weights of cut-off runs that could return any number
        recursive = _recursive(entries)
        for entry in entries:
            self._define(entry, entry in recursive)
        gates, values = [], []
        for question in questions:
            if question.kind in ("expect", "prob"):
                define = self._define_p if question.kind == "prob" else self._define_mean
                self._note_margin(question.answer, [define(question)])
                values.append(question.answer)
        margins = dict(self.own_margins)
        of_values = [sum(margins.values())] if exposed and margins else []
        for question in questions:
            if question.kind in ("argmax", "query"):
                utilities, doubts = zip(*self._utilities(question))
                gates.append(Gate(list(question.answer.values()), list(utilities)))
                self._note_margin(first := gates[-1].chances[0], doubts)
                if first in self.own_margins or of_values:
                    margins[first] = sum(of_values, self.own_margins.get(first, 0))
            for table in question.tables:
                self._condition(table)
        if demands and margins:
            slack = _DEMAND_SLACK * sum(self.own_margins.values())
            margins |= {demanded: slack for demanded, _ in demands}
        wanted = [
            node for nodes in (*self.tables.values(), *self.conditioned.values()) for node in nodes.values()
        ]
        wanted += [*guards, *self.boundless, *self.own_margins.values(), *margins.values()]
        self.system = System(gates + (self.leanings or []), values, wanted, floating, demands or [], margins)

    def _note_margin(self, variable: Variable, doubts: Iterable[Any]) -> None:
        if margin := sum(doubts):
            self.own_margins[variable] = margin

    def _define(self, entry: Entry, recursive: bool) -> None:
        member = entry.member
        assert member
        variables, totals = member.variables, dict[Any, Any]()
        terms = list(entry.values.items())
        for outcome, weight in entry.stops.items():
            if type(outcome) is Forward:
                rest = _rest_beside(weight, entry)
                for known, x in outcome.identity.member.variables.items():
                    terms.append((known, weight * x if rest is None else x - shared("*", x, rest)))
            else:
                terms.append((outcome, weight))
        for outcome, weight in terms:
            add_weight(totals, outcome if outcome in variables else Cut(entry.function.code), weight)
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

    def _define_p(self, question: Question) -> Any:
        """Returns its margin, as does `_define_mean`."""
        p, (kept, total) = question.answer, self._parts(question.tables[0])
        ones = sum(node for outcome, node in kept.items() if _bit(outcome) == 1)
        others = [
            x for outcome, x in kept.items() if _bit(outcome) not in (0, 1) and type(outcome) is not Cut
        ]
        if cut := cut_weight(kept):
            ones = ones + cut * next(self.leans)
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
        return cut and over(cut, total)

    def _define_mean(self, question: Question) -> Any:
        question.answer.left, margin = self._mean(question, 0, 0)
        return margin

    def _between(self, low: Any, high: Any) -> tuple[Any, Any]:
        """A number that stands for any between these, and how far it may be out."""
        width = mpq(high) - mpq(low)
        return mpq(low) + next(self.leans) * width, width

    def _taken(self, number: Any) -> tuple[Any, Any]:
        if type(number) is Inexact and number.provisional:
            return self._between(number.low, number.high)
        return number, self.own_margins.get(number, 0) if type(number) is Variable else 0

    def _mean(self, question: Question, option: int, origin: Any) -> tuple[Any, Any]:
        kept, total = self._parts(question.tables[option])
        terms, doubts = [], []
        span = span_of(kept, question.machines[option], question)
        for outcome, node in kept.items():
            if type(outcome) in NUMBERS:
                value, doubt = self._taken(outcome)
            elif type(outcome) is Cut and span:
                value, doubt = self._between(*span)
            else:
                self.boundless += [node] * (type(outcome) is Cut)
                continue
            if value != origin:
                terms.append(node * (value - origin))
            if doubt:
                doubts.append(node * doubt)
        return over(sum(terms), total) if terms else 0, over(sum(doubts), total) if doubts else 0

    def _utilities(self, question: Question) -> list[tuple[Any, Any]]:
        """Each with its margin. Payoffs are measured from the least, so that adding to all changes nothing."""
        if question.kind == "query":
            return [*map(self._taken, question.scores)]
        payoffs = (value for table in question.tables for value in outcomes(table) if type(value) in EXACT)
        least = min(payoffs, default=0)
        return [self._mean(question, option, least) for option in range(len(question.tables))]
