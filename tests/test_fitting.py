"""The ontology fit, checked against a direct transcription of the objective and against derived optima."""

import math

import numpy as np
import pytest

from oraclelang.fitting import MAX_FITS, Model, fit

pytestmark = pytest.mark.filterwarnings("error")


def deterministic(successors, readings, sensors):
    identity = np.eye(len(readings))
    return Model(np.array([identity[:, table] for table in successors]), np.eye(sensors)[:, readings])


def corridor(length):
    cells = np.arange(length)
    moves = [np.maximum(cells - 1, 0), np.minimum(cells + 1, length - 1)]
    return deterministic(moves, [0] + [1] * (length - 2) + [2], 3)


def ring(length, marks=()):
    cells = np.arange(length)
    return deterministic([(cells - 1) % length, (cells + 1) % length], [int(c in marks) for c in cells], 2)


def grid(height, width):
    rows, columns = np.divmod(np.arange(height * width), width)
    moves = [
        np.clip(rows + down, 0, height - 1) * width + np.clip(columns + right, 0, width - 1)
        for down, right in [(0, 1), (0, -1), (1, 0), (-1, 0)]
    ]
    return deterministic(moves, [1] + [0] * (height * width - 1), 2)


def cycles(*lengths):
    starts = np.cumsum([0, *lengths[:-1]])
    successors = [s + (k + 1) % n for s, n in zip(starts, lengths, strict=True) for k in range(n)]
    return deterministic([successors], [0] * len(successors), 1)


def random_model(size, seed, concentration=1.0):
    random = np.random.default_rng(seed)
    transitions = random.dirichlet([concentration] * size, (2, size)).transpose(0, 2, 1)
    return Model(transitions, random.dirichlet([1] * 3, size).T)


def random_automaton(size, seed):
    random = np.random.default_rng(seed)
    return deterministic(random.integers(size, size=(2, size)), random.integers(2, size=size), 2)


def shuffled(model, seed):
    """A relabelled model, and the matrix that takes its states to the original's."""
    size = model.output.shape[1]
    back = np.eye(size)[:, np.random.default_rng(seed).permutation(size)]
    return Model(back.T @ model.transitions @ back, model.output @ back), back


def kl(truth, prediction):
    possible = truth > 0
    return float(np.sum(truth[possible] * np.log(truth[possible] / prediction[possible])))


def sensor_terms(old, new, phi, inverse):
    return kl(new.output, old.output @ phi) + kl(old.output, new.output @ inverse)


def divergence(old, new, phi, inverse):
    return (
        kl(new.transitions, inverse @ old.transitions @ phi)
        + kl(old.transitions, phi @ new.transitions @ inverse)
        + sensor_terms(old, new, phi, inverse)
    )


def checked_fit(old, new):
    """Fit, and check what holds of every result."""
    fits = fit(old, new)
    assert 1 <= len(fits) <= MAX_FITS
    for index, (phi, inverse, reported) in enumerate(fits):
        assert phi.shape == inverse.T.shape == (old.output.shape[1], new.output.shape[1])
        for matrix in (phi, inverse):
            assert matrix.min() >= 0
            assert matrix.sum(axis=0) == pytest.approx(1, abs=1e-14)
        assert reported >= 0
        assert reported == pytest.approx(fits[0].divergence, rel=1e-8, abs=1e-8)
        if math.isfinite(reported):
            assert reported == pytest.approx(divergence(old, new, phi, inverse), abs=1e-10)
        assert not any(np.allclose(phi, other.phi, atol=1e-3) for other in fits[:index])
    return fits


@pytest.fixture(scope="module")
def paper_fits():
    return checked_fit(corridor(4), corridor(5))


def test_the_papers_corridor_has_three_ties_with_the_papers_map_first(paper_fits):
    assert [found.divergence for found in paper_fits] == pytest.approx([6.793995] * 3, abs=1e-6)
    phi, inverse, _ = paper_fits[0]
    centre = np.array([[1, 0, 0, 0, 0], [0, 1, 0.5, 0, 0], [0, 0, 0.5, 1, 0], [0, 0, 0, 0, 1]])
    assert phi == pytest.approx(centre, abs=1e-9)
    assert np.array_equal(phi == 0, centre == 0)
    assert np.count_nonzero(inverse) == 6
    assert inverse == pytest.approx(inverse[::-1, ::-1], abs=1e-9)
    assert sensor_terms(corridor(4), corridor(5), phi, inverse) == pytest.approx(0, abs=1e-12)
    utilities = sorted(found.phi[3].round(6).tolist() for found in paper_fits[1:])
    assert utilities == [[0, 0, 0, 0, 1], [0, 0, 0, 0.5, 1]]


@pytest.mark.parametrize(
    ("short", "long", "best_known"),
    [(4, 6, 9.5027), (6, 9, 11.9786), (10, 12, 8.9974), (20, 20, 0), (20, 25, 23.9079), (50, 60, 51.9519)],
)
def test_shuffled_corridors_reach_the_best_known_values(short, long, best_known):
    old, new = shuffled(corridor(short), 1)[0], shuffled(corridor(long), 2)[0]
    assert checked_fit(old, new)[0].divergence <= best_known + 5e-5


def test_relabelling_states_only_relabels_the_result(paper_fits):
    (old, old_back), (new, new_back) = shuffled(corridor(4), 3), shuffled(corridor(5), 4)
    for found, original in zip(fit(old, new), paper_fits, strict=True):
        assert np.array_equal(old_back @ found.phi @ new_back.T, original.phi)
        assert np.array_equal(new_back @ found.inverse @ old_back.T, original.inverse)


def test_the_global_random_state_is_neither_read_nor_changed(paper_fits):
    np.random.seed(7)
    expected = np.random.random()
    np.random.seed(7)
    assert np.array_equal(fit(corridor(4), corridor(5))[0].inverse, paper_fits[0].inverse)
    assert np.random.random() == expected


def test_the_old_model_may_be_the_larger(paper_fits):
    best = checked_fit(corridor(5), corridor(4))[0]
    assert best.phi == pytest.approx(paper_fits[0].inverse, abs=1e-8)


@pytest.mark.parametrize(
    ("model", "symmetries"),
    [
        (random_model(30, 0), 1),
        (random_model(30, 1, concentration=0.03), 1),
        (random_automaton(40, 2), None),
        (grid(5, 6), 1),
        (ring(30, marks=[0]), 1),
        (ring(12, marks=[0, 4, 8]), 3),
        (ring(9), 9),
        (ring(40), MAX_FITS),
        # Every state here looks alike locally, so matching them needs backtracking.
        (cycles(2, 3, 4), 2 * 3 * 4),
    ],
)
def test_isomorphic_models_get_their_permutations(model, symmetries):
    new = shuffled(model, 5)[0]
    fits = checked_fit(model, new)
    assert symmetries in (None, len(fits))
    for phi, inverse, reported in fits:
        assert reported == 0
        assert set(phi.ravel()) == {0, 1}
        assert np.array_equal(inverse, phi.T)
        assert np.array_equal(inverse @ model.transitions @ phi, new.transitions)


def test_a_symmetric_model_maps_to_itself_by_the_identity_first():
    assert np.array_equal(fit(ring(6), ring(6))[0].phi, np.eye(6))


def test_nearly_isomorphic_rings_tie_at_every_rotation():
    old = ring(7)
    new = shuffled(Model(0.98 * old.transitions + 0.02 / 7, old.output), 6)[0]
    fits = checked_fit(old, new)
    assert len(fits) == 7
    assert all(found.phi.max(axis=0).min() > 0.95 for found in fits)


@pytest.mark.parametrize("old", [random_model(8, 3), random_model(12, 4, concentration=0.1)])
def test_a_split_state_is_merged_again(old):
    size = old.output.shape[1]
    merge = np.eye(size)[:, [*range(size), 0]]
    split = merge.T.copy()
    split[[0, size], 0] = 0.3, 0.7
    best = checked_fit(old, Model(split @ old.transitions @ merge, old.output @ merge))[0]
    assert best.divergence == pytest.approx(0, abs=1e-10)
    assert best.phi == pytest.approx(merge, abs=1e-8)
    assert best.inverse == pytest.approx(split, abs=1e-8)
    assert np.array_equal(best.phi == 0, merge == 0)


def test_no_small_change_improves_a_fit_of_unrelated_models():
    old, new = random_model(4, 5, concentration=0.3), random_model(6, 6, concentration=0.3)
    phi, inverse, reported = checked_fit(old, new)[0]
    for which, matrix in enumerate((phi, inverse)):
        for row, column in np.ndindex(matrix.shape):
            nudged = [phi.copy(), inverse.copy()]
            nudged[which][:, column] *= 1 - 1e-6
            nudged[which][row, column] += 1e-6
            assert divergence(old, new, *nudged) >= reported - 1e-13


def one_state(*readings):
    return Model(np.ones((2, 1, 1)), np.array(readings, dtype=float)[:, None])


def test_two_one_state_models_differ_only_by_their_sensors():
    (only,) = checked_fit(one_state(0.5, 0.5), one_state(0.25, 0.75))
    # The two KL divergences add up to the sum of (p - q) log(p / q).
    assert only.divergence == pytest.approx(math.log(3) / 4)


def test_one_state_spreads_evenly_over_a_ring():
    # Each of the ring's 8 steps is predicted by the single column of the inverse, at best with chance 1/4.
    (only,) = checked_fit(one_state(1, 0), ring(4))
    assert only.divergence == pytest.approx(8 * math.log(4))
    assert only.inverse == pytest.approx(0.25)


def test_a_sensor_symbol_that_one_model_lacks_gives_infinity_and_a_sensible_map():
    steps, output = corridor(5)
    old = Model(steps, np.vstack([output, np.zeros(5)]))
    new = Model(steps, np.vstack([0.9 * output, np.full(5, 0.1)]))
    (only,) = checked_fit(old, new)
    assert only.divergence == math.inf
    assert np.array_equal(only.phi, np.eye(5))


def test_models_with_no_sensor_symbol_in_common_are_matched_by_their_dynamics():
    steps = corridor(4).transitions
    best = checked_fit(Model(steps, np.eye(2)[:, [0] * 4]), Model(steps, np.eye(2)[:, [1] * 4]))[0]
    assert best.divergence == math.inf
    assert np.array_equal(best.phi, np.eye(4))


@pytest.mark.parametrize("chance", [1e-6, 1e-15, 1e-200])
def test_a_rare_event_keeps_its_explanation(chance):
    old = corridor(4)
    new = Model((1 - 4 * chance) * old.transitions + chance, old.output)
    best = checked_fit(old, new)[0]
    assert best.divergence < 1e-3
    assert best.phi == pytest.approx(np.eye(4), abs=1e-4)


def test_tick_can_cancel():
    calls = iter(range(2000))

    def tick():
        if next(calls, None) is None:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fit(corridor(20), corridor(25), tick)
