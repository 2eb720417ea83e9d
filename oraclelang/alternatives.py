"""Running a program under each solution of its cycles.

Which cycles a program meets can depend on how earlier ones were solved. So it is run again and again, each time
with a script that says which solution each cycle in turn is to get.
"""

import io
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from oraclelang.errors import LimitError, OracleLangError, SettingError
from oraclelang.inference.records import behind
from oraclelang.inference.system import Solution, System
from oraclelang.interpreter import Interpreter
from oraclelang.oracles.solver.accuracy import as_solution, solve
from oraclelang.oracles.solver.census import Census
from oraclelang.oracles.solver.search import Values, laid_out

MOST_RUNS = 2000
CONTINUUM = "a cycle has a continuum of solutions, of which the extreme points and the usual one are shown"
SEARCHED = (
    "a cycle is too large or too irregular to solve by exact algebra, so its solutions were searched for"
)
ENDLESS = "a cycle has infinitely many states, so only its usual solution is shown"
TOO_MANY = f"only the first {MOST_RUNS:,} combinations of solutions were run"


class Run(NamedTuple):
    output: str
    error: str | None
    oracles: int  # how many of those tried lead to it


class Alternatives(NamedTuple):
    runs: list[Run]
    gaps: list[str]  # the reasons why the list may not be complete
    other_freedoms: int  # ties outside cycles, and machines that may never halt, which are not varied


class _Chooser:
    """A solver that follows a script, and extends it with first solutions."""

    def __init__(self) -> None:
        self.script: list[int] = []
        self.solutions: list[list[Values]] = []  # for each cycle that the script covers
        self.met = 0
        self.gaps: dict[str, None] = {}
        self.cutting: Callable[[], bool] = bool

    def __call__(self, system: System) -> Solution | None:
        if not system.gates and not system.values:
            return solve(system)
        if self.cutting():
            self.gaps[ENDLESS] = None
            return solve(system)
        with laid_out(system) as circuit:
            if self.met == len(self.script):
                census = Census(system, circuit)
                self.solutions.append(list(census))
                self.script.append(0)
                if not census.complete:
                    self.gaps[CONTINUUM if census.continuum else SEARCHED] = None
        solutions, chosen = self.solutions[self.met], self.script[self.met]
        self.met += 1
        return as_solution(system, circuit, solutions[chosen]) if solutions else None

    def advance(self) -> bool:
        self.met = 0
        while self.script and self.script[-1] + 1 >= len(self.solutions[-1]):
            del self.script[-1], self.solutions[-1]
        if self.script:
            self.script[-1] += 1
        return bool(self.script)


def alternatives(program: Mapping[str, Any], options: Mapping[str, Any]) -> Alternatives:
    """`program` holds the arguments of `Interpreter.execute`, and `options` those of `Interpreter`."""
    chooser, counts, freedoms = _Chooser(), dict[tuple[str, str | None], int](), 0
    for _ in range(MOST_RUNS):
        output, error = io.StringIO(), None
        same_coins = {"seed": options.get("seed") or 0, "output": output, "notes": io.StringIO()}
        interpreter = Interpreter(**{**options, **same_coins}, solver=chooser)
        chooser.cutting = lambda engine=interpreter.engine: engine.cutting  # type: ignore[misc]
        try:
            interpreter.execute(**program)
        except OracleLangError as caught:
            if isinstance(caught, LimitError | SettingError) or not chooser.script:
                raise
            error = str(caught)
        counts[output.getvalue(), error] = counts.get((output.getvalue(), error), 0) + 1
        outside = [question for question in behind(interpreter.journal.questions) if not question.cycle]
        freedoms = max(freedoms, sum(question.free or question.is_tie for question in outside))
        if not chooser.advance():
            break
    else:
        chooser.gaps[TOO_MANY] = None
    return Alternatives(
        [Run(*result, count) for result, count in counts.items()], list(chooser.gaps), freedoms
    )
