# What prob and flip stand for: a binary search with the oracle, and a race against it with fair coins.
from reals import flipReal, getProb, intervals

def machine(x):
    return flip(3/10)

for lower, upper in intervals(getProb(machine, [], 1), 4):
    print(f"between {lower} and {upper}")
# expect: between 0 and 1/2
# expect: between 1/4 and 1/2
# expect: between 1/4 and 3/8
# expect: between 1/4 and 5/16

# The race has no longest run, so its result is bounded rather than exact.
print("a coin with that weight:", prob(lambda: flipReal(getProb(machine, [], 1))))  # expect: a coin with that weight: ~0.3
