"""A user's backend, behind a guard that checks its answers and turns them into the engine's numbers.

A machine in a cycle has no distribution until the cycle is solved. So when the backend asks for one, that question
joins the cycle, which goes whole to the backend's `solve`, or else to the exact solver.
"""

import math
import numbers
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from gmpy2 import mpq

from oraclelang.backends import protocol
from oraclelang.backends.exact import ExactBackend, refuse_deep_nesting
from oraclelang.errors import Fault, OracleLangError, SettingError, Stop, Unsettled
from oraclelang.explore import readings
from oraclelang.explore.horizon import Abandoned, Restart
from oraclelang.explore.machines import Machine
from oraclelang.explore.outcomes import Weights
from oraclelang.explore.questions import Questions, in_cycle, is_negligible
from oraclelang.explore.records import GATES, Question, behind
from oraclelang.explore.weights import as_number
from oraclelang.graph.evaluation import approximations
from oraclelang.graph.rows import Graph, Point
from oraclelang.numbers.compare import estimate
from oraclelang.numbers.fractions import EXACT
from oraclelang.numbers.python import to_python
from oraclelang.numbers.reals import Real, current_ball, inexact
from oraclelang.numbers.unknowns import OUTSIDE, low_of
from oraclelang.solve.certify import Candidate
from oraclelang.solve.solver import solution_near

_METHODS = ("prob", "query", "argmax")
_ROUNDING = 1e-9
_PROPOSAL_ERROR = 1e-3


class _InCycle(Exception):
    """A machine has no distribution yet, because that depends on the answer being asked for."""


def _outward(value: Any) -> Any:
    return (
        float(estimate(value)) if type(value) is Real else to_python(value) if type(value) in EXACT else value
    )


class ForeignBackend(ExactBackend):
    repeats = False

    def __init__(self, backend: Any) -> None:
        self.backend = backend
        self.name = type(backend).__name__
        self.methods = {name for name in (*_METHODS, "solve") if callable(getattr(backend, name, None))}
        self.declined = "solve" not in self.methods  # whether any cycle has been left to the exact solver
        if self.declined and (missing := [method for method in _METHODS if method not in self.methods]):
            raise SettingError(
                f"this {self.name} is not a backend: it has no method '{missing[0]}'",
                f"a backend is a name, or an object with the methods {', '.join(_METHODS)}, or with solve",
            )

    def _called(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.backend, method)(*arguments)
        except Stop, Abandoned, Restart, OracleLangError, _InCycle:
            raise
        except Exception as error:
            raise Fault(f"{self.name}.{method} raised {type(error).__name__}: {error}") from error

    def _dist(self, asker: Questions, machine: Machine) -> dict[Any, Any]:
        table = self.outcomes(asker, machine)
        if in_cycle(table):
            raise _InCycle
        table = readings.conditioned(table, machine)
        if not is_negligible(cut := readings.cut_weight(table.stops)):
            raise Unsettled
        return {_outward(x): _outward(inexact(w) if cut else as_number(w)) for x, w in table.values.items()}

    def _consulted(self, asker: Questions, question: Question, *more: Any) -> Any:
        refuse_deep_nesting(asker)
        machines = [protocol.Machine(x, partial(self._dist, asker, x)) for x in question.machines]
        if question.kind in self.methods:
            answer = self._called(
                question.kind, machines if question.kind == "argmax" else machines[0], *more
            )
            if question.low == OUTSIDE:
                return answer
        raise _InCycle

    def _chance(self, number: Any, question: Question) -> Any:
        if not isinstance(number, numbers.Real) or not 0 <= float(number) <= 1:
            raise Fault(f"{self.name}.{question.kind} gave {number!r} where a probability is needed")
        return (
            as_number(_fraction(number))
            if isinstance(number, numbers.Rational)
            else inexact(_fraction(number))
        )

    def _chances(self, answer: Any, question: Question, size: int) -> Weights:
        if not isinstance(answer, Mapping) or not set(answer) <= set(range(size)):
            raise Fault(f"{self.name}.{question.kind} must give a dict from 0 to {size - 1} to chances")
        chances = {
            int(option): self._chance(chance, question) for option, chance in answer.items() if chance != 0
        }
        total = sum(chances.values())
        if not (math.isclose(estimate(total), 1, abs_tol=_ROUNDING) if type(total) is Real else total == 1):
            shown = float(estimate(total)) if type(total) is Real else total
            raise Fault(f"the chances that {self.name}.{question.kind} gave sum to {shown}, not to 1")
        question.is_tie = len(chances) > 1
        return {
            option: chances[option] if total == 1 else chances[option] / total for option in sorted(chances)
        }

    def prob(self, asker: Questions, question: Question) -> Any:
        with suppress(_InCycle):
            return self._chance(self._consulted(asker, question), question)
        return super().prob(asker, question)

    def query(self, asker: Questions, question: Question) -> Weights:
        if low_of(question.threshold) == OUTSIDE:
            with suppress(_InCycle):
                return self._chances(
                    self._consulted(asker, question, _outward(question.threshold)), question, 2
                )
        answer = super().query(asker, question)
        question.tables = question.tables or (self.outcomes(asker, question.machines[0]),)
        return answer

    def argmax(self, asker: Questions, question: Question) -> Weights:
        with suppress(_InCycle):
            return self._chances(self._consulted(asker, question), question, len(question.machines))
        return super().argmax(asker, question)

    def solve(self, graph: Graph, patient: bool) -> Candidate | None:
        if "solve" not in self.methods or not graph.free or graph.demands:
            return super().solve(graph, patient)
        proposal = self._called("solve", self._described(graph))
        if proposal is None:
            self.declined = True
            return super().solve(graph, patient)
        solution = solution_near(graph, self._point(graph, proposal), _PROPOSAL_ERROR)
        if solution or graph.is_open:
            return solution
        raise Fault(
            f"{self.name}.solve proposed a point that is no solution of the cycle, and leads to none nearby",
            "get closer to one, or return None to leave the cycle to the exact solver",
        )

    def _point(self, graph: Graph, given: Any) -> Point:
        if not isinstance(given, Mapping) or not all(
            isinstance(x := given.get(row), numbers.Real) and math.isfinite(x) for row in graph.free
        ):
            raise Fault(f"{self.name}.solve must give a dict with a number for each of the rows {graph.free}")
        return {row: _fraction(given[row]) for row in graph.free}

    def _described(self, graph: Graph) -> protocol.Cycle:
        return protocol.Cycle(
            [(list(chances), list(utilities)) for chances, utilities in graph.gates],
            {row: graph.operands[row][0] for row in graph.values},
            list(graph.kinds),
            [*map(tuple, graph.operands)],
            {
                row: float(current_ball(x)) if type(x) is Real else to_python(x)
                for row, x in graph.constants.items()
            },
            lambda point: [*map(float, approximations(graph, self._point(graph, point), 64))],
        )

    def review(self, asker: Questions, question: Question) -> str | None:
        if not self.declined or not any(other.cycle and other.kind in GATES for other in behind([question])):
            return None
        return f"the {question} rests on a cycle, which the exact solver answered in place of {self.name}"


def _fraction(number: Any) -> Any:
    exact = isinstance(number, numbers.Rational)
    return mpq(int(number.numerator), int(number.denominator)) if exact else mpq(float(number))
