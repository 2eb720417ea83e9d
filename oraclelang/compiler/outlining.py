"""Makes the end of a function a call of its own, where many calls would each work it out again.

In `onward = move(state, action); return go(onward, policy(onward))`, the second statement has forgotten the state and
the action. As a remembered call it costs one term for each `onward`, where inline it costs one for each option too.
"""

from collections.abc import Iterator
from copy import copy

from oraclelang.compiler.core import Atom, Branch, Draw, Op, Return, Step, Unit, slots
from oraclelang.compiler.liveness import Liveness
from oraclelang.compiler.tabled import emit_tabled
from oraclelang.runtime.functions import Code, Function, Signature

_COINS = ("flip", "choose", "factor")


class _Ending(Code):
    chancy = True

    def __init__(self, unit: Unit, reads: int) -> None:
        super().__init__(Signature("lambda", tuple(unit.parameters), len(unit.parameters)))
        self.reads, self.table = reads, emit_tabled(unit, unit.body[0].at)


def _start_of_ending(block: list[Step]) -> int | None:
    """Where the last call or question before a tail call stands, if only plain steps lie between."""
    end = next((index for index, step in enumerate(block, 1) if not step.falls_through), 0)
    match block[:end]:
        case [*earlier, Draw(primitive="call") as call, Return() as last] if last.operands == call.targets:
            for index, step in reversed(list(enumerate(earlier))):
                if isinstance(step, Draw) and step.primitive not in _COINS:
                    return index
                if not isinstance(step, Op):
                    break
    return None


def _endings(block: list[Step], has_drawn: bool) -> Iterator[tuple[list[Step], int]]:
    start = _start_of_ending(block)
    for index, step in enumerate(block):
        if index == start and has_drawn:
            yield block, index
        for inner in step.blocks if isinstance(step, Branch) else ():
            yield from _endings(inner, has_drawn)
        has_drawn |= step.branches


def outlined(unit: Unit, reads: int) -> Unit:
    """The steps stay too, for a runner that must see the program as it is written."""
    places = list(_endings(unit.body, False))
    before = Liveness(unit.body).before if places else {}
    for block, start in places:
        steps, at = block[start:], block[start].at
        live: list[Atom] = sorted(before[block[start]])
        if set(unit.parameters).issubset(live):
            continue
        own = copy(unit)
        own.parameters, own.captures, own.gathers, own.body = live, [], False, steps
        shares, result = unit.variable(), unit.variable()
        callee = unit.constant(Function(_Ending(own, reads)))
        call = Draw("ending", result, [callee, *live], "{0}, " + slots(len(live), 1), at)
        block[start:] = [
            Op("{t} = rt.shares_endings", [shares], [], at),
            Branch(shares, [call, Return(result, at)], steps, at),
        ]
    return unit
