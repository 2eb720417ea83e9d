def coin():
    return flip(1/3)
print(dist(lambda: query(coin, [], 1/3)))  # expect: {0: 1/2, 1: 1/2}

# Two calls break the same tie independently.
print(prob(lambda: query(coin, [], 1/3) == query(coin, [], 1/3)))  # expect: 1/2

# An option that is listed twice counts once.
print(dist(lambda: argmax(["a", "b", "a"], lambda option: 0)))  # expect: {"a": 1/2, "b": 1/2}

# Inexact scores that are equal tie, and a gap far below a float's precision does not.
print(dist(lambda: argmax([0, 1], lambda a: [sqrt(2) * sqrt(3), sqrt(6)][a])))  # expect: {0: 1/2, 1: 1/2}
print(dist(lambda: argmax([0, 1], lambda a: 1e9 + a * 1e-30)))  # expect: {1: 1}

# No probability passes a threshold above 1, and every one passes a threshold below 0.
print(query(coin, [], 2), query(lambda: 0, [], -1))  # expect: 0 1
