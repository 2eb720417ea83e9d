# Two reflective AIXIs play three rounds of the prisoner's dilemma. Each thinks that the other is
# probably tit-for-tat, perhaps a coin, and perhaps exactly what it really is: the other agent.
from aixi import asMachine, rAIXI

ROUNDS = 3
C, D = 1, 0
# An observation is the last round: my move, then theirs. Before the first round it reads [C, C].
REWARDS = {(D, C): 1, (C, C): 3/4, (D, D): 1/4, (C, D): 0}

def against(opponent):
    def world(oa):
        if oa == []:
            return [C, C]
        theirView = [[o[1], o[0]] for o, a in oa]
        theirMoves = [o[1] for o, a in oa[1:]]
        return [oa[-1][1], opponent(zip(theirView, theirMoves), theirView[-1])]
    return asMachine(world, REWARDS)

def titForTat(oa, o):
    return o[1]
def coin(oa, o):
    return flip()

def player(me):
    def prior():
        return against(choose({titForTat: 1/5, coin: 1/10, player(1 - me): 7/10}))
    return rAIXI(prior, REWARDS, 1, ROUNDS)

def game():
    histories, last, played = [[], []], [C, C], []
    for t in range(ROUNDS):
        seen = [last, reversed(last)]
        last = [player(me)(histories[me], seen[me]) for me in [0, 1]]
        histories = [histories[me] + [[seen[me], last[me]]] for me in [0, 1]]
        played += ["DC"[last[0]] + "DC"[last[1]]]
    return " ".join(played)

for play, p in dist(game).items():
    print(play, p)
