"""`assume`: selecting an oracle that holds given probabilities for some machines.

If the usual oracle does not, every freedom beneath those machines is held open: their cycles, their ties, and
p for each machine that may never halt. All of it closes as one cycle, whose solution must meet the demands.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from oraclelang.errors import Fault, Stop
from oraclelang.inference import deepening
from oraclelang.inference.engine import Engine
from oraclelang.inference.machines import Machine
from oraclelang.inference.outcomes import CUT, Ended, Weights, outcome_of
from oraclelang.inference.questions import ask
from oraclelang.runtime.comparing import equal
from oraclelang.runtime.functions import Code, Function, Signature
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.printing import brief
from oraclelang.runtime.unknowns import Unknown


class Assumption(NamedTuple):
    machine: Machine
    p: Value

    @property
    def key(self) -> tuple[str, tuple[Machine], None]:
        return ("prob", (self.machine,), None)


class _Root(Code):
    """The call in which all that is held open closes."""

    chancy = True

    def __init__(self, assumptions: Sequence[Assumption]) -> None:
        super().__init__(Signature("assume", (), 0))
        self.assumptions = assumptions

    def table(self, engine: Engine, function: Function, arguments: tuple[()]) -> tuple[Weights, Weights]:
        try:
            answers = [(ask(engine, "prob", (machine,)).answer, p) for machine, p in self.assumptions]
        except Stop as stop:
            return {}, {outcome_of(stop): 1}
        if any(getattr(answer, "provisional", False) for answer, _ in answers):
            return {}, {CUT: 1}
        engine.demands = [(answer, p) for answer, p in answers if isinstance(answer, Unknown)]
        return {None: 1}, {}


def _hold(engine: Engine, assumptions: Sequence[Assumption]) -> bool:
    return all(equal(deepening.answer(engine, one.key).answer, one.p) for one in assumptions)


def assume(engine: Engine, assumptions: Sequence[Assumption], kept: int) -> None:
    """Make them all hold. The first `kept` records stand, since the program may have seen their answers."""
    machine, p = latest = assumptions[-1]
    error: Stop = Fault(
        f"found no oracle that holds {brief(p)} for {machine}"
        + ", with those above" * (len(assumptions) > 1),
        "answers that have been given stand, so put assume before the first question"
        if kept
        else "oraclelang oracles FILE lists the solutions",
    )
    try:
        if _hold(engine, [latest]):
            return
    except Ended as failure:
        error = failure
    engine.memo.roll_back(kept)
    engine.demands = []
    try:
        with suppress(Ended):
            deepening.answer(engine, ("assume", (Machine(engine, Function(_Root(assumptions)), ()),), None))
            engine.demands = None
            if _hold(engine, assumptions):
                return
    finally:
        engine.demands = None
    engine.memo.roll_back(kept)
    if len(assumptions) > 1:
        assume(engine, assumptions[:-1], kept)
    raise error
