# rSI against its loop as printed, with a machine that may never halt and one that the history refutes.
from machines import getProb, getStringProb
from solomonoff import rSI

def laplace(x):
    return flip((sum(x) + 1) / (len(x) + 2))
def stalls(x):
    return 1 if flip() else diverge()
def zeros(x):
    assert 1 not in x, "a refuted machine is not run"
    return 0
def prior():
    return choose([laplace, stalls, zeros])

def printed(x):
    while True:
        M = prior()
        if flip(getStringProb(M, [], x)):
            return flip(getProb(M, x, 1))

# After [1, 1, 0] the likelihoods are 1/12 and 9/64, and the predictions 3/5 and 3/4.
print(prob(printed, [1, 1, 0]), prob(rSI(prior), [1, 1, 0]))  # expect: 597/860 597/860
