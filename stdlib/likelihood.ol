"""How likely a machine is to give some bits: Algorithms 1, 7 and 8 of Fallenstein, Soares and Taylor (2015).

A machine maps a list of bits to the next bit. A history `oa` is a list of [observation, action], where an
observation is a list of bits and an action is one bit.
"""

def getProb(M, x, y):
    """Algorithm 1: the probability that the oracle holds for M(x) returning the bit y."""
    assert y in [0, 1], f"a machine gives bits, 0 or 1, so it cannot give {y!r}"
    return prob(M, x) if y else 1 - prob(M, x)

def getStringProb(M, x, y):
    """Algorithm 7: the probability that M, having output x, goes on to output y."""
    assert kindOf(x) == kindOf(y) == "list", f"getStringProb needs two lists of bits, not {x!r} and {y!r}"
    if y == []:
        return 1
    earlier = getStringProb(M, x, y[:-1])
    # The product earlier * getProb(...), without running M on bits that it could never have output.
    return expect(lambda: getProb(M, x + y[:-1], y[-1]) if flip(earlier) else 0)

def getHistProb(M, oa, prefix):
    """Algorithm 8: the probability that M gives the observations in oa and then prefix, given oa's actions."""
    assert kindOf(oa) == "list", f"a history must be a list of [observation, action], not {oa!r}"
    if oa == []:
        return getStringProb(M, [], prefix)
    assert kindOf(oa[-1]) == "list" and len(oa[-1]) == 2 and oa[-1][1] in [0, 1], (
        f"each step of a history must be [observation, action], such as [[0], 1], not {oa[-1]!r}")
    earlier = getHistProb(M, oa[:-1], oa[-1][0])
    if prefix == []:
        return earlier
    return expect(lambda: getStringProb(M, flatten(oa), prefix) if flip(earlier) else 0)

def flatten(oa):
    """A history as the bits that a machine reads: each observation, then its action."""
    if oa == []:
        return []
    o, a = oa[-1]
    return flatten(oa[:-1]) + o + [a]
