# One round of the prisoner's dilemma, against either a copy of oneself or a stranger who tosses a coin.
# Joint AIXI takes its own move as evidence, and cooperates just when its prior on a copy exceeds 1/2.
# A causal agent with the same hypotheses always defects.
from embedded import env, jointAIXI, optimalPolicy, xiEnvU, xiU
from values import optimalValues

COPY = 3/5  # the prior on facing a copy
MOVES = ["defect", "cooperate"]
PAYOFF = {("defect", "cooperate"): 3, ("cooperate", "cooperate"): 2, ("defect", "defect"): 1, ("cooperate", "defect"): 0}

# A hypothesis predicts my move, and then my payoff.
def twins(move):
    return lambda x: move if x == [] else PAYOFF[x[0], move]

def strangers(x):
    return choose(MOVES) if x == [] else PAYOFF[x[0], choose(MOVES)]

def prior(copy):
    return lambda: twins(choose(MOVES)) if flip(copy) else strangers

def payoff(e):
    return e

def worth(copy):
    return optimalValues(env(xiU(prior(copy))), MOVES, payoff, 1, 1)

# With the prior w, cooperating is worth 2 w + (1 - w), and defecting w + 2 (1 - w).
print(worth(COPY))  # expect: {"defect": 7/5, "cooperate": 8/5}
print("joint AIXI:", jointAIXI(prior(COPY), MOVES, payoff, 1, 1)([]))  # expect: joint AIXI: cooperate
print("causal:", optimalPolicy(xiEnvU(prior(COPY)), MOVES, payoff, 1, 1)([]))  # expect: causal: defect

curves = {move: [[n / 10, worth(n / 10)[move]] for n in range(11)] for move in MOVES}
plot(curves, "The twin dilemma", "prior on facing a copy", "value to joint AIXI")
