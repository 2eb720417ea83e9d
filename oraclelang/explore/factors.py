"""Keeps weights above 1, which `factor` makes, out of the methods that hold only for chances.

A `factor` above 0 files what it adds under `GAINED`, as a negative weight, so a table still sums to 1 and conditioning
removes it. Sums and products are then right as they stand. Fixed points and bounds are not, so each call and each turn
of a `while` loop is looked over here. Only a program that mentions `factor` pays for that.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from oraclelang.errors import Fault
from oraclelang.explore.horizon import Horizon
from oraclelang.explore.loops import Body
from oraclelang.explore.outcomes import DIVERGED, GAINED, Cut, Failure, Weights
from oraclelang.explore.readings import failure_in
from oraclelang.explore.records import PARTIAL, Entry
from oraclelang.explore.transitions import State, Turn
from oraclelang.numbers.unknowns import OUTSIDE
from oraclelang.runtime.nesting import Value

_INSTEAD = (
    "write choose(softmax(scores)); or put the factor in a small machine of its own, and sample that; "
    "or take a constant from every score, so that none is above 0"
)


def _refusal(where: str) -> Fault:
    return Fault(f"a factor above 0 cannot be used {where}", _INSTEAD)


_IN_CYCLE = "in a loop, recursion or cycle of questions that comes back to the same state"
_UNBOUNDED = (
    "a factor that may be above 0 cannot be used where the states are endless, or too many to follow: "
    "the runs not followed could outweigh the rest"
)


class Vetting:
    def __init__(self, horizon: Horizon, until_done: Callable[..., Weights]) -> None:
        self.horizon, self._until_done = horizon, until_done
        self._vetted = cache(self._vetted_body)  # a loop is known by its body, so each must have just one

    def vet(self, entry: Entry) -> None:
        in_cycle = entry.low != OUTSIDE
        if not in_cycle and (not entry.stops or failure_in(entry)):
            return
        if GAINED in entry.stops and (in_cycle or DIVERGED in entry.stops):
            where = (
                _IN_CYCLE if in_cycle else "in a machine that may never halt, or may pass its bound on steps"
            )
            entry.values, entry.stops = {}, {Failure(_refusal(where)): 1}
        elif self.horizon.cutting and (in_cycle or Cut in map(type, entry.stops)):
            self._vet_unfinished(entry)

    def _vet_unfinished(self, entry: Entry) -> None:
        """If what was cut off may gain weight, nothing is known. A longer look may yet finish a small machine."""
        code, env, arguments = entry.key
        gains, reads = code.may_gain_weight(env, arguments)
        entry.marks |= reads
        if gains:
            entry.marks |= PARTIAL
            ending: Any = Cut(code)
            if not self.horizon.patient and 2 * entry.allowance > self.horizon.reach:
                ending = Failure(
                    Fault(_UNBOUNDED, f"if no score is above 0, write factor(min(score, 0)); else {_INSTEAD}")
                )
            entry.values, entry.stops = {}, {ending: 1}

    def until_done(self, body: Body, fixed: State, states: Weights, out: Weights, stops: Weights) -> Weights:
        return self._until_done(self._vetted(body), fixed, states, out, stops)

    def _vetted_body(self, body: Body) -> Body:
        def vetted(runner: Any, fixed: State, state: State, item: Value) -> Turn:
            turn = body(runner, fixed, state, item)
            if GAINED in turn[3] and state in turn[0]:
                return {}, {}, {}, {Failure(_refusal(_IN_CYCLE)): 1}
            return turn

        return vetted
