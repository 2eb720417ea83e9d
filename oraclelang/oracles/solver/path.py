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

from oraclelang.limits import check_time
from oraclelang.oracles.solver.arrays import Array, Doubles
from oraclelang.oracles.solver.linear import Singular
from oraclelang.oracles.solver.polish import Guess
from oraclelang.oracles.solver.vectorised import Entries, Vectorised

_MOST_STEPS = 3000
_MOST_ROUNDS = 300
_CORRECTIONS = 7


def _joined(*parts: tuple[Any, Any, Any]) -> Entries:
    """Columns and values may be single numbers, which then stand for every row."""
    rows = np.concatenate([part[0] for part in parts])
    return Entries(rows, *[np.concatenate([part[axis] + 0 * part[0] for part in parts]) for axis in (1, 2)])


class Model:
    """A vectorised circuit with the layout of its gates. Its unknowns are the chances, then the other inputs."""

    def __init__(self, vectorised: Vectorised) -> None:
        self.vectorised = vectorised
        self.circuit, self.numbers = vectorised.circuit, vectorised.numbers
        self.sizes = np.array([len(gate.chances) for gate in self.circuit.gates], int)
        self.gate_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.options, self.inputs = len(self.gate_of), len(vectorised.inputs)
        self.origin = self.numbers.array([0.5] * len(self.circuit.values) + [0] * len(vectorised.branching))
        self.on_loops = np.arange(len(self.origin)) >= len(self.circuit.values)

    def per_gate(self, operation: Any, array: Array) -> Array:
        return operation.reduceat(array, self.starts)[self.gate_of] if self.options else array

    def normalised(self, weights: Array) -> Array:
        return weights / self.per_gate(np.add, weights)

    def settled(self, chances: Array, solving: Array = None) -> tuple[Array, Array]:
        """The other inputs that these chances lead to, and the utilities there. A mask may limit which move."""
        rest = self.origin.copy()
        moving = np.arange(len(rest)) if solving is None else np.flatnonzero(solving)
        places, ones = np.arange(len(moving)), self.numbers.zeros(len(moving)) + 1
        for attempt in range(80):
            check_time()
            outputs, slopes = self.vectorised.evaluate(np.concatenate([chances, rest]))
            residual = (outputs[self.options :] - rest)[moving]
            if not self.numbers.finite(outputs):
                if attempt > 4:
                    break
                rest[moving] = [
                    x if abs(x) < np.inf else 0 for x in outputs[self.options :][moving]
                ]  # a 0/0 at the start
            elif (np.abs(residual) <= 1e-13 * np.abs(rest[moving]) + 1e-300).all() or (
                attempt and np.abs(residual).max() < 1e-14
            ):
                return rest, outputs[: self.options]
            else:
                by_output, by_unknown = (
                    Entries(places, self.options + moving, -ones),
                    Entries(self.options + moving, places, ones),
                )
                rest[moving] += self.vectorised.solve(
                    slopes, by_output, by_unknown, Entries(places, places, ones), residual[:, None]
                )[:, 0]
        raise Singular

    def point(self, chances: Array, rest: Array) -> dict[int, Any]:
        return dict(zip(self.circuit.free, [*chances.tolist(), *rest.tolist()]))

    def best_responses(self) -> Iterator[tuple[list[int], dict[int, Any]]]:
        """Policy iteration from even chances. Yields the options in play if it comes to rest."""
        playing, seen = np.ones(self.options, bool), set()
        for _ in range(_MOST_ROUNDS):
            seen.add(playing.tobytes())
            try:
                rest, utilities = self.settled(self.normalised(playing * 1.0))
            except Singular:
                rest, utilities = self.settled(self.normalised(playing + 1e-9))
            shortfall = self.per_gate(np.maximum, utilities) - utilities
            size = self.per_gate(np.maximum, np.abs(utilities))
            best = shortfall <= 1e-13 * size
            repeated = best.tobytes() in seen
            if (shortfall <= (1e-8 if repeated else 1e-13) * size)[playing].all():
                yield (
                    [row for row, chosen in zip(self.circuit.free, playing) if chosen],
                    self.point(playing * 1.0, rest),
                )
                return
            if repeated or (len(seen) > 30 and self.inputs == self.options):
                return
            playing = best

    def spreads(self) -> Array:
        """How far apart each gate's utilities are, at some fixed points. Dividing by it makes their unit irrelevant."""
        spread = size = self.numbers.zeros(self.options)
        for seed in range(3):
            random = Random(seed)  # every gate gets the same pattern, so identical players are measured alike
            pattern = [random.random() ** 3 + 0.01 for _ in range(self.sizes.max(initial=0))]
            weights = self.numbers.array([pattern[i] for count in self.sizes for i in range(count)])
            _, utilities = self.settled(self.normalised(weights), self.on_loops)
            spread = np.maximum(
                spread, self.per_gate(np.maximum, utilities) - self.per_gate(np.minimum, utilities)
            )
            size = np.maximum(size, self.per_gate(np.maximum, np.abs(utilities)))
        return np.where(
            spread > size * 2.0 ** (12 - min(self.numbers.bits, 1000)),
            spread,
            np.where(size > 0, size, size + 1),
        )


class Path:
    """A position is [log chances, other inputs, v for each gate, s]. Seed 0 has equal rates, and keeps symmetry."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model = model
        self.numbers = numbers = model.numbers
        random = Random(seed)
        self.rates = numbers.array([2 ** random.uniform(-2, 2) if seed else 1 for _ in range(model.options)])
        self.scales = 1 / model.spreads()
        # Damping keeps a branching process on its least solution. A linear loop has only one.
        self.damped = np.concatenate([np.ones(len(model.circuit.values), bool), model.vectorised.branching])
        chances = model.normalised(self.rates)
        rest = model.settled(chances, ~self.damped)[0]
        # v absorbs these, and so stays small.
        self.zeros = model.per_gate(np.maximum, model.settled(chances, model.on_loops)[1])
        totals = (self.rates / chances)[model.starts]
        self.position = np.concatenate([numbers.log(chances), rest, totals, numbers.zeros(1)])
        self.tangent = numbers.zeros(len(self.position))
        self.tangent[-1] += 1

    def _newton(self, position: Array, held: int) -> tuple[Array, Array]:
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
        solution = model.vectorised.solve(
            slopes, by_output, Entries(every, every, np.concatenate([chances, ones])), direct, right
        )
        return solution[:, 0], solution[:, 1]

    def _relative(self, change: Array, position: Array) -> Array:
        """Logarithms count as they are. Values may be of any size, so they count in proportion."""
        scaled = np.abs(change)
        scaled[self.model.options : -1] /= np.maximum(1, np.abs(position[self.model.options : -1]))
        return scaled

    def _corrected(
        self, position: Array, held: int, reach: float, accuracy: Any
    ) -> tuple[Array, Array, float] | None:
        first, previous, options = None, None, self.model.options
        for _ in range(_CORRECTIONS + (self.numbers.bits > Doubles.bits) * 6):
            # Chances that do not sum to 1 would swamp a tiny difference between large utilities.
            totals = self.model.per_gate(np.add, self.numbers.exp(position[:options]))
            position = np.concatenate([position[:options] - self.numbers.log(totals), position[options:]])
            try:
                change, tangent = self._newton(position, held)
            except Singular:
                return None
            size = self._relative(change, position).max()
            if size > (reach if previous is None else previous / 2) and size > accuracy:
                return None
            position, previous, first = position + change, size, size if first is None else first
            if size <= accuracy:
                return position, tangent / self._relative(tangent, position).max(), float(first)
        return None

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
            strain = found[2] / min(0.5, step / 3) if step else 0
            step = min(
                (step or 0.05) * (2 if strain < 0.15 else 1.2 if strain < 0.4 else 0.8),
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
        logs, s, rows = self.position[: model.options], self.position[-1], model.circuit.free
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
                yield Guess(near, ending[0] + model.circuit.values, set(ending[1]), max(error, accuracy))
