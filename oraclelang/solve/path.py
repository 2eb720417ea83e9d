"""Finding roughly where a solution is, by following a path to it.

For each gate, with chances a and utilities u, the path is

    aᵢ · (v − t·uᵢ) = (1 − t) · rᵢ,    Σ aᵢ = 1,

and for each value, x = t · (its definition) + (1 − t)/2. At t = 0 the only solution has chances in proportion to
the rates r, and as t nears 1 the equations become the definition of the oracle. The path stays inside the
region where every chance is positive, and for almost all r it is smooth. It is followed by predictor and
corrector in the coordinates log aᵢ and s = −log(1 − t), in which its end is a straight line.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from oraclelang.graph.arrays import Array, Doubles
from oraclelang.graph.linear import Singular
from oraclelang.graph.newton import newton
from oraclelang.graph.vectorised import Entries
from oraclelang.limits import check_time
from oraclelang.solve.refine import Guess
from oraclelang.solve.responses import Model

_MOST_STEPS = 3000
_CORRECTIONS = 7


def _joined(*parts: tuple[Any, Any, Any]) -> Entries:
    """Columns and values may be single numbers, which then stand for every row."""
    rows = np.concatenate([part[0] for part in parts])
    return Entries(rows, *[np.concatenate([part[axis] + 0 * part[0] for part in parts]) for axis in (1, 2)])


class Path:
    """A position is [log chances, other inputs, v for each gate, s]. Seed 0 has equal rates, and keeps symmetry."""

    @np.errstate(all="ignore")
    def __init__(self, model: Model, seed: int) -> None:
        self.model = model
        self.numbers = numbers = model.numbers
        random = Random(seed)
        self.rates = numbers.array([2 ** random.uniform(-2, 2) if seed else 1 for _ in range(model.options)])
        self.scales = 1 / model.spreads()
        # Damping keeps a branching process on its least solution. A linear loop has only one.
        self.damped = np.concatenate([np.ones(len(model.graph.values), bool), model.vectorised.branching])
        chances = model.normalised(self.rates)
        rest = model.settled(chances, ~self.damped)[0]
        # v absorbs these, and so stays small.
        self.zeros = model.per_gate(np.maximum, model.settled(chances, model.on_loops)[1])
        totals = (self.rates / chances)[model.starts]
        self.position = np.concatenate([numbers.log(chances), rest, totals, numbers.zeros(1)])
        self.tangent = numbers.zeros(len(self.position))
        self.tangent[-1] += 1

    def _linearised(self, position: Array, held: int) -> tuple[Array, Array]:
        """The correction that keeps one coordinate fixed, and the tangent along which that coordinate rises."""
        model, exp, options, inputs = self.model, self.numbers.exp, self.model.options, self.model.inputs
        logs, rest, totals, last = (
            position[:options],
            position[options:inputs],
            position[inputs:-1],
            len(position) - 1,
        )
        chances, remaining = exp(logs), exp(-position[-1:])[0]
        barrier, t = self.rates * exp(-position[-1] - logs), 1 - remaining
        outputs, slopes = model.vectorised.evaluate(np.concatenate([chances, rest]))
        utilities, pull = (outputs[:options] - self.zeros) * self.scales, outputs[options:] - model.origin
        strength = 1 - self.damped * remaining
        right = self.numbers.zeros(last + 1, 2)
        right[:options, 0] = totals[model.gate_of] - barrier - t * utilities
        right[options:inputs, 0] = rest - model.origin - strength * pull
        right[inputs:last, 0] = 1 - model.per_gate(np.add, chances)[model.starts]
        right[last, 1] += 1
        every, ones = np.arange(inputs), self.numbers.zeros(inputs - options) + 1
        direct = _joined(
            (every, every, np.concatenate([-barrier, -ones])),
            (every, last, np.concatenate([remaining * utilities - barrier, self.damped * remaining * pull])),
            (every[:options], inputs + model.gate_of, -1.0),
            (inputs + model.gate_of, every[:options], chances),
            (np.array([last]), held, 1.0),
        )
        by_output = Entries(every, every, np.concatenate([t * self.scales, strength]))
        by_unknown = Entries(every, every, np.concatenate([chances, ones]))
        solution = model.vectorised.solver(slopes, by_output, by_unknown, direct)(right)
        return solution[:, 0], solution[:, 1]

    def _relative(self, change: Array, position: Array) -> Array:
        """Logarithms count as they are. Values may be of any size, so they count in proportion."""
        scaled = np.abs(change)
        scaled[self.model.options : -1] /= np.maximum(1, np.abs(position[self.model.options : -1]))
        return scaled

    @np.errstate(all="ignore")
    def _corrected(
        self, position: Array, held: int, reach: float, accuracy: Any
    ) -> tuple[Array, Array, float] | None:
        options = self.model.options

        def corrected(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Any]:
            # Chances that do not sum to 1 would swamp a tiny difference between large utilities.
            logs, rest = state[0][:options], state[0][options:]
            totals = self.model.per_gate(np.add, self.numbers.exp(logs))
            position = np.concatenate([logs - self.numbers.log(totals), rest])
            change, tangent = self._linearised(position, held)
            size = self._relative(change, position).max()
            if size > max(reach, accuracy):
                raise Singular
            return (position + change, tangent), size

        steps = _CORRECTIONS + (self.numbers.bits > Doubles.bits) * 6
        try:
            (position, tangent), sizes = newton(
                corrected, (position, None), accuracy, steps, 0, contraction=0.5
            )
        except Singular:
            return None
        return position, tangent / self._relative(tangent, position).max(), float(sizes[0])

    def guesses(self, stations: list[float]) -> Iterator[Guess]:
        """Follow the path, and say what its end looks like at each of these values of s."""
        step, stations = 0.0, list(stations)
        for _ in range(_MOST_STEPS):
            check_time()
            held = int(np.argmax(self._relative(self.tangent, self.position)))
            noise = float(self.numbers.exp(self.position[-1:] - 0.69 * (self.numbers.bits - 6))[0])
            found = self._corrected(
                self.position + step * self.tangent,
                held,
                min(0.5, step / 3) + 1e-6,
                max(min(1e-4, step / 300), noise, 1e-9),
            )
            agreement = 0.0 if found is None else self._cosine(found[1])
            if found is None or (step and abs(agreement) < 0.9) or found[0][-1] < -1e-9:
                step /= 2
                if step < 1e-7:
                    break
                continue
            self.position, self.tangent = found[0], found[1] if agreement > 0 else -found[1]
            bend = found[2] / min(0.5, step / 3) if step else 0
            step = min(
                (step or 0.05) * (2 if bend < 0.15 else 1.2 if bend < 0.4 else 0.8),
                max(2, float(self.position[-1]) / 4),
            )
            if (
                self._relative(self.position, 0 * self.position)[self.model.options : -1].max(initial=0)
                > 1e30
            ):
                return
            if self.position[-1] >= stations[0]:
                yield from self._endings()
                stations = [station for station in stations if station > self.position[-1]]
                if not stations:
                    return
        if self.position[-1] > 5:
            yield from self._endings()

    def _cosine(self, other: Array) -> float:
        weights = self._relative(0 * other + 1, self.position)
        a, b = self.tangent * weights, other * weights
        return float(a @ b / ((a @ a) * (b @ b)) ** 0.5)

    def _endings(self) -> Iterator[Guess]:
        """Near the end each chance goes as a power of 1 − t: 0 if it is in play, 1 if it is beaten, between if tied."""
        model, exp = self.model, self.numbers.exp
        accuracy = exp(0 * self.position[-1:] - min(0.35 * self.numbers.bits, 700))[0]
        if found := self._corrected(self.position, len(self.position) - 1, 0.01, accuracy):
            self.position = found[0]
        logs, s, rows = self.position[: model.options], self.position[-1], model.graph.free
        near = model.point(exp(logs), self.position[model.options : model.inputs])
        powers = -self.tangent[: model.options] / max(self.tangent[-1], 1e-9)
        by_size = -logs / s
        seen = []
        for measure, in_play, tied in ((powers, 0.1, 0.9), (by_size, 0.5, 0.5), (powers, 0.1, 0.1)):
            ending = [[row for row, x in zip(rows, measure) if x < limit] for limit in (in_play, tied)]
            if ending not in seen:
                seen.append(ending)
                fading = min([float(power) for power in powers if power >= 0.1] + [1.0])
                error = 30 * exp(-self.position[-1:] * fading)[0]
                yield Guess(near, set(ending[0]), set(ending[1]), float(max(error, accuracy)))
