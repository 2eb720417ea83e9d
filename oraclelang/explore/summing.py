"""The runner that follows a program with symbols in place of its counters.

A call's result reaches its caller as a shape with fresh symbols, which form one *draw*. The draw knows their moments.
A path's weight remembers which draws it has made, and at the end of the path the moments are put in.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from oraclelang.errors import Place
from oraclelang.explore import readings
from oraclelang.explore.machines import Machine, without_input
from oraclelang.explore.outcomes import (
    DIVERGED,
    Cut,
    Moment,
    Rejected,
    Table,
    Weight,
    Weights,
    add_weight,
    add_weights,
)
from oraclelang.explore.plans import Plan, Shape
from oraclelang.explore.records import OPEN, Entry
from oraclelang.explore.transitions import State, Turn
from oraclelang.explore.weights import over
from oraclelang.numbers.compare import surely_less
from oraclelang.numbers.functions import greater
from oraclelang.numbers.polynomials import Monomial, Polynomial, add_term, polynomial_of, times
from oraclelang.numbers.reals import Real
from oraclelang.numbers.unknowns import Unknown
from oraclelang.runtime.functions import Code, Function
from oraclelang.runtime.lists import pack
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import not_callable

AGAIN, LEAVE, RETURN = "again", "leave", "return"
_UNROLLED = 2  # turns

type Results = list[tuple[Value, Weight]]
type Draw = dict[tuple[Monomial, bool], Polynomial]  # each moment, signed and absolute, in earlier symbols


class Drawn:
    """A weight, for each set of draws that its paths have made."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[tuple[int, ...], Weight]) -> None:
        self.terms = terms

    def __add__(self, other: Any) -> Drawn:
        terms = dict(self.terms)
        for draws, weight in _terms(other):
            add_weight(terms, draws, weight)
        return Drawn(terms)

    def __mul__(self, other: Any) -> Drawn:
        terms: Weights = {}
        for earlier, x in self.terms.items():
            for later, y in _terms(other):
                add_weight(terms, tuple(sorted(earlier + later)), x * y)
        return Drawn(terms)

    __radd__, __rmul__ = __add__, __mul__


def _terms(weight: Weight) -> Iterable[tuple[tuple[int, ...], Weight]]:
    return weight.terms.items() if type(weight) is Drawn else [((), weight)]


def _wrapped(weight: Weight) -> Weight:
    """An Unknown would take a `Drawn` for a constant."""
    return Drawn({(): weight}) if isinstance(weight, Unknown) else weight


def turn_outcomes(turn: Turn, fixed: State | None) -> Weights:
    """One table for the ways that a turn goes on. Symbols among the fixed variables travel with the state."""
    again, leave, out, _ = turn
    return (
        {(AGAIN, (fixed, state), None): weight for state, weight in again.items()}
        | {(LEAVE, (None, state), None): weight for state, weight in leave.items()}
        | {(RETURN, None, value): weight for value, weight in out.items()}
    )


class Summing:
    """For one run of one call. Draw 0 holds the call's own symbols."""

    asked = True
    shares_endings = False

    def __init__(self, engine: Any, plan: Plan, codes: dict[str, Code]) -> None:
        self.engine, self.plan, self.codes = engine, plan, codes
        self.draws: list[Draw] = [{}]

    def __getattr__(self, name: str) -> Any:
        """Every other primitive is the engine's, which must see no symbol."""
        found, check = getattr(self.engine, name), self.plan.without_symbols
        if name in ("prob", "maxProb", "expect", "dist"):
            return lambda *arguments: found(*check(arguments))
        if name.startswith("every_"):
            return lambda *arguments: self._plainly(found, check(arguments[:-2]), *arguments[-2:])
        return found

    def _plainly(self, every: Callable[..., Results], given: Any, weight: Weight, stops: Weights) -> Results:
        ended: Weights = {}
        results = every(*given, 1, ended)
        return self._results(Table(dict(results), ended), weight, stops, None)

    def _results(self, table: Table, weight: Weight, stops: Weights, site: Place | None) -> Results:
        if table.stops:
            self.engine.spill({x: _wrapped(w) for x, w in table.stops.items()}, weight, stops, site)
        return [(value, _wrapped(share)) for value, share in table.values.items()]

    # Calls

    def _is_ordinary(self, function: Function, arguments: tuple[Value, ...]) -> bool:
        code, plan = function.code, self.plan
        if code.is_native:
            plan.without_symbols(arguments)
            return True
        is_plain = code in plan.ordinary or plan.slot((code, "result")) in plan.concrete
        return is_plain and not plan.has_symbols((function, arguments))

    def _entry(self, function: Function, arguments: tuple[Value, ...]) -> tuple[Entry, dict[int, Any]]:
        shape, numbers = self.plan.shape((function, arguments), (function.code, "call"), eager=False)
        return self.engine.entry(Function(self.codes["call"]), (shape,)), numbers

    def _seen(self, entry: Entry) -> Table:
        return self.engine.view(entry) if entry.marks & OPEN else entry

    def table(self, function: Function, arguments: tuple[Value, ...], tail: bool = False) -> Table:
        if type(function) is not Function:
            raise not_callable(function)
        code = function.code
        if len(arguments) != code.arity:
            arguments = code.bind(function.env, arguments, ())
        if code.leaf:
            self.engine.frame.marks |= code.reads
            return Table({code.plain(self, function, arguments): 1}, {})
        if self._is_ordinary(function, arguments):
            table = self.engine.table(function, arguments)
            return Table(*[{x: _wrapped(w) for x, w in part.items()} for part in (table.values, table.stops)])
        entry, numbers = self._entry(function, arguments)
        return self.drawn_from(self._seen(entry), numbers)

    def every_call(
        self, function: Function, arguments: tuple[Value, ...], weight: Weight, stops: Weights, site: Place
    ) -> Results:
        return self._results(self.table(function, arguments), weight, stops, site)

    def every_sample(self, f: Value, weight: Weight, stops: Weights) -> Results:
        machine = without_input(f, "sample")
        if (machine.function.code.leaf and not self.plan.has_symbols(f)) or self._is_ordinary(*machine):
            return self._plainly(self.engine.every_sample, (f,), weight, stops)
        entry, numbers = self._entry(*machine)
        if entry.marks & OPEN:
            return self._results(
                self.drawn_from(self.engine.conditioned(entry), numbers), weight, stops, None
            )
        if readings.failure_in(entry) or readings.is_ruled_out(entry):
            readings.conditioned(
                entry, Machine(*self.plan.without_symbols(tuple(machine)))
            )  # raises the error
        kept = {outcome: w for outcome, w in entry.stops.items() if type(outcome) is not Rejected}
        table: Table = entry
        if len(kept) < len(entry.stops):
            total = sum(entry.values.values()) + sum(w for x, w in kept.items() if type(x) is not Moment)
            table = Table(*[{x: over(w, total) for x, w in part.items()} for part in (entry.values, kept)])
        return self._results(self.drawn_from(table, numbers), weight, stops, None)

    def every_attempt(self, f: Value, weight: Weight, stops: Weights) -> Results:
        machine = without_input(f, "attempt")
        if (machine.function.code.leaf and not self.plan.has_symbols(f)) or self._is_ordinary(*machine):
            return self._plainly(self.engine.every_attempt, (f,), weight, stops)
        entry, ended = self._entry(*machine)[0], dict[Any, Any]()
        if not entry.marks & OPEN and readings.is_ruled_out(entry):
            return [((), 1)]
        results, never = self.every_sample(f, 1, ended), ended.pop(DIVERGED, 0)
        if entry.marks & OPEN:  # an endless recursion is no outcome yet
            never = _wrapped(1 - sum(map(self.chance, [*[share for _, share in results], *ended.values()])))
        self.engine.spill(ended, weight, stops, None)
        return [(pack([value]), share) for value, share in results] + [((), never)] * bool(never)

    def drawn_from(self, table: Table, numbers: dict[int, Any]) -> Table:
        """A table of shapes and moments, as values with fresh symbols. `numbers` are those of the call's holes."""
        self.engine.spend(4 * (len(table.values) + len(table.stops)))
        draws: dict[Shape, Draw] = {shape: {} for shape in table.values if shape[1]}
        stops: Weights = {}
        for outcome, weight in table.stops.items():
            if type(outcome) is not Moment:
                stops[outcome] = _wrapped(weight)
            elif outcome.identity[0] in draws:
                shape, product, own, absolute = outcome.identity
                moment = draws[shape].setdefault((product, absolute), {})
                for monomial, coefficient in self._product(own, numbers, absolute).items():
                    add_term(moment, monomial, weight * coefficient)
        values: Weights = {}
        for shape, weight in table.values.items():
            if shape in draws:
                self.draws.append(draws[shape] | {((), absolute): {(): weight} for absolute in (False, True)})
                weight = Drawn({(len(self.draws) - 1,): 1})
            add_weight(values, self.plan.filled(shape, len(self.draws) - 1), _wrapped(weight))
        return Table(values, stops)

    # Loops

    def _entering(self, body: Any, fixed: State, state: State) -> tuple[State | None, Shape, dict[int, Any]]:
        """The fixed variables unless they travel with the state, and the state's shape and numbers."""
        travels = self.plan.has_symbols(fixed)
        return None if travels else fixed, *self.plan.shape(
            (AGAIN, (fixed if travels else None, state), None), body
        )

    def _leaving(self, table: Table, weight: Weight, leave: Weights, out: Weights, stops: Weights) -> None:
        for (tag, state, value), share in self._results(table, weight, stops, None):
            add_weight(out if tag == RETURN else leave, value if tag == RETURN else state[1], weight * share)

    def rest_of_loop(self, body: Any, fixed: State, state: State) -> Table:
        still, shape, numbers = self._entering(body, fixed, state)
        return self.drawn_from(
            self._seen(self.engine.entry(Function(self.codes["while"]), (body, still, shape))), numbers
        )

    def until_done(self, body: Any, fixed: State, states: Weights, out: Weights, stops: Weights) -> Weights:
        leave: Weights = {}
        for state, weight in states.items():
            still, _, numbers = self._entering(body, fixed, state)
            if numbers or still is None or (body, "result") not in self.plan.needed:
                self._leaving(self.rest_of_loop(body, fixed, state), weight, leave, out, stops)
                continue
            turn: Turn = ({}, {}, {}, {})  # every number in this loop is needed, so it runs as usual
            turn[1].update(self.engine.until_done(body, fixed, {state: 1}, turn[2], turn[3]))
            self._leaving(Table(turn_outcomes(turn, None), turn[3]), weight, leave, out, stops)
        return leave

    def for_each(
        self,
        done: object,
        body: Any,
        items: Sequence[Value],
        uses_item: bool,
        fixed: State,
        states: Weights,
        out: Weights,
        stops: Weights,
    ) -> Weights:
        leave: Weights = {}
        if len(items) <= _UNROLLED:
            for item in items:
                turns, states = [(body(self, fixed, x, item), w) for x, w in states.items()], {}
                for turn, weight in turns:
                    for target, part in zip((states, leave, out, stops), turn):
                        add_weights(target, weight, part)
            for state, weight in states.items():
                add_weight(leave, state, weight)
            return leave
        if type(items) is tuple:
            self.plan.without_symbols(items)
        for state, weight in states.items():
            still, shape, numbers = self._entering(body, fixed, state)
            table = self._repeated(body, items, uses_item, still, shape)
            self._leaving(self.drawn_from(table, numbers), weight, leave, out, stops)
        return leave

    def _repeated(
        self, body: Any, items: Sequence[Value], uses_item: bool, fixed: State | None, start: Shape
    ) -> Table:
        """The moments of a turn are linear in those before it. So they are the states of an ordinary loop."""
        engine, plan = self.engine, self.plan

        def turn(_: Any, __: State, state: State, item: Value) -> Turn:
            origin, shape, before, absolute = state
            table = self._seen(engine.entry(Function(self.codes["turn"]), (body, fixed, shape, item)))
            moments = {x.identity: weight for x, weight in table.stops.items() if type(x) is Moment}
            plan.require([own for _, _, own, _ in moments])
            moments |= {(after, (), (), absolute): weight for after, weight in table.values.items()}
            again, leave = dict[Any, Any](), dict[Any, Any]()
            for (after, product, own, flavour), weight in moments.items():
                if (own, flavour) == (before, absolute):
                    (again if after[0][0] == AGAIN else leave)[origin, after, product, absolute] = weight
            counts = not before and not absolute
            return (
                again,
                leave,
                {},
                {x: w for x, w in table.stops.items() if counts and type(x) is not Moment},
            )

        states = {
            (x, start, x, absolute): 1 for x in [(), *plan.products(start[1])] for absolute in (False, True)
        }
        table = Table({}, {})
        for (origin, shape, product, absolute), weight in engine.for_each(
            None, turn, items, uses_item, (), states, {}, table.stops
        ).items():
            if product:
                table.stops[Moment((shape, product, origin, absolute))] = weight
            elif not absolute:
                table.values[shape] = weight
        return table

    # The end of a run

    def _size(self, coefficient: Any) -> Any:
        """At least its absolute value."""
        if isinstance(coefficient, Unknown):
            return over(coefficient * coefficient + 1, 2)
        if surely_less(0, coefficient):
            return coefficient
        return greater(coefficient, -coefficient) if type(coefficient) is Real else -coefficient

    def _product(self, slots: Monomial, numbers: dict[int, Any], absolute: bool) -> Polynomial:
        product: Polynomial = reduce(times, [polynomial_of(numbers[slot]) for slot in slots], {(): 1})
        for coefficient in product.values():
            if isinstance(coefficient, Unknown):
                self.plan.has_unknowns = True
                self.engine.frame.low = min(self.engine.frame.low, coefficient.low)
        return {monomial: self._size(x) for monomial, x in product.items()} if absolute else product

    def terms_of(self, number: Any) -> Polynomial:
        return self._product((0,), {0: number}, False)

    def expected(self, polynomial: Polynomial, weight: Weight, absolute: bool = False) -> Polynomial:
        """Times the weight, with the moments of each draw put in. What is left is in the call's own symbols."""
        total: Polynomial = {}
        for draws, share in _terms(weight):
            rest = polynomial
            for draw in reversed(draws):
                split = [(tuple([slot for x, slot in m if x == draw]), m, c) for m, c in rest.items()]
                self.plan.require([product for product, _, _ in split])
                rest = {}
                for product, monomial, coefficient in split:
                    others = {tuple([symbol for symbol in monomial if symbol[0] != draw]): coefficient}
                    for key, x in times(others, self.draws[draw].get((product, absolute), {})).items():
                        add_term(rest, key, x)
            for monomial, coefficient in rest.items():
                add_term(total, monomial, share * coefficient)
        return total

    def chance(self, weight: Weight) -> Weight:
        return self.expected({(): 1}, weight).get((), 0)

    def ended(self, stops: Weights) -> Weights:
        """Stops with plain weights. A cut-off run would leave every moment unknown."""
        if self.engine.horizon.cutting and any(type(outcome) is Cut for outcome in stops):
            raise CutShort
        return {outcome: self.chance(weight) for outcome, weight in stops.items()}

    def summary(self, out: Weights, stops: Weights, owner: Any) -> tuple[Weights, Weights]:
        """The run's outcomes as shapes and moments."""
        values, stops = dict[Any, Any](), self.ended(stops)
        for value, weight in out.items():
            shape, numbers = self.plan.shape(value, owner)
            add_weight(values, shape, self.chance(weight))
            self.engine.spend(4 + 8 * len(numbers))
            for product in self.plan.products(shape[1]):
                for absolute in (False, True):
                    mean = self.expected(self._product(product, numbers, absolute), weight, absolute)
                    for monomial, coefficient in mean.items():
                        own = tuple([slot for _, slot in monomial])
                        add_weight(stops, Moment((shape, product, own, absolute)), coefficient)
        return values, stops


class CutShort(Exception):
    """A run with symbols reached the horizon."""
