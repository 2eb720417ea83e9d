# An illustration of Theorems 6 to 11 in a finite class, and no proof. Every percept repeats its action.
from embedded import env, normalize, perceptProb, xiAI, xiU

def echoes(x):
    """It expects the actions 0 0 0 ..., and echoes any."""
    return x[-1] if len(x) % 2 else flip(1/10)
def falters(x):
    """It expects the actions 1 1 1 ..., and half of the time gives no echo."""
    if len(x) % 2:
        return x[-1] if flip() else diverge()
    return flip(9/10)
def prior():
    return choose([echoes, falters])

def echoChance(mu, n):
    return dist(lambda: mu([[1, 1]] * n, 1))[1]

# Jointly the odds on falters are 9 × (9/2)^n, so the chance of the echo falls to 1/2. Causally they are 1/2^n.
print([echoChance(env(xiU(prior)), n) for n in range(3)])  # expect: [11/20, 85/166, 737/1466]
causal = xiAI(lambda: env(prior()))
print([echoChance(causal, n) for n in range(3)])  # expect: [3/4, 5/6, 9/10]
print([echoChance(env(normalize(xiU(prior))), n) for n in range(3)])  # expect: [1, 1, 1]
print(perceptProb(env(xiU(prior)), [[1, 1]] * 20) < 1e-5, perceptProb(causal, [[1, 1]] * 20) > 1/2)  # expect: 1 1
