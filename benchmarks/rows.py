"""What is timed, against whom, and how each answer is checked."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from peers.workloads import utilities
lazy import numpy as np  # a child's peak memory starts at that of this process

Numbers = list[list[Fraction]]  # those on each line of an output


class Peer(NamedTuple):
    name: str
    commands: list[str]  # scripts under peers/, with their arguments; the fastest that is right counts


class Row(NamedTuple):
    """Without `is_right`, each peer's number must agree with ours."""

    program: str
    settings: str
    peers: tuple[Peer, ...] = ()
    floating: bool = False
    is_right: Callable[[Numbers], bool] | None = None

    @property
    def name(self) -> str:
        return " ".join([self.program, *self.settings.split(), *["--float"] * self.floating])


def close_to(wanted: Callable[[], float]) -> Callable[[Numbers], bool]:
    return lambda numbers: math.isclose(numbers[0][0], wanted(), rel_tol=1e-9)


def is_equilibrium(players: int, actions: int, seed: int) -> Callable[[Numbers], bool]:
    def check(mixes: Numbers) -> bool:
        chances = [[float(chance) for chance in mix] for mix in mixes]
        values = [[0.0] * actions for _ in range(players)]
        for moves, paid in utilities(players, actions, seed).items():
            for who, move in enumerate(moves):
                others = math.prod(chances[i][other] for i, other in enumerate(moves) if i != who)
                values[who][move] += others * paid[who]
        means = [sum(p * value for p, value in zip(*pair)) for pair in zip(chances, values)]
        return all(abs(max(own) - mean) < 1e-3 for own, mean in zip(values, means))

    return check


def bandit_wins(belief: float, pulls: int) -> float:
    """The discounted number, by recursion over the chance that the second arm is the better."""

    def pulling(if_second: float, if_first: float) -> float:
        pays = belief * if_second + (1 - belief) * if_first
        won, lost = belief * if_second / pays, belief * (1 - if_second) / (1 - pays)
        return 0.9 * (pays * (1 + bandit_wins(won, pulls - 1)) + (1 - pays) * bandit_wins(lost, pulls - 1))

    return max(pulling(0.1, 0.7), pulling(0.9, 0.2)) if pulls else 0


def last_prediction(n: int) -> float:
    ones = sum(i % 3 != 0 for i in range(n - 1))
    weights = {k: k**ones * (11 - k) ** (n - 1 - ones) for k in range(1, 11)}
    return sum(k * weight for k, weight in weights.items()) / (11 * sum(weights.values()))


def storm(model: str, n: int, mode: str) -> Peer:
    return Peer("Storm" + ", exact" * (mode == "exact"), [f"with_storm.py {model} {n} {mode}"])


def game(players: int, actions: int, seed: int, methods: str = "") -> Row:
    commands = [f"with_gambit.py {method} {players} {actions} {seed}" for method in methods.split()]
    peers = (Peer("Gambit", commands),) * bool(commands)
    settings = f"players={players} actions={actions} seed={seed}"
    return Row("game", settings, peers, False, is_equilibrium(players, actions, seed))


def best_three(dice: int) -> float:
    """The mean of their sum. For each face, it adds how many of the three show at least that."""
    chances = [Fraction(face, 6) for face in range(1, 7)]
    return float(
        sum(
            min(k, 3) * math.comb(dice, k) * p**k * (1 - p) ** (dice - k)
            for p in chances
            for k in range(dice + 1)
        )
    )


def best_chance(n: int, column: int) -> float:
    """For `mdp`, by value iteration."""
    pays, values = np.zeros((n, n)), np.zeros((n, n))
    pays[-1, column] = 0.05
    for _ in range(1000):
        after = np.pad(pays + 0.95 * values, 1, mode="edge")
        sides = np.array([after[2:, 1:-1], after[:-2, 1:-1], after[1:-1, 2:], after[1:-1, :-2]])
        values = 0.8 * sides.max(axis=0) + 0.2 * sides.mean(axis=0)
    return values[0, 0]


def best_profit(n: int) -> float:
    """For `stock`, by value iteration."""
    stock, order, demand = np.ogrid[: n + 1, :16, :12]
    sold = np.minimum(stock + order, demand)
    left, values = stock + order - sold, np.zeros(n + 16)
    pays = np.where(stock + order <= n, 5 * sold - 2 * order - 4 * (order > 0) - left / 10, -np.inf)
    for _ in range(400):
        values[: n + 1] = (0.1 * pays + 0.9 * values[left]).mean(axis=2).max(axis=1)
    return values[0]


def alone(program: str, settings: str, is_right: Callable[[Numbers], bool]) -> Row:
    return Row(program, settings, is_right=is_right)


ROWS = [
    Row("hello", "", (Peer("FlipPy", ["with_flippy.py hello"]),)),
    Row("chain", "n=10000", (storm("chain", 10000, "exact"), storm("chain", 10000, "float"))),
    Row("chain", "n=100000", (storm("chain", 100000, "float"),), floating=True),
    Row(
        "hmm",
        "n=2000",
        (Peer("memo", ["with_memo.py loop 2000"]), Peer("FlipPy", ["with_flippy.py hmm 2000"])),
    ),
    Row("hmm", "n=20000", (Peer("memo, scan", ["with_memo.py scan 20000"]),), floating=True),
    Row(
        "schelling",
        "n=1000",
        (Peer("FlipPy", ["with_flippy.py schelling 1000"]), storm("schelling", 1000, "exact")),
    ),
    Row("tiger", "n=50", (storm("tiger", 50, "float"),)),
    Row("mdp", "n=30", (storm("mdp", 30, "exact"), storm("mdp", 30, "float"))),
    Row("mdp", "n=100", (storm("mdp", 100, "float"),), floating=True),
    Row("bayes", "n=30", (Peer("plain Python", ["with_python.py bayes 30"]),)),
    Row("grid", "n=6 horizon=5", (Peer("plain Python", ["with_python.py grid 6 5"]),)),
    Row(
        "contexts",
        "n=2000",
        (Peer("pyaixi", ["with_pyaixi.py 2000"]),),
        is_right=lambda x: abs(x[0][0]) < 0.4,
    ),
    game(10, 2, 1, "ipa gnm logit"),
    game(2, 50, 1, "ipa lcp gnm logit"),
    Row("leduc", "", (Peer("OpenSpiel", ["with_openspiel.py"]),)),
    *[game(12, 2, seed) for seed in range(1, 6)],
    alone("dilemma", "rounds=5", lambda numbers: 0 <= numbers[0][0] <= 1),
    alone("pennies", "n=1000", lambda numbers: 0.3 < numbers[0][0] < 0.7),
    alone("liars", "n=10001", close_to(lambda: 0.5)),
    alone("bandit", "lifetime=8", close_to(lambda: bandit_wins(1 / 3, 8) / 10)),
    alone("universal", "n=32", lambda numbers: numbers[0][0] < 0.05),
    alone("online", "n=2000", close_to(lambda: last_prediction(2000))),
    alone("corridors", "n=100 m=120", lambda numbers: 0 < numbers[0][0] < math.inf),
    alone("dice", "N=12", close_to(lambda: best_three(12))),
    Row("mdp", "n=100 column=33", floating=True, is_right=close_to(lambda: best_chance(100, 33))),
    alone("stock", "n=120", close_to(lambda: best_profit(120))),
    # These two values are from the Quantitative Verification Benchmark Set.
    alone("consensus", "N=4", close_to(lambda: 325 / 1024)),
    alone("herman", "N=11", close_to(lambda: 192 / 11)),
    alone(
        "herman", "N=13", close_to(lambda: 4 * 4 * 4 * 5 / 13)
    ),  # three tokens with gaps a, b, c take 4abc/N
]
