"""Real numbers as endless streams of nested intervals, as in Fallenstein, Soares and Taylor (2015).

A real is a function of no arguments that returns [lower, upper, rest], where rest is the real that gives the later
intervals. This module is for study: `prob` and `flip` give the same results at once.
"""

from arguments import checkChance, checkCount, checkFunction

def exactly(p):
    """The real whose every interval is [p, p], for p between 0 and 1."""
    checkChance(p, "p")
    def stream():
        return [p, p, self]
    return stream

def intervals(real, n):
    """The first n intervals of a real, each as [lower, upper]."""
    checkFunction(real, "a real")
    checkCount(n, "the number of intervals")
    found = []
    for i in range(n):
        lower, upper, real = real()
        found += [[lower, upper]]
    return found

def getProbAsPrinted(M, x, y):
    """Algorithm 1 as printed: a binary search with the oracle. It is right for y = 1, and wrong for y = 0."""
    checkFunction(M, "the machine")
    assert y in [0, 1], f"y must be a bit, not {y!r}"
    def search(lower, upper):
        middle = (upper + lower) / 2
        if query(M, x, middle) == y:
            lower = middle
        else:
            upper = middle
        return [lower, upper, lambda: self(lower, upper)]
    return lambda: search(0, 1)

def getProb(M, x, y):
    """Algorithm 1, corrected: the probability that M(x) returns the bit y, as a real."""
    assert y in [0, 1], f"y must be a bit, not {y!r}"
    return getProbAsPrinted(M, x, 1) if y else complement(getProbAsPrinted(M, x, 1))

def getStringProb(M, x, y):
    """Algorithm 7: the probability that M, having output x, goes on to output y, as a real."""
    assert kindOf(y) == "list", f"y must be a list of bits, not {y!r}"
    return exactly(1) if y == [] else product(self(M, x, y[:-1]), getProb(M, x + y[:-1], y[-1]))

def complement(real):
    """1 minus a real."""
    checkFunction(real, "a real")
    def stream():
        lower, upper, rest = real()
        return [1 - upper, 1 - lower, complement(rest)]
    return stream

def product(first, second):
    """The product of two reals that are not negative."""
    checkFunction(first, "a real")
    checkFunction(second, "a real")
    def stream():
        (a, b, firstRest), (c, d, secondRest) = first(), second()
        return [a * c, b * d, product(firstRest, secondRest)]
    return stream

def flipReal(weight):
    """Algorithm 10: 1 with the probability that the real `weight` stands for, from fair coins alone."""
    checkFunction(weight, "a real")
    lower, upper = 0, 1
    while True:
        l, u, weight = weight()
        middle = (upper + lower) / 2
        if flip():
            upper = middle
        else:
            lower = middle
        if upper < l:
            return 1
        if lower > u:
            return 0
