# Solomonoff induction over ten biased coins, predicting each of n bits in turn.
from solomonoff import rSI

n = 2000

def coin(bias):
    return lambda x: flip(bias)

predictor = rSI(lambda: coin(choose(range(1, 11)) / 11))
seen = []
for i in range(n):
    p = prob(predictor, seen)
    seen += [i % 3 != 0]
print(p)
