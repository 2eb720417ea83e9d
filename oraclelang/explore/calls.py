"""Memoised calls, and the discovery of cycles among them.

A call is run once, and its table remembered. Calls in progress stand on a stack, as in Tarjan's algorithm
for strongly connected components. A call that depends on one still running stays on the stack when it
finishes: it is a member of an open cycle, and callers see its outcomes weighted by variables. When the first
member finishes, members run again until none finds a new outcome, and the cycle is closed and solved.

Exploration is either exact, and abandoned if it passes its budget, or cut off at a horizon. See `deepening`.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from math import inf
from typing import Any

from gmpy2 import mpq

from oraclelang.errors import SHED_EVERY, Place, Stop, Unsettled, shed_frames
from oraclelang.explore.cycles import Cycles
from oraclelang.explore.horizon import Abandoned, Restart
from oraclelang.explore.outcomes import (
    CUT,
    Cut,
    Failure,
    Outcome,
    Table,
    Weight,
    Weights,
    add_weight,
    add_weights,
    outcome_of,
)
from oraclelang.explore.pacing import TANK, Paced
from oraclelang.explore.records import (
    ASKS,
    OPEN,
    PARTIAL,
    Averaging,
    Entry,
    Forward,
    Member,
    Record,
    Summarising,
)
from oraclelang.limits import FLOATING_BITS, Limits, count_work
from oraclelang.numbers.reals import shortened
from oraclelang.numbers.unknowns import OUTSIDE, Variable
from oraclelang.runtime.functions import Code, Function
from oraclelang.runtime.lists import Long
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import EXACT, not_callable
lazy from oraclelang.explore.means import Mean

DEEP = 100  # calls, or turns of a loop, past which a program might be endless
MANY_OUTCOMES = 600
_MANY_PASSED_ON = 32  # outcomes, each of which a cycle of tail calls would solve for anew
_MANY_RUNS = 8
_QUESTION_DEPTH = 4  # a question in progress takes as much memory as this many calls
NO_STOPS: dict[Outcome, Any] = {}


class NeedsTable(Exception):
    """A function run as plain code met a result that is not certain."""


def _as_table(variables: Iterable[tuple[Any, Variable]]) -> Table:
    table = Table({}, {})
    for outcome, variable in variables:
        (table.stops if isinstance(outcome, Outcome) else table.values)[outcome] = variable
    return table


class Calls(Paced):
    __slots__ = (
        "_blank",
        "_longest",
        "_reruns",
        "_suspect",
        "asking",
        "averaging",
        "counted",
        "cycles",
        "frame",
        "hoping",
        "horizon",
        "means",
        "memo",
        "records",
        "room",
        "stack",
        "turn",
        "vet",
    )

    def __init__(self, limits: Limits, cycles: Cycles, counted: bool) -> None:
        super().__init__(limits)
        self.cycles = cycles
        self.counted = counted  # whether programs count their steps
        self.memo, self.horizon, self.stack = cycles.memo, cycles.horizon, cycles.stack
        self.records = self.memo.records
        self.room = limits.table
        self.frame = Record()  # the call or question that is running
        self.asking = 0  # questions in progress
        self.averaging: Averaging | None = None  # the innermost of them, if it needs only means
        self.turn = 0  # how many questions the top level has asked
        self.hoping = 0  # calls of `finitely` in progress
        self.means: dict[Code, Mean] = {}  # for the definitions whose means are taken by a shorter way
        self.vet: Callable[[Entry], None] | None = None  # for each run, once a program mentions `factor`
        self._blank = Entry()  # stands in `records` for the next call that is new
        self._reruns: list[tuple[int, Entry]] = []
        self._suspect = 0  # nonzero while members keep finding new outcomes
        self._longest = FLOATING_BITS if cycles.floating else limits.bits

    def refuel(self) -> None:
        used = TANK - self.fuel
        super().refuel()
        if len(self.records) > self.limits.memo:
            raise self.limits.reached("memo")
        self.horizon.charge(used if self.horizon.cutting else 3 * used if self._suspect else 0)

    def looped(self, turns: int) -> None:
        super().looped(turns)
        if self.depth > DEEP and not self.horizon.cutting:
            self.horizon.charge(turns // 4)

    def still_looping(self, looks: int) -> None:
        super().still_looping(looks)
        if not self.horizon.cutting:
            self.horizon.charge(16)
        elif looks > self.horizon.reach - self.depth:
            self.cut_loop()
            raise Unsettled

    def cut_loop(self) -> None:
        self.frame.marks |= PARTIAL
        if isinstance(self.frame, Entry):
            self.horizon.met("a loop keeps reaching new states in", self.frame)

    def outgrown(self, size: float = inf) -> None:
        """There are so many states or outcomes, or perhaps no end of them. A mean may do better by moments."""
        if self.averaging and self._mean(self.averaging).changes_way(size):
            raise Restart

    def _mean(self, averaging: Averaging) -> Mean:
        code = averaging[0].function.code
        return self.means.get(code) or self.means.setdefault(code, Mean())

    def overflow(self) -> None:
        self.outgrown()
        raise self.limits.reached("table", "keep less of each path's past, or try --backend sample")

    def outcome(self, stop: Stop) -> Outcome:
        if type(stop) is Unsettled:
            self.horizon.require_cutting()
            self.frame.marks |= PARTIAL
        return outcome_of(stop)

    def is_stale(self, record: Record) -> bool:
        return not record.marks & OPEN and record.allowance < self.horizon.reach - self.depth

    def use(self, record: Record) -> None:
        frame, marks, record.used = self.frame, record.marks, self.turn
        frame.marks |= marks
        if marks & (ASKS | OPEN):
            if frame.uses is None:
                frame.uses = [record]
            else:
                frame.uses.append(record)
            if marks & OPEN:
                frame.low = min(frame.low, record.low, record.position)

    def entry(self, function: Function, arguments: tuple[Value, ...]) -> Entry:
        """A call's record. It is run now if it has none."""
        try:
            code = function.code
        except AttributeError:
            raise not_callable(function) from None
        key = (code, function.env, arguments)
        entry: Entry = self.records.setdefault(key, self._blank)  # a key is slow to hash, so do it once
        if entry is self._blank or (entry.marks & PARTIAL and self.is_stale(entry)):
            entry = self._evaluate(function, arguments, key, entry)
        frame, marks, entry.used = self.frame, entry.marks, self.turn
        frame.marks |= marks
        if marks & OPEN:
            self.use(entry)
        elif marks & ASKS:
            if frame.uses is None:
                frame.uses = [entry]
            else:
                frame.uses.append(entry)
        return entry

    def table(self, function: Function, arguments: tuple[Value, ...], tail: bool = False) -> Table:
        """A call's outcomes, as its caller should see them."""
        entry = self.entry(function, arguments)
        table = self._from_open(entry, tail) if entry.marks & OPEN else entry
        self.fuel -= 1 + len(table.values)
        if self.fuel < 0:
            self.refuel()
        return table

    def _evaluate(self, function: Function, arguments: tuple[Value, ...], key: Any, found: Entry) -> Entry:
        code, stack, entry, self._blank = function.code, self.stack, self._blank, Entry()
        entry.key, entry.function, entry.marks = key, function, code.reads | OPEN
        entry.position, entry.allowance = len(stack), self.horizon.reach - self.depth
        if found is not entry:
            self.records[key] = entry
        stack.append(entry)
        if len(arguments) != code.arity or entry.allowance <= 0 or self.depth > DEEP or self.horizon.endless:
            if (instead := self._without_running(entry)) is not None:
                return instead
        try:
            self._run(entry)
        except BaseException as error:
            if not (entry.position + 1) % SHED_EVERY:
                shed_frames(error)
            raise
        if entry.low == OUTSIDE:
            stack.pop()
            entry.marks &= ~OPEN
            if entry.marks & (PARTIAL | self.memo.volatile):
                self.memo.finished(entry, entry.marks & PARTIAL)
            return entry
        self._publish(entry)
        if entry.low >= entry.position and self._saturate(entry):
            self.cycles.close(entry)
            if self.records.get(key) is not entry:
                return self.entry(function, arguments)
        return entry

    def _without_running(self, entry: Entry) -> Entry | None:
        """What stands for a call that has defaults still to fill, or that is beyond the horizon."""
        code, env, arguments = entry.key
        if len(arguments) != code.arity and not self.counted:
            self.memo.forget(self.stack.pop())
            if (bound := code.bind(env, arguments, ())) is not arguments:
                return self.entry(entry.function, bound)
            self.records[entry.key] = entry
            self.stack.append(entry)
        if not self._too_far(entry):
            return None
        self.memo.forget(self.stack.pop())
        if isinstance(code, Summarising):
            raise code.cut_short()
        if not self.horizon.growing:
            named = [x for x in self.stack if type(x) is Entry and x.function.code.signature.name != "lambda"]
            counts = Counter(x.function.code for x in named)
            self.horizon.met(
                "its calls go ever deeper, as in",
                max(reversed(named), key=lambda x: counts[x.function.code], default=entry),
            )
        entry.values, entry.stops, entry.marks = {}, {Cut(code): 1}, PARTIAL
        return entry

    def _too_far(self, entry: Entry) -> bool:
        if self.depth + _QUESTION_DEPTH * self.asking >= self.limits.depth:
            raise self.limits.reached("depth", "look for a recursion that has no way to stop")
        count_work(64)  # fuel is looked at only when a call returns
        if self.averaging and self.averaging[1] - entry.allowance > DEEP:
            self.outgrown()
        if self.horizon.cutting:
            return entry.allowance <= 0
        if entry.allowance <= 0 or entry.key in self.horizon.endless:
            raise Abandoned
        if self.depth > DEEP:
            steps = 4 + sum([len(x) // 64 for x in entry.key[2] if type(x) is Long])
            self.horizon.charge_call(steps, self.depth)
        return False

    def _run(self, entry: Entry) -> None:
        function, caller = entry.function, self.frame
        code, arguments = function.code, entry.key[2]
        self.frame = entry
        self.depth += 1
        self.fuel -= 2
        entry.stops = NO_STOPS
        if not (tabled := code.chancy):
            try:
                entry.values = {code.plain(self, function, arguments): 1}
            except NeedsTable:
                tabled = code.chancy = True
                self.fuel -= 2
            except Stop as stop:
                entry.values, entry.stops = {}, {self.outcome(stop): 1}
        if tabled:
            values, stops = code.table(self, function, arguments)
            entry.values, entry.stops = values, stops or NO_STOPS
            if len(values) > MANY_OUTCOMES:
                self.outgrown(len(values))
            for weight in values.values():  # the first is a fair guide to the lengths of the rest
                if type(weight) is mpq and weight.denominator.bit_length() > self._longest:
                    for weights in (values, stops):
                        weights.update({outcome: shortened(x) for outcome, x in weights.items()})
                break
        if entry.stops and self.horizon.cutting and CUT in entry.stops:
            entry.marks |= PARTIAL
            add_weight(entry.stops, Cut(code), entry.stops.pop(CUT))
        self.depth -= 1
        self.frame = caller
        if self.vet:
            self.vet(entry)

    def member(self, entry: Entry) -> Member:
        if entry.member is None:
            entry.member = Member()
        return entry.member

    def _from_open(self, entry: Entry, tail: bool) -> Table:
        caller, member = self.frame, entry.member or self.member(entry)
        if not tail or (member.variables and not member.may_grow):
            return self.view(entry)
        assert isinstance(caller, Entry)
        (caller.member or self.member(caller)).may_grow = True
        member.forward = member.forward or Table({}, {Forward(entry): 1})
        return member.forward

    def view(self, entry: Entry) -> Table:
        """An open call's outcomes so far. Whoever reads them will run again if there turn out to be more."""
        member, caller = entry.member or self.member(entry), self.frame
        if member.variables and not member.may_grow:
            return entry
        assert isinstance(caller, Entry)
        reader = self.member(caller)
        reader.may_grow, member.readers[caller], reader.viewed[entry] = True, None, None
        if reader.skimming:
            return _as_table(
                islice(reversed(member.variables.items()), len(member.variables) - reader.seen.get(entry, 0))
            )
        if member.view is None:
            member.view = _as_table(member.variables.items())
        return member.view

    def spill(
        self, source: dict[Outcome, Weight], weight: Weight, stops: Weights, site: Place | None
    ) -> None:
        """A callee's stops, when the caller would have gone on."""
        for outcome, share in source.items():
            if type(outcome) is Failure and site:
                outcome = outcome.through(site)
            add_weight(stops, CUT if type(outcome) is Cut else outcome, weight * share)

    def pour(self, table: Table, weight: Weight, out: Weights, stops: Weights, site: Place | None) -> None:
        """A callee's whole table, when the caller returns its result."""
        if type(weight) is int and weight == 1 and not out:
            out.update(table.values)
        elif table.values:
            add_weights(out, weight, table.values)
        for outcome, share in table.stops.items():
            if type(outcome) is Failure and site:
                outcome = outcome.through(site)
            part, old = weight if type(outcome) is Forward else weight * share, stops.get(outcome)
            stops[outcome] = part if old is None else old + part

    def _publish(self, entry: Entry) -> None:
        """Give each of an open call's outcomes a variable, and pass the news on."""
        news, learnt = [(entry, outcome) for outcome in entry.values], set(entry.values)
        for outcome in entry.stops:
            if type(outcome) is Forward:
                callee = self.member(outcome.identity)
                callee.forwarders[entry] = None
                if not callee.variables.keys() <= learnt:
                    news += [(entry, known) for known in callee.variables]
                    learnt.update(callee.variables)
            else:
                news.append((entry, outcome))
        member = self.member(entry)
        member.averaging = member.averaging or self.averaging
        for learner, outcome in news:
            member = learner.member or self.member(learner)
            if outcome in member.variables:
                continue
            if self.horizon.cutting and len(member.variables) > learner.allowance and member.may_grow:
                if not isinstance(outcome, Outcome):
                    learner.marks |= PARTIAL
                    self.horizon.met("there are ever more results of", learner)
                    news.append((learner, Cut(learner.function.code)))
                    continue
            if member.may_grow:
                member.variables[outcome] = Variable("weight", learner.position)
            else:
                member.variables[outcome] = (
                    learner.stops if isinstance(outcome, Outcome) else learner.values
                )[outcome]
            if len(member.variables) > _MANY_PASSED_ON + len(learner.values) and type(outcome) in EXACT:
                if member.averaging and self._mean(member.averaging).turns_coarse():
                    raise Restart
            member.view = None
            news += [(forwarder, outcome) for forwarder in member.forwarders]
            for reader in member.readers:
                if not self.member(reader).waiting:
                    self.member(reader).waiting = True
                    heapq.heappush(self._reruns, (-reader.position, reader))
            member.readers = {}
        self.spend(len(news))

    def _saturate(self, root: Entry) -> bool:
        """Run members until none finds a new outcome. False if that shows the cycle to be part of a larger one."""
        reach, averaging = self.horizon.reach, self.averaging
        while self._reruns and -self._reruns[0][0] >= root.position:
            _, entry = heapq.heappop(self._reruns)
            member = self.member(entry)
            member.waiting = False
            member.runs += 1
            suspect = member.runs > _MANY_RUNS
            self.averaging = member.averaging
            if suspect:
                self.outgrown()
            self._suspect += suspect
            self.horizon.reach = self.depth + entry.allowance
            self._run_member(entry, skimming=suspect and self.horizon.cutting)
            self.horizon.reach, self.averaging = reach, averaging
            self._suspect -= suspect
            root.low = min(root.low, entry.low)
            if root.low < root.position:
                return False
        root.low = min(root.low, self.cycles.outermost_unknown(root))
        return root.low >= root.position

    def _run_member(self, entry: Entry, skimming: bool) -> None:
        """A long chain of outcomes is found by reading only the latest. The last run reads them all."""
        member = self.member(entry)
        seen = {callee: len(self.member(callee).variables) for callee in member.viewed} if skimming else {}
        entry.uses, member.skimming = None, skimming
        self._run(entry)
        self._publish(entry)
        member.seen, member.skimming = seen, False
        if skimming and not member.waiting:
            self._run_member(entry, skimming=False)

    def unwind(self) -> None:
        """Forget the calls that were in progress when a pass was given up."""
        for record in self.stack:
            self.memo.forget(record)
        self.stack.clear()
        self.averaging = None
        self.cycles.guards.clear()
        self.cycles.exposed = False
        self._reruns.clear()
        self.depth = self.asking = self._suspect = 0
