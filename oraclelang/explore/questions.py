"""Putting a question to the backend once, and remembering the answer."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, Protocol

from gmpy2 import mpq

from oraclelang.errors import Paradox, Stop, current_place
from oraclelang.explore import readings
from oraclelang.explore.calls import Calls
from oraclelang.explore.cycles import Cycles
from oraclelang.explore.horizon import Horizon
from oraclelang.explore.machines import Machine
from oraclelang.explore.memo import Memo
from oraclelang.explore.outcomes import CUT, Ended, Failure, Table, Weights
from oraclelang.explore.records import ASKS, GATES, OPEN, PARTIAL, Entry, Key, Question
from oraclelang.limits import Limits, in_force
from oraclelang.numbers.compare import simple_fraction, surely_less
from oraclelang.numbers.reals import Real, current_ball, inexact, is_open
from oraclelang.numbers.unknowns import OUTSIDE, Unknown, Variable
from oraclelang.runtime.arithmetic import greater
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import number_mapper
lazy from oraclelang.graph.rows import Graph
lazy from oraclelang.solve.certify import Candidate

_NEGLIGIBLE = mpq(1, 10**25)
_FIRST_REACH = 12
_GLANCE = 8
_STEPS_PER_BOUND = 40


class Oracle(Protocol):
    """A backend as exploration needs it. Each method that answers is given the question being answered."""

    counted: bool  # whether programs must count their steps
    repeats: bool  # whether a question outside cycles gets the same answer if it is put again
    estimates: bool  # whether every number is to be marked as inexact

    def outcomes(self, asker: Questions, machine: Machine) -> Table:
        """The table that `expect`, `dist` and `sample` are read from."""

    def prob(self, asker: Questions, question: Question) -> Any: ...

    def query(self, asker: Questions, question: Question) -> Weights: ...

    def argmax(self, asker: Questions, question: Question) -> Weights: ...

    def solve(self, graph: Graph, patient: bool) -> Candidate | None:
        """A certified solution of a cycle."""

    def review(self, asker: Questions, question: Question) -> str | None:
        """What the user should know of an answer to the top level. Raises a Fault to withhold it."""


def in_cycle(table: Table) -> bool:
    return isinstance(table, Entry) and bool(table.marks & OPEN)


def is_negligible(cut: Any) -> bool:
    """So that a weight of 1e-12 has twelve sure digits."""
    return surely_less(cut, _NEGLIGIBLE)


def _simplified(number: Any) -> Any:
    fraction = (
        simple_fraction(number.twin or number) if type(number) is Real and not is_open(number) else None
    )
    return number if fraction is None else fraction


class Questions(Calls):
    __slots__ = ("_averaged", "_has_simplified", "_simplified", "backend", "marked", "pledges")

    def __init__(self, backend: Oracle, limits: Limits, floating: bool) -> None:
        self.backend = backend
        self.marked = inexact if backend.estimates else lambda number: number
        super().__init__(
            limits, Cycles(Memo(), Horizon(), backend.solve, self.marked, floating), backend.counted
        )
        self.pledges = self.cycles.pledges
        self._averaged = () if backend.counted or backend.estimates else ("expect", "argmax")
        self._simplified, self._has_simplified = number_mapper(_simplified), False

    def outcomes(self, question: Question, machine: Machine) -> Table:
        """A table that is good enough to answer this question."""
        if self.means and question.kind in self._averaged and (mean := self.means.get(machine.function.code)):
            machine = mean.standing_for(machine, self.horizon.cutting)
        return self.backend.outcomes(self, machine)

    def _from_table(self, question: Question) -> Any:
        kind, (machine,), _ = question.key
        if kind == "assume":
            return None if readings.cut_weight(self.entry(machine.function, ()).stops) else True
        table = self.outcomes(question, machine)
        question.tables = (table,)
        if in_cycle(table):
            if kind == "dist":
                raise Paradox(
                    f"cannot list the outcomes of {machine} from inside the cycle that decides them"
                )
            return table if kind == "sample" else Variable("value", question.low, question)
        if kind == "expect":
            return readings.expectation(table, machine, self.horizon, question)
        table = readings.conditioned(table, machine)
        if kind == "sample":
            return table
        question.tables = (table,)
        if readings.cut_weight(table.stops):
            return None
        found = readings.distribution(table, machine)
        return Dict.of((x, inexact(p)) for x, p in found.pairs()) if self.backend.estimates else found

    def _answered(self, key: Key) -> Question:
        horizon, kind, backend = self.horizon, key[0], self.backend
        question, asker = Question(key, horizon.reach - self.depth), self.frame
        self.fuel -= 3
        if self.fuel < 0:
            self.refuel()
        self.frame, averaging = question, self.averaging
        if kind != "sample":
            self.averaging = (key[1][0], question.allowance) if kind in self._averaged else None
        self.asking += 1
        try:
            if kind == "prob":
                question.answer = backend.prob(self, question)
            elif kind in GATES:
                question.answer = (backend.query if kind == "query" else backend.argmax)(self, question)
            else:
                question.answer = self._from_table(question)
        except Stop as stop:
            outcome = self.outcome(stop)
            question.failure = outcome if isinstance(outcome, Failure) else None
        self.frame, self.averaging = asker, averaging
        self.asking -= 1
        if question.low == OUTSIDE and (horizon.cutting or backend.estimates or self.pledges.exist):
            self._finish(question)
        return question

    def _finish(self, question: Question) -> None:
        question.marks |= ASKS * self.backend.estimates
        if question.kind in ("prob", "expect") and question.answer is not None:
            question.answer = self.marked(question.answer)
        if self.horizon.cutting and question.kind not in (
            "sample",
            "dist",
        ):  # whose outcomes may be open numbers
            question.marks = question.marks & ~PARTIAL | PARTIAL * (not readings.is_settled(question))
        if self.pledges.of(question.key) and not question.failure:
            self.pledges.honour(question)
        elif self.horizon.cutting and is_open(question.answer):
            self.fuel -= _STEPS_PER_BOUND
            question.answer = self.pledges.bounds.narrowed(
                question.key, None, question.answer, self.horizon.scale, question.allowance
            )

    def consult(self, key: Key) -> Question:
        """The record of a question. It may hold a failure, or no answer yet."""
        records = self.records
        question: Question | None = records.get(key)
        if question is None or (question.marks & PARTIAL and self.is_stale(question)):
            if (watch := in_force.get()) and watch.simple_keys and key[0] in ("prob", *GATES):
                # Inputs that are equal must get one answer.
                machines = tuple([Machine(*map(self._simplified, machine)) for machine in key[1]])
                if machines != key[1]:
                    self._has_simplified = True
                    return self.consult((key[0], machines, key[2]))
            fresh = self._answered(key)
            filed = records.get(key)  # its machine may have asked the same, and a cycle answered it
            if filed is not None and filed is not question:
                question = filed
                self.frame.low = min(self.frame.low, fresh.low)
            else:
                question = fresh
                self._file(fresh)
        if question.recheck:
            self._recheck(question)
        self.use(question)
        return question

    def _file(self, question: Question) -> None:
        if question.low == OUTSIDE:
            self.records[question.key] = question
            if question.marks & (PARTIAL | self.memo.volatile):
                self.memo.finished(question, question.marks & PARTIAL)
            return
        question.marks |= OPEN | ASKS
        if self.cycles.demands is not None and question.kind != "sample":
            question.low = 0  # so that it closes with the root of `assume`
        if question.answer is not None:
            question.place = current_place()
            self.records[question.key] = question
            self.stack.append(question)

    def _recheck(self, question: Question) -> None:
        question.recheck = False
        for machine in question.machines:
            table = self.outcomes(question, machine)
            if in_cycle(table):
                question.recheck = True  # it is still running, and may yet fail
            elif failure := readings.failure_in(table):
                question.failure = question.failure or failure.inside(machine)

    def _across_passes(self, machines: Sequence[Machine]) -> Any:
        """What stands for these machines in a later pass, where each unsolved number that they hold is a new one."""
        return tuple([machine.function.code for machine in machines] if self.cycles.exposed else machines)

    def _by_narrowing(self, key: Key) -> Question:
        """Look only as far as it takes to settle a gate, which is often much less than the horizon allows."""
        horizon, frame, reach = self.horizon, self.frame, _FIRST_REACH
        whole, marks, subject = horizon.reach, frame.marks, self._across_passes(key[1])
        while self.depth + reach < whole and subject not in horizon.entangled:
            horizon.reach = self.depth + reach
            question = self.consult(key)
            horizon.reach = whole
            if question.marks & OPEN or question.cycle:
                horizon.entangled.add(
                    subject
                )  # too late for this pass, but the next gives it the whole horizon
            if question.marks & OPEN or not question.marks & PARTIAL:
                return question
            frame.marks = marks
            reach += max(4, reach // 4)
        return self.consult(key)

    def greatest_prob(self, machines: list[Machine]) -> Value:
        """Beyond a horizon, a glance bounds each machine, and only one that may be the greatest is followed far."""
        horizon, key = self.horizon, self._across_passes(machines)
        whole = horizon.reach
        glancing = horizon.cutting and self.depth + _GLANCE < whole and key not in horizon.entangled
        horizon.reach = self.depth + _GLANCE if glancing else whole
        try:
            found = [self.number("prob", machine) for machine in machines]
        finally:
            horizon.reach = whole
        rough = set(range(len(machines) * glancing))
        while rough and not any(isinstance(p, Unknown) for p in found):
            leader = max(range(len(found)), key=lambda index: current_ball(found[index]).upper())
            if leader not in rough:
                return reduce(greater, found)
            rough.remove(leader)
            found[leader] = self.number("prob", machines[leader])
        if rough:
            horizon.entangled.add(key)
        return reduce(greater, found)

    def number(self, kind: str, machine: Machine) -> Value:
        question = self.ask(kind, (machine,))
        self.fuel -= 2
        if type(question.answer) is Variable:
            self.cycles.exposed = True
            return question.answer
        return marked_if_simplified(question, machine) if self._has_simplified else question.answer

    def ask(self, kind: str, machines: tuple[Machine, ...], threshold: Any = None) -> Question:
        """A question with an answer. Otherwise the path that asked it stops here."""
        key = (kind, machines, threshold)
        question = self._by_narrowing(key) if self.horizon.cutting and kind in GATES else self.consult(key)
        if question.failure:
            raise Ended(question.failure)
        if question.answer is None:
            raise Ended(CUT)
        return question


def marked_if_simplified(question: Question, machine: Machine) -> Value:
    return question.answer if question.machines[0] == machine else inexact(question.answer)
