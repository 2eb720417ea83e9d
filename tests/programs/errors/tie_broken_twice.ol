# The cycle needs this tie to give 1 with chance 1/3, but it has been split evenly already.
print(prob(lambda: query(flip, 1/3, 1/3)))  # expect: 1/2
def f(): return query(flip, 1/3, prob(self))  # expect error: two different ways
print(prob(f))
