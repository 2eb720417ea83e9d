"""The runner for code inside a machine: everything that compiled code calls as `rt`.

A function is first tried as plain code, which works for as long as each result that it meets is certain. The
plain primitives below raise `NeedsTable` when one is not. The `every_` primitives serve the tabled form.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from oraclelang.errors import Fault, LimitError, Place, Stop, Unsettled
from oraclelang.explore import loops, readings
from oraclelang.explore.beliefs import Perceiving
from oraclelang.explore.calls import NeedsTable
from oraclelang.explore.machines import Machine, for_options, on_input, without_input
from oraclelang.explore.outcomes import (
    CUT,
    DIVERGED,
    GAINED,
    Cut,
    Ended,
    Rejected,
    Table,
    Weight,
    Weights,
    add_weight,
)
from oraclelang.explore.questions import Oracle, Questions, in_cycle, is_negligible
from oraclelang.explore.records import OPEN, PARTIAL, ROUGH, Entry, Question, threshold_key
from oraclelang.explore.weights import at_least, over, probability, sign_of_score, weighted_options
from oraclelang.limits import Limits
from oraclelang.numbers.compare import compare
from oraclelang.numbers.reals import current_ball, is_open
from oraclelang.numbers.unknowns import Unknown, Variable
from oraclelang.runtime.arithmetic import exp
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.functions import APPLIED, Cell, Function
from oraclelang.runtime.lists import LISTS, pack
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.printing import text
from oraclelang.runtime.values import EXACT, describe, elements, integer, number
lazy from oraclelang.explore.factors import Vetting

_SHALLOW, _NARROW_BITS = 4, 16
_FEW = 8
Results = Collection[tuple[Value, Weight]]


def distinct_options(options: Value, asker: str = "argmax") -> list[Value]:
    if type(options) not in (*LISTS, Dict, str):
        raise Fault(f"{asker} needs a list of options, not {describe(options)}")
    if not len(options):
        raise Fault(f"{asker} has no options to choose from")
    return list(dict.fromkeys(elements(options)))


def _certain(results: Results, stops: Weights) -> Value:
    for value, weight in results:
        if weight == 1 and not stops and len(results) == 1:
            return value
        break
    raise NeedsTable


class Engine(Questions):
    __slots__ = (
        "_counted_at",
        "_evened",
        "_perceiving",
        "_runs_directly",
        "_taker",
        "beliefs",
        "for_each",
        "until_done",
    )

    asked = True

    def __init__(self, backend: Oracle, limits: Limits, floating: bool) -> None:
        super().__init__(backend, limits, floating)
        self._runs_directly = not (backend.counted or backend.estimates)
        self._taker = SimpleNamespace(call=lambda *call: call, read=self.read)  # a runner that makes no call
        self.beliefs = Perceiving()
        self._counted_at = 0  # the height of the stack when `limitNesting` last went through it
        self._perceiving = Function(self.beliefs)
        repeating = loops.Loops(self)
        self.for_each, self.until_done = repeating.for_each, repeating.until_done
        self._evened: tuple[Value, Results] = None, ()

    def allow_factors(self) -> None:
        """Called before any code that mentions `factor` runs."""
        if not self.vet:
            vetting = Vetting(self.horizon, self.until_done)
            self.vet, self.until_done = vetting.vet, vetting.until_done

    # Both forms

    def prob(self, M: Value, x: Value) -> Value:
        return self.number("prob", on_input(M, x, "prob"))

    def maxProb(self, M: Value, xs: Value) -> Value:
        return self.greatest_prob([on_input(M, x, "maxProb") for x in distinct_options(xs, "maxProb")])

    def expect(self, f: Value) -> Value:
        """A few exact outcomes are quicker to average again than their question is to file."""
        machine = without_input(f, "expect")
        if self._runs_directly and not (self.horizon.cutting or self.means):
            averaging, self.averaging = self.averaging, (machine, self.horizon.reach - self.depth)
            self.asking += 1
            try:
                entry = (f.code.forwards and self._call_behind(f)) or self.entry(machine[0], machine[1])
            finally:
                self.averaging = averaging
                self.asking -= 1
            if not (entry.marks & (OPEN | PARTIAL) or entry.stops) and len(entry.values) <= _FEW:
                if EXACT.issuperset(map(type, [*entry.values, *entry.values.values()])):
                    self.spend(5)
                    return readings.expectation(entry, machine, self.horizon, entry)
        return self.number("expect", machine)

    def dist(self, f: Value) -> Value:
        machine = without_input(f, "dist")
        question = self.consult(("dist", (machine,), None))
        if question.answer is not None and not question.failure:
            return question.answer
        cut = readings.cut_weight(question.tables[0].stops) if question.tables and not question.failure else 0
        if cut and is_negligible(cut**2 if not self.horizon.patient else cut):
            raise Fault(
                f"{machine} has no end of runs, so inside a machine no dict can be known to hold all its outcomes",
                "draw from it with sample(f), or ask about an event with prob",
            )
        raise Ended(question.failure or CUT)

    def observe(self, bit: int, message: Value) -> None:
        raise Ended(Rejected(message if type(message) is str else None))

    def diverge(self) -> Value:
        raise Ended(DIVERGED)

    def out_of_steps(self) -> Value:
        self.frame.marks |= ROUGH
        return self.diverge()

    def assume(self, M: Value, x: Value, p: Value) -> None:
        raise Fault("assume works only at the top level, outside any machine that is being asked about")

    def limitNesting(self, most: Value, hint: Value) -> None:
        stack, frame = self.stack, self.frame
        if len(stack) > 2 * self._counted_at and isinstance(frame, Entry):
            calls = sum(
                type(other) is Entry and other.function.code is frame.function.code for other in stack
            )
            if calls > integer(most, "the limit on nesting"):
                raise LimitError(
                    f"more than {most:,} calls of one function are waiting for each other", text(hint)
                )
            self._counted_at = len(stack)
        self._counted_at = min(self._counted_at, len(stack))

    def print(self, values: tuple[Value, ...], sep: Value, end: Value) -> None:
        """Silent."""

    def plot(self, data: Value, title: Value, xlabel: Value, ylabel: Value) -> None:
        """Silent."""

    def report(self, name: Value, value: Value) -> None:
        """Silent."""

    def load(self, path: Value) -> Value:
        raise Fault(
            "load works only outside any machine that is being asked about",
            "write data = load(path) at the top level, and use that name here",
        )

    def read(self, cell: Cell) -> Value:
        self.frame.marks |= cell.bit
        return cell.value

    # The plain form

    def call(self, function: Function, arguments: tuple[Value, ...]) -> Value:
        if type(function) is Function and (code := function.code).leaf and len(arguments) == code.arity:
            self.frame.marks |= code.reads
            return code.plain(self, function, arguments)
        table = self.table(function, arguments)
        if len(table.values) == 1 and not table.stops:
            for value, weight in table.values.items():
                if weight == 1:
                    return value
        if (
            not table.values
            and list(table.stops.values()) == [1]
            and type(stop := next(iter(table.stops))) is not Cut
        ):
            raise Ended(stop)
        raise NeedsTable

    # These pass their arguments one by one: a call with * goes through C, whose stack cannot grow.

    def flip(self, p: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_flip(p, 1, stops), stops)

    def factor(self, score: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_factor(score, 1, stops), stops)

    def choose(self, options: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_choose(options, 1, stops), stops)

    def query(self, M: Value, x: Value, q: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_query(M, x, q, 1, stops), stops)

    def argmax(self, options: Value, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_argmax(options, f, 1, stops), stops)

    def sample(self, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_sample(f, 1, stops), stops)

    def perceive(self, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_perceive(f, 1, stops), stops)

    def finitely(self, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_finitely(f, 1, stops), stops)

    def attempt(self, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_attempt(f, 1, stops), stops)

    # The tabled form

    @property
    def shares_endings(self) -> bool:
        """See `compiler/outlining`. A horizon counts only the program's own calls."""
        return not self.horizon.cutting

    def ending(self, function: Function, arguments: tuple[Value, ...]) -> Table:
        """A tail call that the program did not write, and so makes it no deeper."""
        self.depth -= 1
        try:
            return self.table(function, arguments, True)
        finally:
            self.depth += 1

    def every_call(
        self, function: Function, arguments: tuple[Value, ...], weight: Weight, stops: Weights, site: Place
    ) -> Results:
        if type(function) is Function and (code := function.code).leaf and len(arguments) == code.arity:
            if not self.counted:
                self.frame.marks |= code.reads
                self.fuel -= 1
                return ((code.plain(self, function, arguments), 1),)
        table = self.table(function, arguments)
        if table.stops:
            self.spill(table.stops, weight, stops, site)
        return table.values.items()

    def every_flip(self, p: Value, weight: Weight, stops: Weights) -> Results:
        self.fuel -= 1
        if type(p) in EXACT:
            if 0 < p < 1:
                if self.horizon.cutting:
                    self.horizon.scale.note_chance(p)
                return ((1, p), (0, 1 - p))
            if p == 0 or p == 1:
                return ((int(p), 1),)
        p = probability(p)
        if isinstance(p, Unknown):
            self._guard(p, 1)
        elif is_open(p):
            return self._surely({1: p, 0: 1 - p}, weight, stops)
        elif compare(p, 0) == 0 or compare(p, 1) == 0:
            return ((1, p),) if compare(p, 0) else ((0, 1 - p),)
        elif self.horizon.cutting:
            self.horizon.scale.note_chance(p)
        return ((1, p), (0, 1 - p))

    def every_factor(self, score: Value, weight: Weight, stops: Weights) -> Results:
        if not (sign := sign_of_score(score)):
            return ((None, 1),)
        cut: Weights = {}
        tossed = dict(self.every_flip(exp(-sign * score), 1, cut))
        if cut:
            raise Unsettled
        kept = tossed[1] if sign < 0 else exp(score)
        add_weight(stops, Rejected() if sign < 0 else GAINED, weight * (1 - kept))
        return ((None, kept),)

    def _guard(self, unknown: Unknown, most: Any) -> None:
        self.cycles.guards.append((unknown, most))
        self.frame.low = min(self.frame.low, unknown.low)

    def _surely(self, chances: Weights, weight: Weight, stops: Weights) -> Results:
        """Open chances serve as weights if they are narrow, and not so deep that their widths would compound.

        Otherwise what is sure of each is kept, and the rest counts as cut off.
        """
        balls = [current_ball(chance) for chance in chances.values() if is_open(chance)]
        is_shallow = not self.horizon.cutting or self.asking <= _SHALLOW
        if not balls or (is_shallow and all(x > 0 and x.rel_accuracy_bits() > _NARROW_BITS for x in balls)):
            return chances.items()
        self.horizon.require_cutting()
        self.frame.marks |= PARTIAL
        sure = {option: at_least(chance) for option, chance in chances.items()}
        if rest := 1 - sum(sure.values()):
            add_weight(stops, CUT, weight * rest)
        return [(option, chance) for option, chance in sure.items() if chance]

    def every_choose(self, options: Value, weight: Weight, stops: Weights) -> Results:
        if type(options) in LISTS and options:
            return self._evenly(options)
        shares: Weights = {}
        for option, share in weighted_options(options):
            if isinstance(share, Unknown):
                self._guard(share, None)
            elif self.horizon.cutting and not is_open(share):
                self.horizon.scale.note_chance(share)
            add_weight(shares, option, share)
        self.spend(len(shares))
        total = sum(shares.values())
        if isinstance(total, Unknown) and any(map(is_open, shares.values())):
            raise Unsettled
        chances = {option: over(share, total) for option, share in shares.items()}
        return self._surely(chances, weight, stops) if is_open(total) else chances.items()

    def _evenly(self, options: Value) -> Results:
        if options is self._evened[0]:  # a loop of draws from one list
            self.spend(len(options))
            return self._evened[1]
        counts: Counter[Value] = Counter(options)
        if len(counts) > self.room:
            self.overflow()
        self.spend(len(options))
        chances = {count: over(count, len(options)) for count in set(counts.values())}
        self._evened = options, [(option, chances[count]) for option, count in counts.items()]
        return self._evened[1]

    def every_query(self, M: Value, x: Value, q: Value, weight: Weight, stops: Weights) -> Results:
        question = self.ask("query", (on_input(M, x, "query"),), threshold_key(number(q, "the threshold")))
        return (
            self._surely(question.answer, weight, stops)
            if question.marks & PARTIAL
            else question.answer.items()
        )

    def every_argmax(self, options: Value, f: Value, weight: Weight, stops: Weights) -> Results:
        choices = distinct_options(options)
        question = self.ask("argmax", for_options(choices, f))
        chances = (
            self._surely(question.answer, weight, stops)
            if question.marks & PARTIAL
            else question.answer.items()
        )
        return [(choices[index], chance) for index, chance in chances]

    def every_sample(self, f: Value, weight: Weight, stops: Weights) -> Results:
        table = self._directly(self._call_behind(f)) if self._runs_directly else None
        if table is None:
            table = self.ask("sample", (without_input(f, "sample"),)).answer
            if in_cycle(table):
                table = self.conditioned(table)
        if table.stops:
            self.spill(table.stops, weight, stops, None)
        self.spend(1 + len(table.values))
        return table.values.items()

    def conditioned(self, entry: Entry) -> Table:
        """What `sample` gives for a call in an open cycle."""
        view, member = self.view(entry), self.member(entry)
        stops = {outcome: weight for outcome, weight in view.stops.items() if type(outcome) is not Rejected}
        if len(stops) == len(view.stops):
            return view
        assert isinstance(self.frame, Entry)
        reader = self.member(self.frame)
        reader.may_grow, reader.viewed[entry] = True, None
        total = member.accepted = member.accepted or Variable("weight", entry.position)
        return Table(
            *[{key: weight / total for key, weight in part.items()} for part in (view.values, stops)]
        )

    def _call_behind(self, f: Value) -> Entry | None:
        """The call of g, when f is g with its arguments, or `lambda: g(x)`."""
        if type(f) is not Function:
            return None
        if f.code is APPLIED:
            function, arguments = without_input(f, "sample")
            return self.entry(function, arguments)
        return (
            self._forwarded(f, ())
            if f.code.forwards and not (f.code.arity or f.code.signature.gathers)
            else None
        )

    def _forwarded(self, function: Function, arguments: tuple[Value, ...]) -> Entry:
        """The one call that this function makes."""
        self.frame.marks |= function.code.reads
        callee, given = function.code.plain(self._taker, function, arguments)
        return self.entry(callee, given)

    def outcomes(self, question: Question, machine: Machine) -> Table:
        """An option that only makes one call needs no record of its own, unless an error must pass through it."""
        function, arguments = machine
        if function.code.forwards and self._runs_directly and not (self.horizon.cutting or self.means):
            with suppress(Stop):
                entry = self._forwarded(function, arguments)
                if entry.marks & OPEN or not entry.stops:
                    return entry
        return super().outcomes(question, machine)

    def _directly(self, entry: Entry | None) -> Table | None:
        """What sampling gives, straight from that call's table. An error or a cycle takes the long way."""
        if entry is None or entry.marks & (OPEN | PARTIAL):
            return None
        if entry.stops and entry.given is None:
            if not entry.values or readings.failure_in(entry):
                return None
            entry.given = readings.conditioned(entry, Machine(entry.function, entry.key[2]))
        return entry.given or entry

    def every_finitely(self, f: Value, weight: Weight, stops: Weights) -> Results:
        if self.horizon.cutting or not self._runs_directly:
            self.frame.marks |= PARTIAL * self.horizon.cutting
            return [((), 1)]
        self.hoping += 1
        try:
            return [(pack([value]), share) for value, share in self.every_sample(f, weight, stops)]
        finally:
            self.hoping -= 1

    def every_perceive(self, f: Value, weight: Weight, stops: Weights) -> Results:
        if type(f) is not Function or f.code is not APPLIED:
            raise Fault("perceive needs a belief and a step", "it is called as perceive(belief, step, ...)")
        table = self.table(self._perceiving, f.env)
        if table.stops:
            self.spill(table.stops, weight, stops, None)
        return table.values.items()

    def halting(self, machine: Machine, weight: Weight, stops: Weights) -> tuple[Results, Weight]:
        """The results of a sample, and its chance of never halting."""
        if self._runs_directly and (table := self._directly(self.entry(machine[0], machine[1]))):
            self.fuel -= 1
            return table.values.items(), table.stops.get(DIVERGED, 0) if table.stops else 0
        question, ended = self.ask("sample", (machine,)), dict[Any, Any]()
        results, never = (
            dict(self.every_sample(Function(APPLIED, tuple(machine)), 1, ended)),
            ended.pop(DIVERGED, 0),
        )
        if in_cycle(question.answer) and self.view(question.answer) is not question.answer:
            never = 1 - sum(results.values()) - sum(ended.values())  # an endless recursion is no outcome yet
        self.spill(ended, weight, stops, None)
        return results.items(), never

    def every_attempt(self, f: Value, weight: Weight, stops: Weights) -> Results:
        machine = without_input(f, "attempt")
        table = self._directly(self.entry(machine[0], machine[1])) if self._runs_directly else None
        if table is None:
            question = self.consult(("sample", (machine,), None))
            if question.failure and question.tables and readings.is_ruled_out(question.tables[0]):
                return [((), 1)]
        results, never = (
            (table.values.items(), 0) if table and not table.stops else self.halting(machine, weight, stops)
        )
        return [(pack([value]), share) for value, share in results] + [((), never)] * bool(never)

    def stopped(self, stops: Weights, stop: Stop, weight: Weight) -> None:
        add_weight(stops, self.outcome(stop), weight)

    def grouped(self, rows: Weights) -> Iterable[tuple[Value, Weights]]:
        groups: dict[Value, Weights] = {}
        for (group, state), weight in rows.items():
            groups.setdefault(group, {})[state] = weight
        return groups.items()
