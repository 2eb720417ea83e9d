# p = 1/3 + (1 - p) / 2
def contrary():
    return flip(1/3 + (1 - prob(self)) / 2)
print(prob(contrary))  # expect: 5/9

# Three liars in a ring: each can only sit at the threshold that is asked about it.
def ring(i):
    return not query(ring, (i + 1) % 3, [1/5, 2/5, 3/5][i])
print([prob(ring, i) for i in range(3)])  # expect: [3/5, 1/5, 2/5]

# It needs two noes, each with chance b, and b * b must be 1/4.
def twice():
    return not query(self, [], 1/4) and not query(self, [], 1/4)
print(dist(lambda: query(twice, [], 1/4)))  # expect: {0: 1/2, 1: 1/2}

# x = exp(-x), whose root is the omega constant.
def omega():
    return flip(exp(-prob(self)))
print(prob(omega))  # expect: ~0.567143290410
