from reals import exactly, flipReal, getProb, getProbAsPrinted, getStringProb, intervals

def machine(x):
    return flip(3/10)
def last(real):
    return intervals(real, 4)[-1]

# Four halvings leave the sixteenth that holds 3/10 or 7/10. As printed, the search for y = 0 runs off to 1.
print(last(getProb(machine, [], 1)), last(getProb(machine, [], 0)))  # expect: [1/4, 5/16] [11/16, 3/4]
print(last(getProbAsPrinted(machine, [], 0)))  # expect: [15/16, 1]
print(last(getStringProb(machine, [], [1, 0])))  # expect: [11/64, 15/64]

# On a tie the oracle answers at random, and both streams close in on prob.
def liar():
    return not query(self, [], 1/2)
print(dist(lambda: last(getProb(liar, [], 1))), prob(liar))  # expect: {[7/16, 1/2]: 1/2, [1/2, 9/16]: 1/2} 1/2

print(prob(lambda: flipReal(exactly(1/3))))  # expect: ~0.333333333333
print(prob(lambda: flipReal(getProb(machine, [], 0))))  # expect: ~0.7
