"""usage: with_flippy.py MODEL [N]. Each model is factored by hand, so that FlipPy never enumerates a long path."""

import sys

# FlipPy needs none of these, but loads them if another peer has brought them, which makes it start far slower.
sys.modules.update(dict.fromkeys(["numpy", "scipy", "sympy", "joblib", "pandas", "matplotlib"]))

from flippy import condition, flip, infer
from flippy.distributions import Categorical
from workloads import readings

K = 8


def sticky(stay):
    rest = (1 - stay) / (K - 1)
    return tuple(
        Categorical(range(K), probabilities=[stay if i == j else rest for j in range(K)]) for i in range(K)
    )


@infer
def two_heads():
    return flip(0.5) and flip(0.5)


@infer(cache_size=0)
def filtered(belief, reading):
    state = MOVES[belief.sample()].sample()
    SENSORS[state].observe(reading)
    return state


@infer(cache_size=10**6)
def first(depth):
    busy = flip(0.55)
    condition(busy == second(depth - 1).sample())
    return busy


@infer(cache_size=10**6)
def second(depth):
    busy = flip(0.55)
    if depth > 0:
        condition(busy == first(depth).sample())
    return busy


if sys.argv[1] == "hello":
    print(two_heads().prob(True))
elif sys.argv[1] == "hmm":
    MOVES, SENSORS, belief = sticky(0.7), sticky(0.8), Categorical(range(K))
    for reading in readings(int(sys.argv[2]), K):
        belief = filtered(belief, reading)
    print(belief.prob(0))
else:
    for depth in range(1, int(sys.argv[2]) + 1):  # from the bottom up, or the recursion overflows
        meeting = first(depth)
    print(meeting.prob(False))
