"""From a point near a solution to the solution itself.

Knowing which options are in play turns the conditions into equations, which Newton's method solves to hundreds
of digits, enough to recognise fractions. Where the equations leave a continuum, chances that are equal near
the solution are kept equal, and the remaining freedom is pinned to simple fractions.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

import gmpy2
from gmpy2 import mpfr, mpq

from oraclelang.oracles.solver.check import (
    TREMBLE_PRECISION,
    at_least,
    margin,
    tremble_size,
    trembled,
    verified,
)
from oraclelang.oracles.solver.circuit import Circuit
from oraclelang.oracles.solver.evaluation import Evaluation, ImpossibleEvidence, Point, recognised
from oraclelang.oracles.solver.linear import CONSTANT, Echelon, Row, Singular, add_multiple
from oraclelang.runtime.inexact import simplest_between

Demands = tuple[tuple[int, Any], ...]  # rows, and the value that each must take
_ROUND_DENOMINATOR = 500
_SLACKS = (mpq(1, 5), mpq(1, 1000))
_PIN_ORDERS = 6
_PATIENCE = 12


class Guess(NamedTuple):
    """`near` has a number for each free row. For an option out of play it is only the rate of that mistake."""

    near: Point
    moving: list[int]  # the rows to solve for: options in play, and values
    tied: set[int]  # the options whose utility is the greatest of their gate
    error: Any
    fixed: Point | None = None  # chances that are given, not solved for
    demands: Demands = ()


def is_exact(circuit: Circuit, values: list[Any]) -> bool:
    return not any(type(values[row]) is mpfr for row in circuit.free)


def meets(circuit: Circuit, values: list[Any], demands: Demands) -> bool:
    return all(
        at_least(circuit, values[row] + slack, p) and at_least(circuit, p, values[row] - slack)
        for row, p in demands
        for slack in [margin(circuit, row, values)]
    )


def polished(circuit: Circuit, guess: Guess) -> list[Any] | None:
    """The value of every row at a checked solution, a rational one if any is found."""
    inexact = None
    for point, rates in _proposals(circuit, guess):
        values = verified(circuit, point, rates)
        if values and meets(circuit, values, guess.demands):
            if is_exact(circuit, values) or circuit.noise:
                return values
            inexact = inexact or values
    return inexact


def settled_values(circuit: Circuit, guess: Guess) -> Point:
    """A point that solves the guess's equations, whether or not its options are the best. Nothing is rounded to 0."""
    for point, _ in _proposals(circuit, guess, rounding=False):
        return point
    raise Singular


def _proposals(circuit: Circuit, guess: Guess, rounding: bool = True) -> Iterator[tuple[Point, Point]]:
    base = dict.fromkeys(circuit.free, 0) | (guess.fixed or {})
    if rounding and not circuit.noise:
        reach = mpq(min(10 * guess.error, 1e-4))
        rounded = {
            row: simplest_between(x - reach * abs(x), x + reach * abs(x), _ROUND_DENOMINATOR)
            for row in guess.moving
            for x in [mpq(guess.near[row])]
        }
        if None not in rounded.values():
            yield base | rounded, {}
    try:
        yield from _Newton(circuit, guess, base, None, rounding).proposals()
    except ImpossibleEvidence:
        out = [
            row for gate in circuit.gates for row in gate.chances if row not in guess.moving and not base[row]
        ]
        least = min((guess.near[row] for row in out), default=0)
        with_rates: list[Point] = [{}, {row: guess.near[row] / least for row in out}] if least else [{}]
        for rates in with_rates:
            with gmpy2.context(precision=TREMBLE_PRECISION * circuit.precision):
                proposals = list(_Newton(circuit, guess, base, rates, rounding).proposals())
            yield from proposals


class _Newton:
    """With `rates`, the equations are taken under small mistakes, and the rates listed may move too."""

    def __init__(
        self, circuit: Circuit, guess: Guess, base: Point, rates: Point | None, rounding: bool
    ) -> None:
        self.circuit = circuit
        self.guess = guess
        self.base = base
        self.rates = rates
        self.rounding = rounding
        self.start = {row: mpfr(x) for row, x in (rates or {}).items()}
        self.start |= {row: mpfr(guess.near[row]) for row in guess.moving}
        if rates is None and circuit.gates:
            out = {row for row, value in base.items() if not value and row not in self.start}
            tied = [utility for gate in circuit.gates for row, utility in zip(*gate) if row in guess.tied]
            held = [circuit.data[row][0] for row in circuit.values] + [row for row, _ in guess.demands]
            self.circuit = circuit.without(out, [*circuit.free, *tied, *held])

    def _split(self, unknowns: Point) -> tuple[Point, Point]:
        rates = {row: unknowns[row] for row in self.rates or ()}
        return self.base | {row: unknowns[row] for row in self.guess.moving}, rates

    def _equations(self, unknowns: Point) -> list[Row]:
        """Linearised: each is a residual, under CONSTANT, and its derivatives by (row,)."""
        circuit, (point, rates) = self.circuit, self._split(unknowns)
        seeds: dict[int, Row] = {
            row: {(row,): tremble_size(circuit) if row in rates else 1} for row in unknowns
        }
        if self.rates is None:
            evaluation = Evaluation(circuit, point, snap=False)
        else:
            if min(rates.values(), default=1) <= 0:
                raise Singular
            evaluation = Evaluation(
                circuit, {r: mpfr(x) for r, x in trembled(circuit, point, rates).items()}, {}, False
            )
        values, gradients = evaluation.values, evaluation.gradients(seeds)

        def difference(first: int, second: int, factor: Any = 1) -> Row:
            equation = {**gradients.get(first, {}), CONSTANT: values[first] - factor * values[second]}
            add_multiple(equation, -factor, gradients.get(second, {}))
            return equation

        equations = []
        for gate in circuit.gates:
            moving = [row for row in gate.chances if row in unknowns and row not in rates]
            if moving:
                equations.append(
                    {(row,): 1 for row in moving} | {CONSTANT: sum(point[r] for r in gate.chances) - 1}
                )
        for gate in circuit.gates:
            tied = [utility for chance, utility in zip(*gate) if chance in self.guess.tied]
            equations += [difference(utility, tied[0]) for utility in tied[1:]]
        equations += [difference(row, circuit.data[row][0]) for row in circuit.values]
        return equations + [difference(row, 0, wanted) for row, wanted in self.guess.demands]

    def _pins(self, slack: Any, turn: int) -> Iterator[Row]:
        """Conditions on the unknowns themselves, to be used as far as there is freedom for them."""
        start, rows = self.start, self.guess.moving
        ranked = sorted(rows, key=start.__getitem__)
        for first, second in pairwise(ranked) if turn == 0 else ():
            if start[second] - start[first] <= 1e-9 * abs(start[first]):
                yield {first: 1, second: -1}
        shift = (turn // 2) * len(rows) // (_PIN_ORDERS // 2)
        for row in [*(self.rates or ()), *(rows[shift:] + rows[:shift])[:: -1 if turn % 2 else 1]]:
            x = mpq(start[row])
            reach = slack * (min(x, 1 - x) if 0 < x < 1 else abs(x))
            yield {row: 1, CONSTANT: -simplest_between(x - reach, x + reach)}

    def proposals(self) -> Iterator[tuple[Point, Point]]:
        try:
            first = self._equations(self.start)
        except ImpossibleEvidence:
            raise
        except Singular:
            return
        tried = set()
        for turn in range(_PIN_ORDERS):
            for slack in _SLACKS:
                echelon = Echelon(min(gmpy2.sqrt(self.guess.error), 1e-3))
                kept = [index for index, equation in enumerate(first) if echelon.add(equation)]
                pins = []
                for pin in self._pins(slack, turn):
                    if len(echelon.pivots) == len(self.start):
                        break
                    pins += [pin] * echelon.add(_linearised(pin, self.start))
                if (mark := str(pins)) not in tried:
                    tried.add(mark)
                    with suppress(Singular):
                        yield from self._converged(echelon, kept, pins)
                if not pins:
                    return

    def _step(self, unknowns: Point, kept: list[int], pins: list[Row]) -> Echelon:
        equations, echelon = self._equations(unknowns), Echelon()
        for equation in [
            *(_linearised(pin, unknowns) for pin in pins),
            *(equations[index] for index in kept),
        ]:
            echelon.add(equation)
        return echelon

    def _converged(self, echelon: Echelon, kept: list[int], pins: list[Row]) -> Iterator[tuple[Point, Point]]:
        precision = self.circuit.precision
        unknowns, close, size, stalled = dict(self.start), mpfr(2) ** (24 - precision // 2), mpfr("inf"), 0
        for steps in range(precision):
            change = echelon.solution()
            unknowns = {row: x + change.get((row,), 0) for row, x in unknowns.items()}
            previous, size = (
                size,
                max((abs(x) / max(1, abs(unknowns[row])) for (row,), x in change.items()), default=0),
            )
            stalled += size > 0.9 * previous
            if size < close:
                break
            if stalled > _PATIENCE or (steps > _PATIENCE and self.circuit.size * steps > 1_000_000):
                return
            echelon = self._step(unknowns, kept, pins)
        error = max(size**2 * 2**40, mpfr(2) ** (64 - precision)) if size < previous / 1000 else 4 * size
        if self.rates is not None:
            error = max(error, tremble_size(self.circuit) * 2**48)
        if self.circuit.noise:  # no fraction is implied by inexact constants
            if self.rounding:
                least = self.circuit.tolerance
                yield self._split({row: x if abs(x) > least else 0 for row, x in unknowns.items()})
            yield self._split(unknowns)
            return
        found = {row: recognised(x, error * max(1, abs(x))) for row, x in unknowns.items()}
        if steps <= 1 and self.rates is None and mpfr in map(type, found.values()):
            # One step was enough, so the equations are linear, and the same step in fractions is exact.
            origin = {row: mpq(mpfr(x, 24)) for row, x in unknowns.items()}
            change = self._step(origin, kept, pins).solution()
            yield self._split({row: x + change.get((row,), 0) for row, x in origin.items()})
        yield self._split(found)


def _linearised(pin: Row, unknowns: Point) -> Row:
    slopes = {(row,): slope for row, slope in pin.items() if row != CONSTANT}
    return slopes | {
        CONSTANT: pin.get(CONSTANT, 0) + sum(slope * unknowns[row] for (row,), slope in slopes.items())
    }
