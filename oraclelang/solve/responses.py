"""Best responses in floating point, for a large cycle. With one decision maker, this is policy iteration."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpq

from oraclelang.graph.arrays import Array, LongFloats
from oraclelang.graph.linear import Singular
from oraclelang.graph.newton import newton
from oraclelang.graph.rows import RATIO, Point
from oraclelang.graph.vectorised import Entries, Vectorised
from oraclelang.limits import check_time

_MOST_ROUNDS = 300
_SETTLED = 1e-13
_POLISHED_BITS, _MARGIN = 320, 1e4


class Model:
    """A vectorised graph with the layout of its gates. Its unknowns are the chances, then the other inputs."""

    def __init__(self, vectorised: Vectorised) -> None:
        self.vectorised = vectorised
        self.graph, self.numbers = vectorised.graph, vectorised.numbers
        self.sizes = np.array([len(gate.chances) for gate in self.graph.gates], int)
        self.gate_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.options, self.inputs = len(self.gate_of), len(vectorised.inputs)
        # A loop starts from 0, where its least solution is sought, but nothing may be divided by that.
        divisors = {rows[1] for kind, rows in zip(self.graph.kinds, self.graph.operands) if kind == RATIO}
        looped = [int(row in divisors) for row in vectorised.inputs[len(self.graph.free) :]]
        self.origin = self.numbers.array([0.5] * len(self.graph.values) + looped)
        self.on_loops = np.arange(len(self.origin)) >= len(self.graph.values)

    def per_gate(self, operation: Any, array: Array) -> Array:
        return operation.reduceat(array, self.starts)[self.gate_of] if self.options else array

    def normalised(self, weights: Array) -> Array:
        return weights / self.per_gate(np.add, weights)

    @np.errstate(all="ignore")
    def settled(self, chances: Array, solving: Array = None) -> tuple[Array, Array]:
        """The other inputs that these chances lead to, and the utilities there. A mask may limit which move."""
        rest = self.origin.copy()
        moving = np.arange(len(rest)) if solving is None else np.flatnonzero(solving)

        def corrected(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Any]:
            rest = state[0].copy()
            outputs, slopes = self.vectorised.evaluate(np.concatenate([chances, rest]))
            definitions = outputs[self.options :][moving]
            if not self.numbers.finite(outputs):  # a 0/0 at the start
                rest[moving] = [x if abs(x) < np.inf else 0 for x in definitions]
                return (rest, outputs), np.inf
            residual = definitions - rest[moving]
            floor = 1e-287 if state[1] is None else 0.1
            size = (np.abs(residual) / (np.abs(rest[moving]) + floor)).max(initial=0)
            if size > _SETTLED:
                rest[moving] += self._corrector(slopes, moving)(residual[:, None])[:, 0]
            return (rest, outputs), size

        rest, outputs = newton(corrected, (rest, None), _SETTLED, most_steps=80, patience=80).point
        return rest, outputs[: self.options]

    def _corrector(self, slopes: list[Array], moving: Array) -> Callable[[Array], Array]:
        """Newton's step for some of the inputs that are not chances, from their residuals."""
        places, ones = np.arange(len(moving)), self.numbers.zeros(len(moving)) + 1
        by_output = Entries(places, self.options + moving, -ones)
        by_unknown, direct = Entries(self.options + moving, places, ones), Entries(places, places, ones)
        return self.vectorised.solver(slopes, by_output, by_unknown, direct)

    def point(self, chances: Array, rest: Array) -> Point:
        return {row: mpq(x) for row, x in zip(self.graph.free, [*chances.tolist(), *rest.tolist()])}

    def best_responses(self) -> Iterator[tuple[set[int], Point]]:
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
                with suppress(Singular), gmpy2.context(precision=_POLISHED_BITS):
                    playing = self._polished(playing, rest, shortfall <= 1e-8 * size)
                yield (
                    {row for row, chosen in zip(self.graph.free, playing) if chosen},
                    self.point(playing * 1.0, rest),
                )
                return
            if repeated or (len(seen) > 30 and self.inputs == self.options):
                return
            playing = best

    def _is_close(self, options: Array) -> bool:
        """Whether some gate has two of these options that are not one row."""
        slots = self.vectorised.outputs[: self.options]
        return bool((self.per_gate(np.maximum, slots * options) != slots)[options].any())

    @np.errstate(all="ignore")
    def _polished(self, playing: Array, rest: Array, close: Array) -> Array:
        """Policy iteration goes on among gaps that doubles cannot show, as between two routes far from any wall.

        Residuals are taken in long floats, and corrected in doubles. A gap counts once it is well above them.
        """
        if not (len(rest) and self._is_close(close)):
            return playing
        long = Vectorised(self.graph, LongFloats())
        precise, correct, before = long.numbers.array(rest.tolist()), None, np.inf
        for _ in range(_MOST_ROUNDS):
            check_time()
            counts = self.per_gate(np.add, playing * 1)
            shares = long.numbers.array([0, *[mpq(1, count + 1) for count in range(counts.max())]])
            outputs, _ = long.evaluate(np.concatenate([shares[playing * counts], precise]), with_slopes=False)
            utilities, residual = outputs[: self.options], (outputs[self.options :] - precise).astype(float)
            shortfall = (self.per_gate(np.maximum, utilities) - utilities).astype(float)
            error, rounding = np.abs(residual).max(), np.abs(rest).max() * 2.0 ** (32 - _POLISHED_BITS)
            close = shortfall <= _MARGIN * max(error, rounding)
            if not close[playing].all():
                playing, correct, before = close, None, np.inf
            elif not (rounding < error < before / 2 and self._is_close(close)):
                break
            else:
                if correct is None:
                    slopes = self.vectorised.evaluate(np.concatenate([playing / counts, rest]))[1]
                    correct = self._corrector(slopes, np.arange(len(rest)))
                precise, before = precise + correct(residual[:, None])[:, 0], error
        return playing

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
