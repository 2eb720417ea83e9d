"""The runner for code inside a machine: everything that compiled code calls as `rt`.

A function is first tried as plain code, which works for as long as each result that it meets is certain. The
plain primitives below raise `NeedsTable` when one is not. The `every_` primitives serve the tabled form.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from types import SimpleNamespace
from typing import Any

from oraclelang.errors import Fault, Place, Stop, Unsettled
from oraclelang.inference import cycles, loops, readings
from oraclelang.inference.calls import Calls, NeedsTable
from oraclelang.inference.machines import Machine, Oracle, for_options, on_input, without_input
from oraclelang.inference.outcomes import (
    CUT,
    DIVERGED,
    Cut,
    Ended,
    Failure,
    Outcome,
    Rejected,
    Table,
    Weight,
    Weights,
    add_weight,
    outcome_of,
)
from oraclelang.inference.questions import ask, consult, greatest_prob, is_open
from oraclelang.inference.records import OPEN, PARTIAL, ROUGH, Entry
from oraclelang.inference.system import Solver
from oraclelang.inference.weights import over, probability, short_fraction, weighted_options
from oraclelang.limits import Limits
from oraclelang.runtime.dicts import Dict
from oraclelang.runtime.functions import Cell, Code, Function, Span
from oraclelang.runtime.inexact import Inexact, ends
from oraclelang.runtime.lists import LISTS, pack
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.unknowns import Unknown, Variable
from oraclelang.runtime.values import EXACT, describe, elements, number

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


class Engine(Calls):
    asked = True

    def __init__(self, backend: Oracle, solver: Solver, limits: Limits, floating: bool) -> None:
        super().__init__(limits, floating or backend.estimates, backend.counted)
        self.backend: Oracle = backend
        self.solver = solver
        self.room = limits.table
        self.loops: dict[Any, Code] = {}
        self.entangled: set[Any] = set()
        self.spans: dict[Any, tuple[Span, int]] = {}  # good until a name is rebound
        self.culprits: list[Any] = []  # the calls that were running when exact exploration was last abandoned
        self.guards: list[tuple[Unknown, Any]] = []  # unsolved numbers that must lie between 0 and a limit
        self.demands: list[tuple[Unknown, Any]] | None = None  # a list while `assume` holds everything open
        self._runs_directly = not (backend.counted or backend.estimates)
        self._taker = SimpleNamespace(call=lambda *call: call, read=self.read)  # a runner that makes no call
        self.hurried = False  # whether looking beyond the horizon has grown costly
        self.exposed = False  # whether a program has been handed an unsolved number

    def close(self, root: Entry) -> None:
        cycles.close(self, root)

    def outermost_unknown(self, root: Entry) -> int:
        return cycles.outermost_unknown(self, root)

    def unwind(self) -> None:
        super().unwind()
        self.guards.clear()

    # Both forms

    def prob(self, M: Value, x: Value) -> Value:
        return self._number("prob", on_input(self, M, x, "prob"))

    def maxProb(self, M: Value, xs: Value) -> Value:
        p = greatest_prob(self, [on_input(self, M, x, "maxProb") for x in distinct_options(xs, "maxProb")])
        self.exposed = self.exposed or isinstance(p, Unknown)
        return p

    def expect(self, f: Value) -> Value:
        return self._number("expect", without_input(self, f, "expect"))

    def _number(self, kind: str, machine: Machine) -> Value:
        answer = ask(self, kind, (machine,)).answer
        if type(answer) is Variable:
            self.exposed = True
        self.fuel -= 2
        return answer

    def dist(self, f: Value) -> Value:
        return ask(self, "dist", (without_input(self, f, "dist"),)).answer

    def observe(self, bit: int, message: Value) -> None:
        raise Ended(Rejected(message if type(message) is str else None))

    def diverge(self) -> Value:
        raise Ended(DIVERGED)

    def out_of_steps(self) -> Value:
        self.frame.marks |= ROUGH
        return self.diverge()

    def assume(self, M: Value, x: Value, p: Value) -> None:
        raise Fault("assume works only at the top level, outside any machine that is being asked about")

    def print(self, values: tuple[Value, ...], sep: Value, end: Value) -> None:
        """Silent."""

    def plot(self, data: Value, title: Value, xlabel: Value, ylabel: Value) -> None:
        """Silent."""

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

    def attempt(self, f: Value) -> Value:
        stops: Weights = {}
        return _certain(self.every_attempt(f, 1, stops), stops)

    # The tabled form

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
                return ((1, p), (0, 1 - p))
            if p == 0 or p == 1:
                return ((int(p), 1),)
        p = probability(p)
        if isinstance(p, Unknown):
            self._guard(p, 1)
        elif p.provisional:
            return self._lower_bounds({1: ends(p)[0], 0: ends(1 - p)[0]}, weight, stops)
        elif self.floating:
            p = p.middle
        return [(bit, chance) for bit, chance in ((1, p), (0, 1 - p)) if chance]

    def _guard(self, unknown: Unknown, most: Any) -> None:
        self.guards.append((unknown, most))
        self.frame.low = min(self.frame.low, unknown.low)

    def _lower_bounds(self, lower: Weights, weight: Weight, stops: Weights) -> Results:
        """Keep what is sure of each chance, and count the rest as cut off."""
        sure = {option: short_fraction(chance) for option, chance in lower.items()}
        self.frame.marks |= PARTIAL
        if rest := 1 - sum(sure.values()):
            add_weight(stops, CUT, weight * rest)
        return [(option, chance) for option, chance in sure.items() if chance]

    def every_choose(self, options: Value, weight: Weight, stops: Weights) -> Results:
        if type(options) in LISTS and options:
            return self._evenly(options)
        weights: Weights = {}
        provisional = False
        for option, share in weighted_options(options):
            if isinstance(share, Unknown):
                self._guard(share, None)
            elif type(share) is Inexact:
                provisional = provisional or share.provisional
                share = share.middle if self.floating and not share.provisional else share
            add_weight(weights, option, share)
        self.spend(len(weights))
        total = sum(weights.values())
        chances = {option: over(share, total) for option, share in weights.items()}
        if not provisional:
            return chances.items()
        if isinstance(total, Unknown):
            raise Unsettled
        return self._lower_bounds(
            {option: max(ends(p)[0], 0) for option, p in chances.items()}, weight, stops
        )

    def _evenly(self, options: Value) -> Results:
        counts: Counter[Value] = Counter(options)
        if len(counts) > self.room:
            self.overflow()
        self.spend(len(options))
        chances = {count: over(count, len(options)) for count in set(counts.values())}
        return [(option, chances[count]) for option, count in counts.items()]

    def every_query(self, M: Value, x: Value, q: Value, weight: Weight, stops: Weights) -> Results:
        machine = on_input(self, M, x, "query")
        return ask(self, "query", (machine,), number(q, "the threshold")).answer.items()  # type: ignore[no-any-return]

    def every_argmax(self, options: Value, f: Value, weight: Weight, stops: Weights) -> Results:
        choices = distinct_options(options)
        answer = ask(self, "argmax", for_options(self, choices, f)).answer
        return [(choices[index], chance) for index, chance in answer.items()]

    def every_sample(self, f: Value, weight: Weight, stops: Weights) -> Results:
        table = (
            self._forwarded(f) if type(f) is Function and f.code.forwards and self._runs_directly else None
        )
        if table is None:
            table = ask(self, "sample", (without_input(self, f, "sample"),)).answer
            if is_open(table):
                table = cycles.conditioned(self, table)
        if table.stops:
            self.spill(table.stops, weight, stops, None)
        self.spend(1 + len(table.values))
        return table.values.items()

    def _forwarded(self, f: Function) -> Table | None:
        """What sampling `lambda: g(x)` gives, straight from g's table. An error or a cycle takes the long way."""
        self.frame.marks |= f.code.reads
        function, arguments = f.code.plain(self._taker, f, ())
        entry = self.entry(function, arguments)
        if entry.marks & (OPEN | PARTIAL):
            return None
        if entry.stops and entry.given is None:
            if not entry.values or readings.failure_in(entry):
                return None
            entry.given = readings.conditioned(entry, Machine(self, function, arguments))
        return entry.given or entry

    def every_attempt(self, f: Value, weight: Weight, stops: Weights) -> Results:
        question = consult(self, ("sample", (without_input(self, f, "attempt"),), None))
        if question.failure and question.tables and readings.is_ruled_out(question.tables[0]):
            return [((), 1)]
        ended: Weights = {}
        results = {pack([value]): share for value, share in self.every_sample(f, 1, ended)}
        never = ended.pop(DIVERGED, 0)
        if is_open(question.answer) and self.view(question.answer) is not question.answer:
            never = 1 - sum(results.values()) - sum(ended.values())  # an endless recursion is no outcome yet
        self.spill(ended, weight, stops, None)
        return [*results.items(), *[((), never)] * bool(never)]

    def stopped(self, stops: Weights, stop: Stop, weight: Weight) -> None:
        add_weight(stops, outcome_of(stop), weight)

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
        else:
            for value, share in table.values.items():
                old = out.get(value)
                out[value] = weight * share if old is None else old + weight * share
        for outcome, share in table.stops.items():
            add_weight(
                stops, outcome.through(site) if type(outcome) is Failure and site else outcome, weight * share
            )

    def grouped(self, rows: Weights) -> Iterable[tuple[Value, Weights]]:
        groups: dict[Value, Weights] = {}
        for (group, state), weight in rows.items():
            groups.setdefault(group, {})[state] = weight
        return groups.items()

    for_each = loops.for_each
    until_done = loops.until_done

    def overflow(self) -> None:
        raise self.limits.reached("table", "keep less of each path's past, or try --backend sample")
