"""The divergence of a pair of maps, its gradient, and the EM step that lowers it.

With T and A for transitions and output, 0 for the old model, 1 for the new and x for a motor symbol:

    sum_x KL(T1x || inverse T0x phi) + KL(A1 || A0 phi)
  + sum_x KL(T0x || phi T1x inverse) + KL(A0 || A1 inverse)

Up to a constant this is the negative log-likelihood of each model's steps, explained by hidden detours
through the other model. Call minus the derivative by an entry of a map its pull. An entry times its pull is
the expected number of detours that use it, so normalising those products is a step of
expectation-maximisation (EM), which never raises the divergence.

A sensor symbol that only one model emits costs infinity under every map. It is left out here, so that the
remaining terms can still tell good maps from bad.
"""

import numpy as np

from .model import Array, Maps, Model, Tick, normalised, state_count

# Added to predictions, so that an impossible event is very costly but never divides by zero.
_LEAST_PREDICTION = 1e-100


class _Target:
    """The true side of a sum of KL divergences."""

    def __init__(self, probabilities: Array) -> None:
        self._support = np.flatnonzero(probabilities)
        self._weights = probabilities.ravel()[self._support]

    def compare(self, predictions: Array) -> tuple[Array, Array]:
        """For a batch of predictions: the divergences, and minus their derivatives."""
        flat = predictions.reshape(len(predictions), -1)
        ratios = (self._weights + _LEAST_PREDICTION) / (flat[:, self._support] + _LEAST_PREDICTION)
        pull = np.zeros_like(flat)
        pull[:, self._support] = ratios
        return np.log(ratios) @ self._weights, pull.reshape(predictions.shape)

    def is_possible_under(self, prediction: Array) -> bool:
        return bool(prediction.ravel()[self._support].all())


class _Simulation:
    """Half of the objective: how well `simulator` predicts `subject`."""

    def __init__(self, subject: Model, simulator: Model) -> None:
        motors, size, _ = simulator.transitions.shape
        # With the matrices of all motor symbols interleaved by row, one product serves them all.
        self._dynamics = simulator.transitions.transpose(1, 0, 2).reshape(size * motors, size)
        self._output = simulator.output
        self._steps = _Target(subject.transitions.transpose(1, 0, 2))
        self._sensors = _Target(subject.output)

    def sensor_divergence(self, there: Array) -> Array:
        return self._sensors.compare(self._output @ there)[0]

    def explains_everything(self, there: Array, back: Array) -> bool:
        steps = back @ (self._dynamics @ there).reshape(len(there), -1)
        return self._steps.is_possible_under(steps) and self._sensors.is_possible_under(self._output @ there)

    def evaluate(self, there: Array, back: Array) -> tuple[Array, Array, Array]:
        """The divergences of a batch, and the pulls on the maps into and out of the simulator."""
        batch, size, subject_size = there.shape
        moved = (self._dynamics @ there).reshape(batch, size, -1)
        step_divergence, step_pull = self._steps.compare(back @ moved)
        sensor_divergence, sensor_pull = self._sensors.compare(self._output @ there)
        moved_pull = (back.swapaxes(1, 2) @ step_pull).reshape(batch, -1, subject_size)
        there_pull = self._dynamics.T @ moved_pull + self._output.T @ sensor_pull
        return step_divergence + sensor_divergence, there_pull, step_pull @ moved.swapaxes(1, 2)


class Objective:
    """The finite part of the divergence between two models. Every evaluation calls `tick`."""

    def __init__(self, old: Model, new: Model, tick: Tick) -> None:
        in_old, in_new = old.output.any(axis=1), new.output.any(axis=1)
        self.is_infinite = bool((in_old != in_new).any())
        old, new = (Model(model.transitions, model.output[in_old & in_new]) for model in (old, new))
        self._new_by_old = _Simulation(new, old)
        self._old_by_new = _Simulation(old, new)
        self._tick = tick
        n_old, n_new, motors = state_count(old), state_count(new), len(old.transitions)
        # Roughly the microseconds that one candidate takes to evaluate. Budgets are counted in this unit
        # and never read a clock, so that load on the machine cannot change a result.
        states = n_old + n_new
        self.cost = 2 + states * (motors * (states / 200 + n_old * n_new / 4000) + len(old.output) / 40)

    def evaluate_batch(self, maps: Maps) -> tuple[Array, Maps]:
        """The divergence of each candidate, and the pull on each of its entries."""
        self._tick()
        of_new, phi_there, inverse_back = self._new_by_old.evaluate(maps.phi, maps.inverse)
        self._tick()
        of_old, inverse_there, phi_back = self._old_by_new.evaluate(maps.inverse, maps.phi)
        return of_new + of_old, Maps(phi_there + phi_back, inverse_there + inverse_back)

    def evaluate(self, maps: Maps) -> tuple[float, Maps]:
        divergences, pull = self.evaluate_batch(Maps(maps.phi[None], maps.inverse[None]))
        return float(divergences[0]), Maps(pull.phi[0], pull.inverse[0])

    def explains_everything(self, maps: Maps) -> bool:
        """Whether every possible event, however rare, is predicted to be possible."""
        return self._new_by_old.explains_everything(*maps) and self._old_by_new.explains_everything(
            *maps.swapped()
        )

    def sensor_divergence(self, maps: Maps) -> float:
        of_new = self._new_by_old.sensor_divergence(maps.phi[None])
        of_old = self._old_by_new.sensor_divergence(maps.inverse[None])
        return float(of_new[0] + of_old[0])


def em_step(maps: Maps, pull: Maps, floor: float = 0.0) -> Maps:
    """Improve the maps. Zero entries stay zero unless a positive `floor` keeps them able to grow."""
    return Maps(normalised(maps.phi * pull.phi + floor), normalised(maps.inverse * pull.inverse + floor))
