"""The runner for top-level code, which follows one path and really tosses its coins."""

from collections.abc import Callable
from functools import partialmethod, reduce
from random import Random
from typing import Any

from oraclelang.errors import Fault
from oraclelang.explore.deepening import Deepening
from oraclelang.explore.engine import Engine, distinct_options
from oraclelang.explore.machines import Machine, for_options, on_input, without_input
from oraclelang.explore.onepath import OnePath, lottery
from oraclelang.explore.outcomes import DIVERGED, Cut, Table
from oraclelang.explore.questions import marked_if_simplified
from oraclelang.explore.readings import with_stops
from oraclelang.explore.records import Question, threshold_key
from oraclelang.process import collect_young
from oraclelang.runtime.arithmetic import greater
from oraclelang.runtime.comparing import compare
from oraclelang.runtime.functions import UNBOUND, Cell
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.printing import brief, text
from oraclelang.runtime.values import EXACT, describe, number
lazy from oraclelang.explore import assuming
lazy from oraclelang.explore.past import Past


class Direct(OnePath):
    __slots__ = (
        "assumptions",
        "deepening",
        "engine",
        "heard",
        "loaded",
        "plotted",
        "reported",
        "settled",
        "write",
    )

    asked = False

    def __init__(
        self,
        engine: Engine,
        random: Random,
        write: Callable[[str], object],
        heard: Callable[[Question], object],
    ) -> None:
        super().__init__(engine.limits, random)
        self.engine = engine
        self.deepening = Deepening(engine)
        self.write = write
        self.heard = heard  # told of each question that the top level asks
        self.plotted: Callable[[Value, Value, Value, Value], object] = lambda *arguments: None
        self.loaded: Callable[[Value], Value] = lambda path: None
        self.reported: Callable[[Value, Value], object] = lambda name, value: None
        self.assumptions: list[assuming.Assumption] = []  # those made since the last question
        self.settled = 0  # how many records there were before them

    def read(self, cell: Cell) -> Value:
        return cell.value

    def use_engine(self, engine: Engine) -> None:
        self._leave_behind(engine)
        self.results.clear()
        self.assumptions.clear()

    def _leave_behind(self, engine: Engine) -> None:
        """Open numbers that the program holds stay those of the program that they came from."""
        if self.deepening.bounds.reals:
            counted = self.engine.counted
            Past(self.deepening, lambda: self.engine.counted == counted)
        self.engine, self.deepening = engine, Deepening(engine)

    def rebind(self, cell: Cell, value: Value) -> None:
        if cell.value is not value and (type(value) not in EXACT or cell.value != value):
            self.results.clear()
            if cell.value is not UNBOUND and (self.deepening.handed or self.deepening.bounds.reals):
                self._leave_behind(self.engine)
            size = len(self.engine.records)
            self.engine.memo.forget_users_of(cell.bit, cell.value is not UNBOUND)
            if len(self.engine.records) < size:
                self.assumptions.clear()

    def print(self, values: tuple[Value, ...], sep: Value, end: Value) -> None:
        for spacing in (sep, end):
            if type(spacing) is not str:
                raise Fault(f"sep and end must be strings, not {describe(spacing)}")
        self.effects += 1
        self.write(sep.join([text(value) for value in values]) + end)

    def plot(self, data: Value, title: Value, xlabel: Value, ylabel: Value) -> None:
        self.effects += 1
        self.plotted(data, title, xlabel, ylabel)

    def load(self, path: Value) -> Value:
        self.effects += 1  # the file may have changed by the next call
        return self.loaded(path)

    def report(self, name: Value, value: Value) -> None:
        if type(name) is not str or not name.strip():
            raise Fault(f"report needs a name, not {describe(name)}", 'write report("name", value)')
        self.effects += 1
        line = f"{name}: {text(value)}\n"  # first, so that no result is kept whose digits cannot be had
        self.reported(name, value)
        self.write(line)

    def observe(self, bit: int, message: Value) -> None:
        raise Fault(
            "observe works only inside a machine that is being asked about",
            "run the function with sample(f), or ask about it with dist, prob or expect",
        )

    def attempt(self, f: Value, name: str = "attempt") -> Value:
        raise Fault(
            f"{name} works only inside a machine that is being asked about",
            f"write sample(lambda: {name}(f)), or dist(lambda: {name}(f))",
        )

    perceive, finitely = partialmethod(attempt, name="perceive"), partialmethod(attempt, name="finitely")

    def diverge(self) -> Value:
        raise Fault("this run would never halt", "to ask how likely that is, use dist")

    def assume(self, M: Value, x: Value, p: Value) -> None:
        if compare(number(p, "the probability given to assume"), 0) < 0 or compare(p, 1) > 0:
            raise Fault(f"assume needs a probability between 0 and 1, not {brief(p)}")
        self.effects += 1
        earlier = self.assumptions
        if not earlier:
            self.settled = len(self.engine.records)
        latest = assuming.Assumption(on_input(M, x, "assume"), p)
        try:
            assuming.assume(self.engine, [*earlier, latest], self.settled)
        finally:
            self.engine.pledges.bounds = self.deepening.bounds
        self.assumptions = [*earlier, latest]

    def ask(self, kind: str, machines: tuple[Machine, ...], threshold: Any = None) -> Question:
        self.assumptions.clear()
        if len(self.engine.records) > self.engine.memo.roomy and self.engine.backend.repeats:
            self.engine.memo.forget_stale_half()
            self.engine.beliefs.listed.clear()
            collect_young()
        size = len(self.engine.records)
        self.engine.turn += 1
        question = self.deepening.answer((kind, machines, threshold))
        self.engine.memo.make_room_for(len(self.engine.records) - size)
        if not question.reviewed:
            question.remark, question.reviewed = self.engine.backend.review(self.engine, question), True
        self.heard(question)
        return question

    def drawn(self, question: Question) -> Value:
        if question.prepared is None:
            answer = question.answer
            weights = with_stops(answer) if isinstance(answer, Table) else answer
            question.prepared = lottery({x: weight for x, weight in weights.items() if type(x) is not Cut})
        result = self.draw(question.prepared)
        return self.diverge() if result is DIVERGED else result

    def prob(self, M: Value, x: Value) -> Value:
        machine = on_input(M, x, "prob")
        return marked_if_simplified(self.ask("prob", (machine,)), machine)

    def maxProb(self, M: Value, xs: Value) -> Value:
        return reduce(greater, [self.prob(M, x) for x in distinct_options(xs, "maxProb")])

    def expect(self, f: Value) -> Value:
        return self.ask("expect", (without_input(f, "expect"),)).answer

    def dist(self, f: Value) -> Value:
        return self.ask("dist", (without_input(f, "dist"),)).answer

    def examine(self, M: Value, x: Value) -> None:
        """Work out a machine's table, for the sake of the questions behind it."""
        self.ask("sample", (on_input(M, x, "explain"),))

    def query(self, M: Value, x: Value, q: Value) -> Value:
        return self.drawn(
            self.ask("query", (on_input(M, x, "query"),), threshold_key(number(q, "the threshold")))
        )

    def argmax(self, options: Value, f: Value) -> Value:
        choices = distinct_options(options)
        return choices[self.drawn(self.ask("argmax", for_options(choices, f)))]

    def sample(self, f: Value) -> Value:
        return self.drawn(self.ask("sample", (without_input(f, "sample"),)))
