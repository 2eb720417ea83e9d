"""The shorter ways that a large decision process is taken, against value iteration in fractions and long floats."""

from fractions import Fraction
from functools import cache

import mpmath
import pytest
from support import error_of, quiet

from oraclelang import Limits

SHOP = """
    def policy(stock):
        return argmax(range(8 - stock), lambda order: profit(stock, order))
    def profit(stock, order):
        sold = min(stock + order, choose(range(5)))
        left = stock + order - sold
        if flip(1/2):
            return reward(sold, order, left)
        return profit(left, policy(left))
    """
REWARDS = {
    "small": "5 * sold - 2 * order - left / 10",
    "round": "256 * (sold - order) + 65536 * (left - 1)",
    "wide": "(sold + 1) ** 20 / 7 - (order + 2) ** 15 - 1 / (1 + left) ** 20",
}


def best_profits(reward):
    pays = cache(lambda *numbers: eval(reward, dict(zip(("sold", "order", "left"), map(Fraction, numbers)))))

    def worth(values, stock, order):
        sales = [min(stock + order, demand) for demand in range(5)]
        return sum(pays(x, order, stock + order - x) + values[stock + order - x] for x in sales) / 10

    values = [Fraction(0)] * 8
    for _ in range(250):  # each turn halves the error
        values = [max(worth(values, stock, order) for order in range(8 - stock)) for stock in range(8)]
    return values


@pytest.mark.parametrize("reward", REWARDS.values(), ids=REWARDS)
def test_many_rewards_keep_their_mean(reward):
    ol = quiet()
    ol.run(f"def reward(sold, order, left): return {reward}")
    ol.run(SHOP)
    for stock, wanted in enumerate(best_profits(reward)):
        assert abs(ol.eval(f"expect(lambda: profit({stock}, policy({stock})))") - wanted) < Fraction(
            1, 10**55
        )
    listed = ol.eval("dist(lambda: profit(0, policy(0)))")
    assert sum(x * chance for x, chance in listed.items()) == ol.eval("expect(lambda: profit(0, policy(0)))")
    assert set(listed) <= {
        eval(reward, {"sold": Fraction(s), "order": Fraction(o), "left": Fraction(x)})
        for s in range(5)
        for o in range(8)
        for x in range(8)
    }


def test_a_rare_error_is_not_rounded_away():
    reward = "def reward(sold, order, left): return 5 * sold - 2 * order + left / (7 - left)\n"
    error = error_of(reward + SHOP.replace("\n    ", "\n") + "policy(0)")
    assert "zero" in error.message and str(error).splitlines()[0].startswith("<string>:1:")


def test_an_error_in_a_shared_ending_lists_each_place_once():
    error = error_of("""
        def half(x): return 6 / x + flip()
        def twice(x): return 2 * x
        def play(n):
            x = choose(range(n))
            return twice(half(x))
        expect(play, 3)
        """)
    assert str(error).count("in play") == 1


def test_gaps_below_double_precision_decide():
    """In a corridor, going left or right first differs only by a tiny bonus far away."""
    ol = quiet(floating=True)
    ol.run("""
        def best(x): return argmax([-1, 1], lambda step: wins(x, step))
        def wins(x, step):
            onward = max(0, min(399, x + (step if flip(0.9) else -step)))
            if flip(1/2):
                return wins(onward, best(onward))
            return flip(1/2 + (1/8 if onward == 0 else 1/4 if onward == 399 else 0))
        """)
    with mpmath.workdps(200):
        pays, values = [mpmath.mpf(1) / 8, *[0] * 398, mpmath.mpf(1) / 4], [mpmath.mpf(0)] * 400
        for _ in range(450):
            after = [pay + value for pay, value in zip(pays, values)]
            sides = [(after[max(x - 1, 0)], after[min(x + 1, 399)]) for x in range(400)]
            values = [(9 * max(pair) + min(pair)) / 20 for pair in sides]
    assert ol.eval("[best(x) for x in range(400)]") == [-1 if left > right else 1 for left, right in sides]


def test_a_shared_ending_is_no_deeper():
    program = """
        def less(n): return n - 1
        def fall(n, unused):
            m = n - flip(0)
            if m == 0:
                return 1
            return fall(less(m), None)
        """
    ol = quiet(limits=Limits(depth=1000))
    ol.run(program)
    assert ol.eval("prob(lambda: fall(900, None))") == 1
