"""usage: with_gambit.py METHOD PLAYERS ACTIONS SEED. Prints each player's mixed strategy."""

import sys

import numpy
import pygambit
from workloads import utilities

method, (players, actions, seed) = sys.argv[1], map(int, sys.argv[2:])
table = numpy.array(list(utilities(players, actions, seed).values()))
game = pygambit.Game.from_arrays(*table.T.reshape(players, *[actions] * players))
options = {"lcp": {"rational": False, "stop_after": 1}}.get(method, {})
profile = getattr(pygambit.nash, f"{method}_solve")(game, **options).equilibria[0]
for player in game.players:
    print([float(profile[strategy]) for strategy in player.strategies])
