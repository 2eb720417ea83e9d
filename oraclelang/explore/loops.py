"""Running loops that involve chance.

A turn of the body is computed once for each state, with small weights, and the loop itself only multiplies a vector
by those. A `for` loop that repeats one linear map is done by squaring it. A `while` loop goes forwards for as long as
its states are new; a state that comes round again becomes a memoised call, so that the machinery for recursion
solves it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from gmpy2 import mpq

from oraclelang.explore.calls import DEEP, MANY_OUTCOMES, Calls
from oraclelang.explore.outcomes import CUT, DIVERGED, Weight, Weights, add_weight, add_weights
from oraclelang.explore.records import FIRST_NAME_BIT
from oraclelang.explore.transitions import Exit, State, Transition, Turn, Vector, multiplied_out
from oraclelang.explore.weights import over
from oraclelang.limits import longest_denominator
from oraclelang.numbers.reals import Real
from oraclelang.numbers.unknowns import OUTSIDE, Unknown
from oraclelang.runtime.functions import Code, Function, Signature
from oraclelang.runtime.lists import concatenate
from oraclelang.runtime.nesting import Value

type Body = Callable[[Any, State, State, Value], Turn]
type Exits = tuple[Weights, Weights, Weights]  # leave, out and stops
_SHORT = 12  # turns, below which plain fractions are quicker
_SHORT_LIST = 64  # the same for a comprehension, whose states never recur
_REMEMBERED_TERMS = 100_000
_LEFT = object()


def _weigh(calls: Calls, states: int) -> None:
    calls.spend(states)
    if states > MANY_OUTCOMES:
        calls.outgrown(states)


class _Running:
    """The states of a running loop, with their weights, and the tables that its exits lead to."""

    def __init__(self, calls: Calls, states: Weights, out: Weights, stops: Weights) -> None:
        self.calls = calls
        self.states = tuple(states)
        self.vector = Vector(list(states.values()))
        self.results: Exits = ({}, out, stops)
        self.deferred: list[tuple[Transition, int]] = []  # turns that have not been multiplied out
        self.deferred_exits: set[Exit] = set()
        self.distinct: dict[
            Any, Transition
        ] = {}  # different items often give the same map, which is kept once

    def advance(self, step: Transition) -> None:
        self.vector.advance(step)
        self._moved(step)

    def advance_far(self, step: Transition, times: int = 1) -> None:
        """The same, in a long loop."""
        vector = self.vector
        if not step.kinds <= {Real}:
            self._catch_up()
        elif self.deferred or (
            (step.kinds or times > 1 or vector.is_untidy()) and self._must_defer(step, times)
        ):
            self.deferred.append(
                (step if step.kinds else self.distinct.setdefault(step.content, step), times)
            )
            self.deferred_exits.update(step.exits)
            return self._moved(step)
        self.vector.advance(step, times)
        return self._moved(step)

    def _must_defer(self, step: Transition, times: int) -> bool:
        self._leave(self.vector.take_exits())
        self.vector.tidy()
        weights = self.vector.weights
        if any(isinstance(weight, Unknown) for weight in weights):
            return False
        too_long = self.vector.scale.bit_length() + step.bits * times > longest_denominator()
        return too_long or bool(step.kinds) or Real in map(type, weights)

    def _moved(self, step: Transition) -> None:
        self.states = step.states
        self.calls.spend(len(step.exits))
        _weigh(self.calls, len(step.states))
        if max(len(step.states), len(self.vector.gone), len(self.deferred_exits)) > self.calls.room:
            self.calls.overflow()

    def _catch_up(self) -> None:
        if self.deferred:
            weights, exits = multiplied_out(self.vector.true_weights(), self.deferred)
            self.vector, self.deferred, self.deferred_exits = Vector(weights), [], set()
            self._leave(exits)

    def _leave(self, exits: dict[Exit, Weight]) -> None:
        for (kind, key), weight in exits.items():
            add_weight(self.results[kind], key, weight)

    def remove(self, states: Sequence[State]) -> Weights:
        self._catch_up()
        weights = dict(zip(self.states, self.vector.weights))
        removed = {state: over(weights.pop(state), self.vector.scale) for state in states}
        self.states, self.vector.weights = tuple(weights), list(weights.values())
        return removed

    def finish(self) -> Weights:
        self._catch_up()
        self._leave(self.vector.take_exits())
        for state, weight in zip(self.states, self.vector.true_weights()):
            add_weight(self.results[0], state, weight)
        return self.results[0]


def _turn(calls: Calls, fixed: State, state: State, body: Body) -> Turn:
    """A turn that may come straight back to its own state is repeated until it does not."""
    turn = body(calls, fixed, state, None)
    if state not in turn[0] or calls.frame.low != OUTSIDE:
        return turn
    del turn[0][state]
    total = sum(weight for part in turn for weight in part.values())
    if not total:
        return {}, {}, {}, {DIVERGED: 1}
    again, leave, out, stops = ({key: over(weight, total) for key, weight in part.items()} for part in turn)
    return again, leave, out, stops


class _Remainder(Code):
    """The rest of a `while` loop from some state, as a function that calls itself."""

    chancy = True

    def __init__(self, body: Body, reads: int) -> None:
        super().__init__(Signature("while", ("state",), 1))
        self.body = body
        self.reads = reads

    def table(self, calls: Calls, function: Function, arguments: tuple[State]) -> tuple[Weights, Weights]:
        again, leave, out, stops = _turn(calls, function.env, arguments[0], self.body)
        out.update({(_LEFT, state): weight for state, weight in leave.items()})
        for state, weight in again.items():
            calls.pour(calls.table(function, (state,), True), weight, out, stops, None)
        return out, stops


class Loops:
    """Each method gives the states after the loop. Returns and stops inside it go to `out` and `stops`."""

    def __init__(self, calls: Calls) -> None:
        self.calls = calls
        self.lists: dict[State, State] = {}
        self.remainders: dict[Body, _Remainder] = {}

    def _transition(
        self, sources: tuple[State, ...], body: Body, fixed: State, item: Value, whole: bool
    ) -> Transition:
        turns, terms, room = [], 0, self.calls.room
        for state in sources:
            turns.append(found := body(self.calls, fixed, state, item))
            terms += len(found[0])
            if terms > room:  # the limit is reached long before all the turns are in memory
                if len({state for each in turns for state in each[0]}) > self.calls.room:
                    self.calls.overflow()
                room *= 2
        return Transition.of(sources, turns, whole)

    def _followed(self, body: Body, fixed: State, states: Weights, item: Value, exits: Exits) -> Weights:
        """The states after one turn of a short loop."""
        calls, onward = self.calls, dict[State, Weight]()
        tables = onward, *exits
        for state, weight in states.items():
            for table, part in zip(tables, body(calls, fixed, state, item)):
                if part:
                    add_weights(table, weight, part)
                    if len(table) > calls.room:
                        calls.overflow()
        return onward

    def _appended(self, body: Body, fixed: State, states: Weights, item: Value, exits: Exits) -> Weights:
        """The same for a comprehension, whose next item does not depend on those before, and so is drawn once."""
        calls, onward = self.calls, dict[State, Weight]()
        pieces, _, _, stopped = body(calls, fixed, ((),), item)
        if stopped:
            add_weights(exits[-1], sum(states.values()), stopped)
        products: dict[int, list[tuple[Value, Weight]]] = {}  # most lists share a few weights
        known: Weights = {}
        for (items,), weight in states.items():
            if (parts := products.get(id(weight))) is None:
                parts = products[id(weight)] = [(piece, weight * share) for (piece,), share in pieces.items()]
                parts[:] = [(piece, known.setdefault(x, x) if type(x) is mpq else x) for piece, x in parts]
            for piece, part in parts:
                state = (concatenate(items, piece),)
                old = onward.get(state)
                onward[state] = part if old is None else old + part
            calls.spend(len(pieces))
            if len(onward) > calls.room:
                calls.overflow()
        return onward

    def _interned(self, states: Weights) -> Weights:
        """Equal lists from many tables become one object."""
        if len(self.lists) > _REMEMBERED_TERMS:
            self.lists.clear()
        return {self.lists.setdefault(state, state): weight for state, weight in states.items()}

    def for_each(
        self,
        done: dict[Any, Exits] | None,
        body: Body,
        items: Sequence[Value],
        uses_item: bool,
        fixed: State,
        states: Weights,
        out: Weights,
        stops: Weights,
    ) -> Weights:
        """Paths that differ only in what the loop never reads share one run of it, which is kept in `done`."""
        if done is None or len(states) > 1 or type(items) not in (range, tuple):
            return self._run_each(body, items, uses_item, fixed, states, out, stops)
        [(state, weight)] = states.items()
        if (shared := done.get(key := (items, fixed, state))) is None:
            returned, stopped = dict[Any, Weight](), dict[Any, Weight]()
            left = self._run_each(body, items, uses_item, fixed, {state: 1}, returned, stopped)
            shared = done[key] = left, returned, stopped
        for table, part in zip((out, stops), shared[1:]):
            add_weights(table, weight, part)
        self.calls.spend(len(shared[0]))
        return {end: weight * share for end, share in shared[0].items()}

    def _run_each(
        self,
        body: Body,
        items: Sequence[Value],
        uses_item: bool,
        fixed: State,
        states: Weights,
        out: Weights,
        stops: Weights,
    ) -> Weights:
        only_appends = getattr(body, "only_appends", False)
        if len(items) <= (_SHORT_LIST if only_appends else _SHORT):
            left: Weights = {}
            take = self._appended if only_appends else self._followed
            for item in items:
                if not states:
                    break
                states = take(body, fixed, states, item, (left, out, stops))
                _weigh(self.calls, len(states))
            if only_appends:
                return self._interned(states)
            add_weights(left, 1, states)
            return left
        calls, loop = self.calls, _Running(self.calls, states, out, stops)
        steps: dict[tuple[tuple[State, ...], Value], Transition] = {}
        turns: dict[tuple[State, Value], Turn] = {}
        remembered = 0

        def turn(calls: Calls, fixed: State, state: State, item: Value) -> Turn:
            return turns.get((state, item)) or turns.setdefault(
                (state, item), body(calls, fixed, state, item)
            )

        for done, item in enumerate(items):
            sources, item = loop.states, item if uses_item else None
            step = steps.get((sources, item))
            if step is None:
                if not sources:
                    break
                if remembered > _REMEMBERED_TERMS:
                    steps, turns, remembered = {}, {}, 0
                remembered += len(sources)
                step = steps[sources, item] = self._transition(sources, turn, fixed, item, whole=True)
            if not uses_item and step.states is sources and len(items) - done > 64 * len(sources):
                calls.spend((len(step.columns) ** 2 + 2000) * len(items).bit_length())
                loop.advance_far(step, len(items) - done)
                break
            loop.advance_far(step)
        return loop.finish()

    def _hand_over(self, loop: _Running, body: Body, fixed: State, states: Sequence[State]) -> None:
        calls, (leave, out, stops) = self.calls, loop.results
        if body not in self.remainders:
            self.remainders[body] = _Remainder(body, calls.frame.marks & -FIRST_NAME_BIT)
        for state, weight in loop.remove(states).items():
            table = calls.table(Function(self.remainders[body], fixed), (state,))
            calls.spill(table.stops, weight, stops, None)
            calls.spend(loop.vector.scale.bit_length() // 32)
            for value, share in table.values.items():
                left = type(value) is tuple and len(value) == 2 and value[0] is _LEFT
                add_weight(leave if left else out, value[1] if left else value, weight * share)

    def until_done(self, body: Body, fixed: State, states: Weights, out: Weights, stops: Weights) -> Weights:
        calls, horizon = self.calls, self.calls.horizon
        loop, seen, turns, leaking = _Running(calls, states, out, stops), set[State](), 0, False
        while loop.states:
            if not seen.isdisjoint(loop.states):
                self._hand_over(loop, body, fixed, [state for state in loop.states if state in seen])
                continue
            if horizon.cutting and turns > horizon.reach - calls.depth:
                calls.cut_loop()
                add_weight(stops, CUT, sum(loop.remove(loop.states).values()))
                break
            if not calls.counted:  # a step bound is part of the state, so no state recurs
                seen.update(loop.states)
            turns += 1
            if turns == DEEP // 2:
                calls.outgrown()
            step = self._transition(loop.states, _turn, fixed, body, whole=turns > _SHORT)
            (loop.advance_far if turns > _SHORT else loop.advance)(step)
            leaking = leaking or any(kind < 2 for kind, _ in step.exits)
            if turns > DEEP and not horizon.cutting and not calls.counted:
                horizon.charge(
                    len(step.columns) * (16 + loop.vector.scale.bit_length() // 256 if leaking else 1)
                )
        return loop.finish()
