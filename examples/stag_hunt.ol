# A game with three equilibria: both hunt stag, both hunt hare, or each hunts stag with chance 3/4.
# Each is a reflective oracle. A run uses one; `oraclelang oracles` shows the others.
STAG = 4
HARE = 3

def payoff(mine, theirs):
    if mine == "hare":
        return HARE
    return STAG if theirs == "stag" else 0

def hunter(me):
    return argmax(["stag", "hare"], lambda mine: payoff(mine, hunter(1 - me)))

# Against a coin, hare pays 3 and stag 2, and the default oracle sets out from there.
print(dist(lambda: hunter(0)), dist(lambda: hunter(1)))  # expect: {"hare": 1} {"hare": 1}
