"""Fit two models to each other, and rank the maps that tie.

Both models are first put in an order that ignores their labels, so relabelling states only relabels the
result. Isomorphisms score 0, which nothing beats, so if there are any they are the answer. Otherwise a search
finds candidates, the leading ones are polished, and the symmetries of each model add their images.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from .model import Fit, Maps, Model, Scored, Tick, relabelled
from .objective import Objective
from .polish import descend, polish
from .search import search
from .symmetry import canonical_order, isomorphisms

MAX_FITS = 24

# Divergences that differ by less than this share of (1 + the best) are the same.
_TIE = 1e-9
# Candidates within this share may still tie or win: after the search, and after a first descent.
_SEARCH_MARGIN = 0.02
_DESCENT_MARGIN = 1e-5
_DESCENT_SLOPE = 1e-5
# Two maps are the same unless some probability differs by more than this.
_DISTINCT = 0.01
# The work allowed for converging one candidate, in the unit of Objective.cost.
_DESCENT_COST = 200_000
_POLISH_COST = 3_000_000


def fit(old: Model, new: Model, tick: Tick = lambda: None) -> list[Fit]:
    """The best maps found, then others with a different phi that score the same: MAX_FITS at most.

    Among ties, those that predict the sensors better come first. The search is deterministic, but does not
    prove that no better maps exist. If one model emits a sensor symbol that the other never does, the
    divergence is infinite and the maps minimise its other terms. `tick` is called every few milliseconds,
    and may raise to cancel.
    """
    old, new = _in_double_precision(old), _in_double_precision(new)
    old_order, new_order = canonical_order(old, tick), canonical_order(new, tick)
    old, new = relabelled(old, old_order), relabelled(new, new_order)
    objective = Objective(old, new, tick)
    winners = _exact_matches(old, new, tick) or _best_matches(objective, old, new, tick)
    old_ranks, new_ranks = np.argsort(old_order), np.argsort(new_order)
    return [
        Fit(
            maps.phi[np.ix_(old_ranks, new_ranks)],
            maps.inverse[np.ix_(new_ranks, old_ranks)],
            # Rounding can take a divergence of 0 just below it.
            float("inf") if objective.is_infinite else max(0.0, objective.evaluate(maps)[0]),
        )
        for maps in winners
    ]


def _in_double_precision(model: Model) -> Model:
    return Model(*(np.asarray(matrix, dtype=np.float64) for matrix in model))


def _exact_matches(old: Model, new: Model, tick: Tick) -> list[Maps]:
    matchings = islice(isomorphisms(old, new, tick), MAX_FITS)
    permutations = [np.eye(len(matching))[:, matching] for matching in matchings]
    return [Maps(phi, phi.T) for phi in permutations]


def _best_matches(objective: Objective, old: Model, new: Model, tick: Tick) -> list[Maps]:
    ties = _converged_ties(objective, search(objective, old, new, tick))
    ties.sort(key=lambda maps: round(objective.sensor_divergence(maps), 6))
    return list(islice(_distinct(_with_images(ties, old, new, tick), tick), MAX_FITS))


def _converged_ties(objective: Objective, candidates: list[Scored]) -> list[Maps]:
    descended = [
        descend(objective, maps, _DESCENT_SLOPE, _steps_for(objective, _DESCENT_COST))
        for maps in _near_best(candidates, _SEARCH_MARGIN)
    ]
    leader, *rivals = _near_best(descended, _DESCENT_MARGIN)
    polished = [polish(objective, leader, _steps_for(objective, _POLISH_COST))]
    polished += [
        polish(objective, maps, _steps_for(objective, _POLISH_COST / len(rivals))) for maps in rivals
    ]
    return _near_best(polished, _TIE)


def _steps_for(objective: Objective, cost: float) -> int:
    # A lone candidate pays the overhead of each NumPy call by itself, which Objective.cost leaves out.
    return max(100, int(cost / (objective.cost + 150)))


def _near_best(candidates: list[Scored], share: float) -> list[Maps]:
    """The candidates within a share of the best, ordered by how near, but not by mere rounding."""
    best = min(divergence for divergence, _ in candidates)
    gaps = [((divergence - best) / (1 + abs(best)), maps) for divergence, maps in candidates]
    return [maps for gap, maps in sorted(gaps, key=lambda pair: pair[0] // _TIE) if gap <= share]


def _with_images(ties: list[Maps], old: Model, new: Model, tick: Tick) -> Iterator[Maps]:
    """Each tie, followed by what the symmetries of either model make of it."""
    of_old = list(islice(isomorphisms(old, old, tick), 1, MAX_FITS))
    of_new = list(islice(isomorphisms(new, new, tick), 1, MAX_FITS))
    for phi, inverse in ties:
        yield from chain(
            [Maps(phi, inverse)],
            (Maps(phi[order], inverse[:, order]) for order in of_old),
            (Maps(phi[:, order], inverse[order]) for order in of_new),
        )


def _distinct(candidates: Iterable[Maps], tick: Tick) -> Iterator[Maps]:
    seen: list[Maps] = []
    for maps in candidates:
        tick()
        if all(np.abs(maps.phi - other.phi).max() > _DISTINCT for other in seen):
            seen.append(maps)
            yield maps
