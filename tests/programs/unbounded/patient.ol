# With gamma near 1 the decision needs some 25 steps of lookahead, so the planner must skip what cannot win.
from aixi import rAIXI, rAImu, reward
from embedded import optimalPolicy

REWARDS = {(0,): 0, (1,): 1}
def echo(oa):
    return [0] if oa == [] else [oa[-1][1]]
print(rAImu(echo, REWARDS, 9/10, None)([], [0]))  # expect: 1
print(optimalPolicy(lambda h, a: a, [0, 1], lambda e: e, 9/10, None)([]))  # expect: 1

# Every observation but the first pays 1, so the sum is gamma.
print(expect(lambda: reward(echo, rAImu(echo, REWARDS, 1/2, None), [], REWARDS, 1/2, None)))  # expect: ~0.5

# One try shows which action pays, so the likelier one is best to try.
def paysFor(action):
    return lambda x: 0 if x == [] else x[-1] == action
print(rAIXI(lambda: paysFor(flip(1/3)), REWARDS, 1/2, None)([], [0]))  # expect: 0

# An odd number of tails has the chance q / (1 + q).
def isOdd(q):
    return not self(q) if flip(q) else 0
def counted(q):
    n = 0
    while flip(q):
        n += 1
    return n % 2
print(maxProb(isOdd, [1/4, 1/2]), prob(lambda: flip(maxProb(counted, [1/4, 1/2, 1/3]))))  # expect: 1/3 ~0.333333333333
