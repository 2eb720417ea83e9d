"""Agents that predict each other through the oracle play a Nash equilibrium, however awkward the game."""

from fractions import Fraction
from itertools import product

from random_games import Game, small_game
from sizes import seeded
from support import quiet

PENNIES = Game([2, 2], {(a, b): [int(a == b), int(a != b)] for a in (0, 1) for b in (0, 1)})
HAIR = Fraction(1, 10**30)


def test_regret_on_matching_pennies():
    even = [Fraction(1, 2)] * 2
    assert PENNIES.regret([even, even], 0) == 0
    assert PENNIES.regret([[1, 0], [Fraction(1, 4), Fraction(3, 4)]], 0) == Fraction(1, 2)


def test_random_games():
    for random in seeded(50):
        small_game(random).check_equilibrium()


def test_payoffs_from_a_billionth_to_a_billion():
    for random in seeded(15):
        sizes = random.choice([[2, 2], [2, 3], [3, 3], [4, 4], [2, 2, 2]])
        Game.drawn(sizes, lambda: Fraction(10) ** random.randint(-9, 9)).check_equilibrium()  # noqa: B023


def test_payoffs_a_hair_from_a_tie():
    for random in seeded(15):
        game = small_game(random, 2, 3)
        for paid in game.paid.values():
            paid[random.randrange(2)] += random.randint(-1, 1) * HAIR
        game.check_equilibrium()


def test_a_game_that_defeats_every_path():
    rows = [2 + HAIR, -HAIR, 2 - HAIR, HAIR]
    Game([2, 2], dict(zip(product((0, 1), repeat=2), map(list, zip(rows, [1, 2, 2, 0]))))).check_equilibrium()


def test_duplicated_actions():
    for random in seeded(10):
        game = small_game(random, 3, 3)
        copied = [[*range(size), random.randrange(size)] for size in game.sizes]
        sizes = [len(actions) for actions in copied]
        joints = zip(product(*map(range, sizes)), product(*copied))
        Game(sizes, {joint: game.paid[original] for joint, original in joints}).check_equilibrium()


def test_players_with_one_action():
    for random in seeded(2):
        for sizes in ([1], [3], [1, 1], [1, 3], [3, 1], [1, 1, 1], [2, 1, 2]):
            Game.drawn(sizes, lambda: random.randrange(3)).check_equilibrium()  # noqa: B023


def test_thresholds_a_hair_from_a_tie():
    for random in seeded(5):
        p = Fraction(random.randint(1, 98), 99)
        interpreter = quiet()
        interpreter.run(f"""
def coin(): return flip({p})
def liar(q): return not query(self, q, q)
def nudged(q): return flip({p} + 1e-30) if not query(self, q, q) else flip({p} - 1e-30)
def answers(M, x, q): return dist(lambda: query(M, x, q))
""")
        answers, coin, liar, nudged = (interpreter[name] for name in ("answers", "coin", "liar", "nudged"))
        for q in (p - HAIR, p, p + HAIR):
            assert interpreter.prob(liar, q) == q  # any other p would contradict itself
        for machine, x in ((coin, 0), (liar, p)):
            assert answers(machine, x, p - HAIR) == {1: 1}
            assert answers(machine, x, p + HAIR) == {0: 1}
        # A share a of yeses gives p + HAIR * (1 - 2a), which must equal the threshold, or pass it if a is 0 or 1.
        assert answers(nudged, p + HAIR / 2, p + HAIR / 2) == {0: Fraction(3, 4), 1: Fraction(1, 4)}
        assert answers(nudged, p + 2 * HAIR, p + 2 * HAIR) == {0: 1}
        assert answers(nudged, p - 2 * HAIR, p - 2 * HAIR) == {1: 1}
