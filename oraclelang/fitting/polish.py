"""Converge a pair of maps to a local minimum, with exact zeros where the minimum has them.

EM finds a basin quickly but crawls to its bottom, above all where an entry is heading to zero. So each column
is written as the squares of free numbers, its roots, divided by their sum. That removes the constraints and
turns a minimum on the boundary into an ordinary one, which L-BFGS reaches quickly. The roots start at the
square roots of EM's expected counts, a scale at which a gradient step is close to an EM step. Afterwards
small entries are set to zero, and stay so if the divergence, converged again, is no worse. Entries
left at or near zero that would lower the divergence by growing are lifted, and the descent is repeated.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from .model import Array, Maps, Scored, normalised
from .objective import Objective, em_step

_MEMORY = 8
_EM_STEP_LENGTH = 0.25
_SUFFICIENT_DECREASE = 1e-4
_MAX_HALVINGS = 20
_FINAL_SLOPE = 1e-11
_SHRINKAGE = 1e-6
_LIFT = 1e-4
_MAX_REVIVALS = 3
_ZERO_THRESHOLDS = (1e-4, 1e-7, 1e-12)
# Far smaller roots have subnormal products, which processors handle very slowly.
_LEAST_ROOT = 1e-30


class _Roots:
    """The objective as a function of one flat vector of roots."""

    def __init__(self, objective: Objective, maps: Maps) -> None:
        self._objective = objective
        self._shape = maps.phi.shape
        pulls = objective.evaluate(maps)[1]
        self.start = np.sqrt(np.concatenate([(m * p).ravel() for m, p in zip(maps, pulls, strict=True)]))

    def _matrices(self, roots: Array) -> tuple[Array, Array]:
        half = len(roots) // 2
        return roots[:half].reshape(self._shape), roots[half:].reshape(self._shape[::-1])

    def maps(self, roots: Array) -> Maps:
        return Maps(*(normalised(matrix**2) for matrix in self._matrices(roots)))

    def evaluate(self, roots: Array) -> tuple[float, Array]:
        maps = self.maps(roots)
        divergence, pulls = self._objective.evaluate(maps)
        gradients = [
            matrix * ((entries * pull).sum(axis=0) - pull) * (2 / (matrix**2).sum(axis=0))
            for matrix, entries, pull in zip(self._matrices(roots), maps, pulls, strict=True)
        ]
        return divergence, np.concatenate([gradient.ravel() for gradient in gradients])


def _direction(gradient: Array, history: deque[tuple[Array, Array, float]]) -> Array:
    """The L-BFGS direction, from recent (move, change of gradient, their inner product) triples."""
    if not history:
        return -_EM_STEP_LENGTH * gradient
    direction = -gradient
    shares = []
    for move, change, curvature in reversed(history):
        shares.append(float(move @ direction) / curvature)
        direction -= shares[-1] * change
    _, change, curvature = history[-1]
    direction *= curvature / float(change @ change)
    for move, change, curvature in history:
        direction += (shares.pop() - float(change @ direction) / curvature) * move
    return direction


def descend(objective: Objective, maps: Maps, slope: float, max_steps: int) -> Scored:
    """Run L-BFGS until no derivative exceeds `slope`. Zero entries stay zero."""
    problem = _Roots(objective, maps)
    roots = problem.start
    divergence, gradient = problem.evaluate(roots)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
    for _ in range(max_steps):
        if np.abs(gradient).max() <= slope:
            break
        move = _direction(gradient, history)
        for _ in range(_MAX_HALVINGS):
            trial = roots + move
            trial[(np.abs(trial) < _LEAST_ROOT) & (roots != 0)] = _LEAST_ROOT
            trial_divergence, trial_gradient = problem.evaluate(trial)
            # The gradient stays informative after the divergence has stopped changing beyond rounding.
            allowed = _SUFFICIENT_DECREASE * float(gradient @ move) + _rounding(divergence)
            if trial_divergence <= divergence + allowed:
                break
            move /= 2
        else:
            break
        change = trial_gradient - gradient
        if (curvature := float(move @ change)) > 0:
            history.append((move, change, curvature))
        else:
            history.clear()
        roots, divergence, gradient = trial, trial_divergence, trial_gradient
    return divergence, problem.maps(roots)


def polish(objective: Objective, maps: Maps, max_steps: int) -> Scored:
    """The divergence and maps of the local minimum below `maps`."""
    divergence, maps = _settled(objective, maps, max_steps)
    for _ in range(_MAX_REVIVALS):
        pulls = objective.evaluate(maps)[1]
        stuck = [_stuck_entries(matrix, pull) for matrix, pull in zip(maps, pulls, strict=True)]
        if not any(entries.any() for entries in stuck):
            break
        lifted = Maps(*(normalised(m + _LIFT * entries) for m, entries in zip(maps, stuck, strict=True)))
        lifted_divergence, lifted = _settled(objective, lifted, max_steps // 4)
        if lifted_divergence >= divergence - _rounding(divergence):
            break
        divergence, maps = lifted_divergence, lifted
    return divergence, maps


def _stuck_entries(matrix: Array, pull: Array) -> NDArray[np.bool_]:
    """Entries that should grow, but whose roots are too near zero to feel it."""
    stuck: NDArray[np.bool_] = (matrix < _LIFT) & (pull > (1 + 1e-7) * (matrix * pull).sum(axis=0))
    return stuck


def _settled(objective: Objective, maps: Maps, max_steps: int) -> Scored:
    divergence, maps = descend(objective, maps, _FINAL_SLOPE, max_steps)
    for threshold in _ZERO_THRESHOLDS:
        pruned = _pruned(objective, maps, threshold)
        if objective.explains_everything(pruned):
            pruned_divergence, pruned = descend(objective, pruned, _FINAL_SLOPE, max_steps // 4)
            if pruned_divergence <= divergence + 10 * _rounding(divergence):
                return pruned_divergence, pruned
    return divergence, maps


def _pruned(objective: Objective, maps: Maps, threshold: float) -> Maps:
    """Zero the entries below a share of their column's largest, except those that a rare event needs.

    To tell them apart, shrink them all and take an EM step: the needed ones spring back.
    """
    shrunk = Maps(*(np.where(m < threshold * m.max(axis=0), m * _SHRINKAGE, m) for m in maps))
    regrown = em_step(shrunk, objective.evaluate(shrunk)[1])
    return Maps(*(normalised(m * (r > m * _SHRINKAGE**0.5)) for m, r in zip(maps, regrown, strict=True)))


def _rounding(divergence: float) -> float:
    return 1e-13 * (1 + abs(divergence))
