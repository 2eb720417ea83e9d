# A machine that asks the oracle about itself, and does the opposite. No definite answer could be right,
# so the oracle answers at random, just often enough to put the machine on the threshold.
THRESHOLD = 1/2

def liar():
    return not query(self, [], THRESHOLD)

print(dist(liar))  # expect: {0: 1/2, 1: 1/2}
