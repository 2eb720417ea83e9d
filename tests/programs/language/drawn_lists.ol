# A comprehension's items are drawn once for all its prefixes, with the same filters, observations and errors.
def kept(): return [i for i in range(3) if flip()]
print(prob(lambda: kept() == [0, 2]), prob(lambda: len(kept()) == 2))  # expect: 1/8 3/8

def merging(): return [1 for i in range(20) if flip()]
print(prob(lambda: merging() == [1] * 19))  # expect: 5/262144

def high():
    x = choose(range(4))
    observe(x > 0)
    return x
print(prob(lambda: [high() for i in range(3)] == [1, 2, 3]))  # expect: 1/27

def stuck(i): return diverge() if flip(1/3) else i
print(prob(lambda: attempt(lambda: [stuck(i) for i in range(2)]) == []))  # expect: 5/9

def pairs(): return [[i, [[j]]] for i in range(2) for j in range(choose([1, 2]))]
print(dist(lambda: len(pairs())))  # expect: {2: 1/4, 3: 1/2, 4: 1/4}

def long(): return [flip() if i % 20 == 0 else 0 for i in range(60)]
print(prob(lambda: long() == [0] * 60))  # expect: 1/8
