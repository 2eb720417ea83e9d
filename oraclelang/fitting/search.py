"""A search for the lowest local minima of the divergence, with a fixed amount of work.

The search keeps a pool of the best distinct candidates. Each round proposes new ones, fresh at first and then
mostly variations on the pool, and races them: all take a few EM steps, the better half take more, and so on.
The winners join the pool. A pool tends to settle on one family of minima, so small models, which can afford
it, get several independent pools. Random choices come from a private generator with a fixed seed.
"""

from typing import NamedTuple

import numpy as np

from .model import Array, Maps, Model, Scored, Tick, normalised, state_count
from .objective import Objective, em_step
from .proposals import Proposer, prediction_distances

_SEED = 0
_FRESH_ROUNDS = 2
_LATER_FRESH_SHARE = 0.15
_RACE_STEPS = (10, 15, 40)
_POOL_SIZE = 24
# Candidates whose probabilities all agree this closely are taken to share a basin.
_SAME_BASIN = 0.2
# The work in one batch, in the unit of Objective.cost: enough to spread overhead, little enough to tick.
_BATCH_COST = 1500
# EM multiplies, so an entry must start and stay clear of zero to be able to grow.
_FLOOR = 1e-7
_SOFTENING = 0.01


class _Effort(NamedTuple):
    pools: int
    rounds: int
    entrants: int


def search(objective: Objective, old: Model, new: Model, tick: Tick) -> list[Scored]:
    """Roughly converged candidates with their divergences, best first."""
    random = np.random.default_rng(_SEED)
    distances = prediction_distances(old, new, random, tick)
    forward = Proposer(old, new, distances, random, tick)
    backward = Proposer(new, old, [distance.T for distance in distances], random, tick)
    effort = _effort(objective.cost, state_count(old) + state_count(new))
    candidates: list[Scored] = []
    for _ in range(effort.pools):
        pool: list[Scored] = []
        for round_number in range(effort.rounds):
            ancestors = pool if round_number >= _FRESH_ROUNDS else []
            starts = []
            for _ in range(effort.entrants):
                tick()
                starts.append(_start(forward, backward, ancestors, random))
            pool = _best_distinct(pool + _race(objective, starts), tick)
        candidates += pool
    return _best_distinct(candidates, tick)


def _effort(cost: float, states: int) -> _Effort:
    """Large models get fewer and smaller rounds. Tiny ones have too few minima to need many pools."""
    return _Effort(
        pools=max(1, min(states // 4, int(80 / cost), 5)),
        rounds=int(np.clip(200_000 / cost, 5, 14)),
        entrants=int(np.clip(600 / cost**0.5, 8, 48)),
    )


def _start(forward: Proposer, backward: Proposer, pool: list[Scored], random: np.random.Generator) -> Maps:
    is_fresh = not pool or random.random() < _LATER_FRESH_SHARE
    parents = [] if is_fresh else [_chosen(pool, random, greed=4), _chosen(pool, random, greed=1)]
    if random.random() < 0.5:
        return _proposal(forward, parents, random)
    return _proposal(backward, [maps.swapped() for maps in parents], random).swapped()


def _chosen(pool: list[Scored], random: np.random.Generator, greed: float) -> Maps:
    return pool[int(len(pool) * random.random() ** greed)][1]


def _proposal(proposer: Proposer, parents: list[Maps], random: np.random.Generator) -> Maps:
    if not parents:
        return (proposer.noise, proposer.alike, proposer.anchored)[random.integers(3)]()
    if random.random() < 0.25:
        return proposer.crossed(*parents)
    return (proposer.blurred, proposer.shifted, proposer.regrown)[random.integers(3)](parents[0])


def _softened(matrix: Array) -> Array:
    return normalised(matrix + _SOFTENING / len(matrix))


def _race(objective: Objective, starts: list[Maps]) -> list[Scored]:
    runners = [Maps(_softened(maps.phi), _softened(maps.inverse)) for maps in starts]
    batch_size = max(1, int(_BATCH_COST / objective.cost))
    results: list[Scored] = []
    for steps in _RACE_STEPS:
        results = []
        for first in range(0, len(runners), batch_size):
            results += _improved(objective, runners[first : first + batch_size], steps)
        results.sort(key=_rank)
        runners = [maps for _, maps in results[: (len(results) + 1) // 2]]
    return results


def _improved(objective: Objective, candidates: list[Maps], steps: int) -> list[Scored]:
    batch = Maps(np.stack([maps.phi for maps in candidates]), np.stack([maps.inverse for maps in candidates]))
    divergences, pull = objective.evaluate_batch(batch)
    for _ in range(steps):
        batch = em_step(batch, pull, _FLOOR)
        divergences, pull = objective.evaluate_batch(batch)
    return [
        (float(value), Maps(phi, inverse)) for value, phi, inverse in zip(divergences, *batch, strict=True)
    ]


def _rank(candidate: Scored) -> float:
    # Mirror images differ only by rounding, which varies between processors and must not pick the winner.
    return round(candidate[0], 8)


def _best_distinct(candidates: list[Scored], tick: Tick) -> list[Scored]:
    pool: list[Scored] = []
    for divergence, maps in sorted(candidates, key=_rank):
        tick()
        if len(pool) < _POOL_SIZE and all(
            np.abs(maps.phi - kept.phi).max() > _SAME_BASIN for _, kept in pool
        ):
            pool.append((divergence, maps))
    return pool
