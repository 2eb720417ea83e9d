# The Big Match, a stochastic game. Each day the hider picks a bit, and the seeker scores 1 by naming it. Once the
# seeker names 1, that day's score is repeated for ever. Stopping with chance 1 - GAMMA does the discounting,
# and turns the endless game into a finite cycle.
GAMMA = 9/10

def score(named, hidden):
    if named == 1 or not flip(GAMMA):
        return named == hidden
    return score(seeker(), hider())

def seeker():
    return argmax([0, 1], lambda named: score(named, hider()))

def hider():
    return argmax([0, 1], lambda hidden: -score(seeker(), hidden))

# The hider is indifferent when the seeker names 1 with chance (1 - GAMMA) / (2 - GAMMA).
print("the seeker names 1 with chance", prob(seeker))  # expect: the seeker names 1 with chance 1/11
print("the hider picks 1 with chance", prob(hider))  # expect: the hider picks 1 with chance 1/2
print("the game is worth", expect(lambda: score(seeker(), hider())))  # expect: the game is worth 1/2
