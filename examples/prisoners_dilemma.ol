# Two reflective AIXIs play three rounds of the prisoner's dilemma. Each thinks that the other is
# probably exactly what it really is, the other agent; but perhaps tit-for-tat, and perhaps a coin.
from agents import policyFromAgent, worldFromEnvironment
from aixi import asMachine, rAIXI
from games import facing, play

ROUNDS = 3
C, D = 1, 0
# An observation is the last round: my move, then theirs. Before the first round it reads [C, C].
REWARDS = {(D, C): 1, (C, C): 3/4, (D, D): 1/4, (C, D): 0}

def titForTat(h):
    return C if h == [] else h[-1][1][1]

def coin(h):
    return flip()

def player(me):
    def prior():
        opponent = choose({titForTat: 1/5, coin: 1/10, player(1 - me): 7/10})
        return asMachine(worldFromEnvironment(facing(opponent), [C, C]), REWARDS)
    return policyFromAgent(rAIXI(prior, REWARDS, 1, ROUNDS), [C, C])

def game():
    return " ".join("DC"[first] + "DC"[second] for first, second in play([player(0), player(1)], ROUNDS))

for moves, p in dist(game).items():
    print(moves, p)

# Every move below is a best response to its player's beliefs. Other equilibria may exist.
# expect: CC CC DD 4/441
# expect: CC CD DD 17/441
# expect: CC DC DD 17/441
# expect: CC DD DD 289/1764
# expect: CD DC DD 1/21
# expect: CD DD DD 17/84
# expect: DC CD DD 1/21
# expect: DC DD DD 17/84
# expect: DD DD DD 1/4
