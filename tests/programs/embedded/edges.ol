from embedded import hardened, optimalPolicy, reflectivePolicy, rollout, selfAIXI, xiU
from values import optimalValues, policyValue

def echo(h, a):
    return a
def same(e):
    return e

# Actions and percepts may be any values. Ties go to the first action, or to the oracle.
ODD = [None, {"k": 1}, [], "text"]
print(rollout(echo, optimalPolicy(echo, ODD, lambda e: e in [[], "text"], 1, 2), 2))  # expect: [[[], []], [[], []]]
print(dist(lambda: reflectivePolicy(echo, ODD, lambda e: e in [None, []], 1, 1)([])))  # expect: {None: 1/2, []: 1/2}

# The lifetime counts from the start of the history.
print([optimalValues(echo, [1, 2], same, 1, n, [[1, 1]])[2] for n in range(4)])  # expect: [0, 0, 2, 4]
print(optimalPolicy(echo, [1, 2], same, 1, 0)([]), rollout(echo, same, 0))  # expect: 1 []

# An environment that stops pays nothing more, which beats a loss.
def fatal(h, a):
    return diverge() if a == "stop" else -1
print(optimalValues(fatal, ["go", "stop"], same, 1, 3))  # expect: {"go": -1, "stop": 0}

# A prior's weights may sum to less than 1.
print(dist(lambda: xiU(lambda: (lambda x: 1) if flip() else diverge())([1])))  # expect: {1: 1}

# Observations stay inside: otherwise the action 1 would seem rarer than it is.
def picky(h, a):
    observe(flip(1/10) or a == 0)
    return a
print(expect(lambda: rollout(picky, lambda h: flip(), 1)[0][0]))  # expect: 1/2

print(hardened(lambda h: sum(a for a, e in h) + 1)([[9, 0], [9, 0]]))  # expect: 4

# The action 1 pays 1/4 at once. The action 0 pays 1 later, but only to a self that then plays 1.
def delayed(h, a):
    return a / 4 if h == [] else h[0][0] == 0 and a == 1
print([selfAIXI(lambda: lambda h: k, lambda: delayed, [0, 1], same, 1, 2)([]) for k in [0, 1]])  # expect: [1, 0]
# Unsure which self it is, it takes the action 0 as evidence that it will play 0 again.
print(selfAIXI(lambda: choose([lambda h: 0, lambda h: 1]), lambda: delayed, [0, 1], same, 1, 2)([]))  # expect: 1

# For ever, the first action 0 is worth 2/20 and the first action 1 is worth 2/16.
def patient(h, a):
    return len(h) >= 4 if (h + [[a]])[0][0] else 1/20
print([optimalPolicy(patient, [0, 1], same, 1/2, n)([]) for n in [5, None]])  # expect: [0, 1]
print(policyValue(patient, lambda h: 1, same, 1/2, None))  # expect: ~0.125
