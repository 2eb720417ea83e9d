# Solomonoff induction over every machine of up to maxLength bits, after n bits that alternate.
from machines import randomMachine
from solomonoff import rSI

maxLength = 18
n = 32

def prior():
    return randomMachine(maxLength)

assert len(dist(prior)) >= 5000
print(prob(rSI(prior), [i % 2 for i in range(n)]))
