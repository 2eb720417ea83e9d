# However rarely a sampler accepts, it halts, and gives 1 with chance 1 / (1 + e).
def picky():
    x = flip()
    return x if flip(exp(-200 - x)) else picky()
print(prob(picky) == 1 / (1 + exp(1)))  # expect: 1

# p = e/4 + (1 - e) p has the one solution 1/4.
def leaky():
    return flip(1/4) if flip(exp(-90)) else flip(prob(self))
print(prob(leaky))  # expect: ~0.25

def tiny():
    return flip(prob(self) / 2 + exp(-100))
def nearlyHalf():
    return expect(self) / 2 + 1/4 + exp(-100)
print(prob(tiny) / exp(-100), expect(nearlyHalf) > 1/2)  # expect: ~2 1

# A liar's p is its threshold, here the irrational solution of p = 1 - p^2.
def golden():
    return flip(1 - prob(self) ** 2)
def follower():
    return not query(self, [], prob(golden))
print(prob(follower) == (sqrt(5) - 1) / 2)  # expect: 1
