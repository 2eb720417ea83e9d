"""Games in normal form, played by agents that predict each other, and judged by their regret."""

from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from support import quiet

AGENTS = """
def player(me):
    def payoff(action):
        return PAID[[action if other == me else player(other) for other in range(len(SIZES))]][me]
    return argmax(range(SIZES[me]), payoff)

def mix(me):
    chances = dist(lambda: player(me))
    return [chances.get(action, 0) for action in range(SIZES[me])]
"""


class Game(NamedTuple):
    sizes: list
    paid: dict  # for each joint action, what each player gets

    @classmethod
    def drawn(cls, sizes, payoff):
        return cls(sizes, {joint: [payoff() for _ in sizes] for joint in product(*map(range, sizes))})

    def text(self):
        rows = "".join(
            f"    {list(joint)}: [{', '.join(map(str, paid))}],\n" for joint, paid in self.paid.items()
        )
        return f"SIZES = {self.sizes}\nPAID = {{\n{rows}}}\n{AGENTS}"

    def played(self, **options):
        interpreter = quiet(**options)
        interpreter.run(self.text())
        return [interpreter["mix"](me) for me in range(len(self.sizes))]

    def regret(self, mixes, me):
        """What a player would gain by switching to its best action, as a share of its range of payoffs."""
        worth = [0] * self.sizes[me]
        for joint, paid in self.paid.items():
            others = prod(Fraction(mixes[other][action]) for other, action in enumerate(joint) if other != me)
            worth[joint[me]] += paid[me] * others
        own = [paid[me] for paid in self.paid.values()]
        gain = max(worth) - sum(Fraction(chance) * value for chance, value in zip(mixes[me], worth))
        return gain / (max(own) - min(own) or 1)

    def check_equilibrium(self, **options):
        """Exact mixes have no regret at all, and two players always have exact ones."""
        try:
            mixes = self.played(**options)
            exact = not any(type(chance) is float for mix in mixes for chance in mix)
            assert exact or len(self.sizes) > 2 or options
            allowed = 0 if exact else 1e-9
            for me, mix in enumerate(mixes):
                assert min(mix) >= 0
                assert abs(sum(mix) - 1) <= allowed
                assert self.regret(mixes, me) <= allowed
        except Exception as error:
            error.add_note(self.text())
            raise


def small_game(random, most_players=4, most_actions=4):
    """Three payoffs make ties, and so degenerate games, common."""
    sizes = [random.randint(2, most_actions) for _ in range(random.randint(2, most_players))]
    return Game.drawn(sizes, lambda: random.randrange(3))
