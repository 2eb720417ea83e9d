"""The default backend: a true reflective oracle.

Outside a cycle a question is plain arithmetic on its machine's table. Inside one, the answer is a variable,
which the solver fills in when the cycle closes.
"""

from math import inf
from typing import Any

from oraclelang.errors import LimitError, Unsettled
from oraclelang.explore import readings
from oraclelang.explore.machines import Machine
from oraclelang.explore.outcomes import Table, Weights
from oraclelang.explore.questions import Questions, in_cycle
from oraclelang.explore.records import FREE, Question, threshold_key
from oraclelang.explore.weights import over
from oraclelang.numbers.compare import compare
from oraclelang.numbers.reals import Real, current_ball, is_open
from oraclelang.numbers.unknowns import OUTSIDE, Variable, low_of
lazy from oraclelang.graph.rows import Graph
lazy from oraclelang.solve.certify import Candidate
lazy from oraclelang.solve.solver import usual_solution

_MOST_NESTED = 200


def refuse_deep_nesting(asker: Questions) -> None:
    """For a backend whose questions nest through C, whose stack cannot grow."""
    if asker.asking > _MOST_NESTED:
        raise LimitError(
            f"this backend follows at most {_MOST_NESTED} questions inside one another",
            "use the exact backend",
        )


class ExactBackend:
    counted = estimates = False
    repeats = True

    def review(self, asker: Questions, question: Question) -> str | None:
        return None

    def solve(self, graph: Graph, patient: bool) -> Candidate | None:
        return usual_solution(graph, patient)

    def outcomes(self, asker: Questions, machine: Machine) -> Table:
        return asker.entry(machine[0], machine[1])

    def prob(self, asker: Questions, question: Question) -> Any:
        machine = question.key[1][0]
        question.tables = (table := self.outcomes(asker, machine),)
        if question.low != OUTSIDE:
            return Variable("value", question.low, question)
        p, bounds = readings.chance_of_one(table, machine, asker.horizon)
        if bounds:
            question.bounds, question.free = bounds, True
            question.marks |= FREE
            if asker.cycles.demands is not None:
                question.low = 0
                return Variable("value", 0, question)
        return p

    def query(self, asker: Questions, question: Question) -> Weights:
        threshold, held = question.threshold, asker.ask("prob", question.machines)
        # What matters is which side of the threshold p lies on, so p itself is explained only if a cycle chose it.
        question.uses = [held] if held.cycle else list(held.uses or ())
        question.tables, question.scores = held.tables, [threshold, held.answer]
        if held.bounds:
            question.bounds = held.bounds
            question.free = readings.is_free(question)
        answer = self._gate(asker, question, 2)
        if question.is_tie and held.cycle and (is_open(threshold) or is_open(held.answer)):
            # The cycle may have broken this very tie, under a threshold that is written differently.
            if is_open(held.answer):
                raise Unsettled
            return asker.ask("query", question.machines, threshold_key(held.answer)).answer  # type: ignore[no-any-return]
        return answer

    def argmax(self, asker: Questions, question: Question) -> Weights:
        question.tables = [asker.outcomes(question, machine) for machine in question.machines]
        closed = [pair for pair in zip(question.tables, question.machines) if not in_cycle(pair[0])]
        question.scores = [readings.expectation(*pair, asker.horizon, question) for pair in closed]
        return self._gate(asker, question, len(question.tables))

    def _gate(self, asker: Questions, question: Question, size: int) -> Weights:
        question.low = min(question.low, *map(low_of, question.scores), OUTSIDE)
        if question.low == OUTSIDE:
            best = self.best(asker, question)
            if len(best) == 1:
                return {best[0]: 1}
            if asker.cycles.demands is None:
                question.is_tie = True
                return dict.fromkeys(best, over(1, len(best)))
            question.low = 0
        return {option: Variable("gate", question.low, question) for option in range(size)}

    def best(self, asker: Questions, question: Question) -> list[int]:
        """The options that score highest."""
        scores = question.scores
        if Real not in map(type, scores):
            top = max(scores)
            return [index for index, score in enumerate(scores) if score == top]
        # Options that are beaten at a glance need not be told apart from each other.
        balls = [*map(current_ball, scores)]
        floor = max(balls, key=lambda ball: ball.lower() if ball.is_finite() else -inf)
        best, *others = [index for index, ball in enumerate(balls) if not ball < floor]
        found = [best]
        for index in others:
            if (lead := compare(scores[index], scores[found[0]])) >= 0:
                found = [index] if lead else [*found, index]
        return found
