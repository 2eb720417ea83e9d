"""Every example must print what its comments say."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest
from support import ROOT, check_expectations, quiet

EXAMPLES = ROOT / "examples"
DILEMMA = EXAMPLES / "prisoners_dilemma.ol"


@pytest.mark.parametrize("path", sorted(set(EXAMPLES.glob("*.ol")) - {DILEMMA}), ids=lambda path: path.name)
def test_example(path):
    check_expectations(path)


def test_the_prisoners_dilemma_is_an_equilibrium_of_bayesian_best_responses():
    """Rounds are (my move, theirs), with 1 to cooperate. Only the strategies come from the interpreter."""
    interpreter = quiet()
    check_expectations(DILEMMA, interpreter)
    payoff = {(0, 1): 4, (1, 1): 3, (0, 0): 1, (1, 0): 0}

    @cache
    def strategy(me, rounds):
        return interpreter.eval(f"prob(player({me}), {[[moves[0], list(moves)] for moves in rounds]})")

    def swapped(rounds):
        return tuple(moves[::-1] for moves in rounds)

    def likelihood(cooperates, rounds):
        return prod(abs(1 - theirs - cooperates(rounds[:t])) for t, (_, theirs) in enumerate(rounds))

    def evidence(me, rounds):
        return (
            2 * likelihood(lambda past: past[-1][0] if past else 1, rounds)
            + likelihood(lambda past: Fraction(1, 2), rounds)
            + 7 * likelihood(lambda past: strategy(1 - me, swapped(past)), rounds)
        )

    def value(me, rounds, mine):
        if len(rounds) == 3:
            return 0
        futures = [(*rounds, (mine, theirs)) for theirs in (0, 1)]
        return sum(
            evidence(me, later) * (payoff[later[-1]] + max(value(me, later, a) for a in (0, 1)))
            for later in futures
        ) / Fraction(evidence(me, rounds))

    for me, length in product((0, 1), range(3)):
        for rounds in product(payoff, repeat=length):
            gain = value(me, rounds, 1) - value(me, rounds, 0)
            assert gain == 0 or strategy(me, rounds) == (gain > 0)

    plays = {
        " ".join("DC"[a] + "DC"[b] for a, b in rounds): likelihood(
            lambda past: strategy(0, swapped(past)), swapped(rounds)
        )
        * likelihood(lambda past: strategy(1, swapped(past)), rounds)
        for rounds in product(payoff, repeat=3)
    }
    assert interpreter.eval("dist(game)") == {moves: p for moves, p in plays.items() if p}


@pytest.mark.parametrize(
    ("copy", "move"), [("0", "defect"), ("1/2", "defect"), ("0.501", "cooperate"), ("1", "cooperate")]
)
def test_the_twin_cooperates_just_above_one_half(copy, move):
    interpreter = quiet()
    interpreter.run_file(EXAMPLES / "twin_dilemma.ol")
    assert interpreter.eval(f"jointAIXI(prior({copy}), MOVES, payoff, 1, 1)([])") == move
