"""The default backend: a true reflective oracle.

Outside a cycle a question is plain arithmetic on its machine's table. Inside one, the answer is a variable,
which the solver fills in when the cycle closes.
"""

from collections.abc import Sequence
from typing import Any

from oraclelang.errors import LimitError
from oraclelang.inference import readings
from oraclelang.inference.machines import Machine, Number
from oraclelang.inference.outcomes import Table, Weights
from oraclelang.inference.questions import ask, is_open
from oraclelang.inference.records import FREE, Question
from oraclelang.inference.weights import over
from oraclelang.runtime.inexact import Inexact, ends, order
from oraclelang.runtime.unknowns import OUTSIDE, Variable, low_of

_MOST_NESTED = 200


def being_answered(machine: Machine) -> Question:
    question = machine.engine.frame
    assert isinstance(question, Question)
    return question


def refuse_deep_nesting(machine: Machine) -> None:
    """For a backend whose questions nest through C, whose stack cannot grow."""
    if machine.engine.asking > _MOST_NESTED:
        raise LimitError(
            f"this backend follows at most {_MOST_NESTED} questions inside one another",
            "use the exact backend",
        )


class ExactBackend:
    counted = estimates = False

    def review(self, question: Question) -> str | None:
        return None

    def outcomes(self, machine: Machine) -> Table:
        return machine.engine.entry(machine.function, machine.arguments)

    def prob(self, machine: Machine) -> Number:
        question, table = being_answered(machine), self.outcomes(machine)
        question.tables = (table,)
        if question.low != OUTSIDE:
            return Variable("value", question.low, question)
        p, question.bounds = readings.chance_of_one(table, machine)
        if question.bounds:
            question.free = True
            question.marks |= FREE
            if machine.engine.demands is not None:
                question.low = 0
                return Variable("value", 0, question)
        return p

    def query(self, machine: Machine, threshold: Number) -> Weights:
        question, held = being_answered(machine), ask(machine.engine, "prob", (machine,))
        # What matters is which side of the threshold p lies on, so p itself is not part of the explanation.
        question.uses, question.tables, question.bounds = list(held.uses or ()), held.tables, held.bounds
        question.cycle, question.scores = held.cycle, [threshold, held.answer]
        question.free = readings.is_free(question)
        return self._gate(question, 2)

    def argmax(self, machines: Sequence[Machine]) -> Weights:
        question = being_answered(machines[0])
        question.tables = [self.outcomes(machine) for machine in machines]
        closed = [pair for pair in zip(question.tables, machines) if not is_open(pair[0])]
        question.scores = [readings.expectation(table, machine) for table, machine in closed]
        return self._gate(question, len(machines))

    def _gate(self, question: Question, size: int) -> Weights:
        question.low = min(question.low, *map(low_of, question.scores), OUTSIDE)
        if question.low == OUTSIDE:
            best = self.best(question)
            if len(best) == 1 or question.machines[0].engine.demands is None:
                return dict.fromkeys(best, over(1, len(best)))
            question.low = 0
        return {option: Variable("gate", question.low, question) for option in range(size)}

    def best(self, question: Question) -> list[int]:
        """The options that score highest."""
        scores: Sequence[Any] = question.scores
        if Inexact not in map(type, scores):
            top = max(scores)
            return [index for index, score in enumerate(scores) if score == top]
        leader = max(range(len(scores)), key=lambda index: ends(scores[index])[0])
        return [
            index
            for index, score in enumerate(scores)
            if index == leader or order(score, scores[leader]) == 0
        ]
