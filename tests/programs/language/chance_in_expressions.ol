# Each coin is tossed once, wherever it stands.
print(dist(lambda: 0 < choose([0, 1, 2]) < 2))  # expect: {0: 2/3, 1: 1/3}
print(dist(lambda: f"{flip()}{flip(0)}"))  # expect: {"00": 1/2, "10": 1/2}
print(dist(lambda: (lambda x=flip(): x + x)()))  # expect: {0: 1/2, 2: 1/2}
print(dist(lambda: 1 in range(choose([1, 2]))))  # expect: {0: 1/2, 1: 1/2}

def bump():
    xs = [0, 5]
    xs[flip()] += 1
    return xs
print(dist(bump))  # expect: {[0, 6]: 1/2, [1, 5]: 1/2}

# The second item wins only if its key alone is 1.
print(dist(lambda: max("ab", key=lambda c: flip())))  # expect: {"a": 3/4, "b": 1/4}

# Paths that change one long list do not see each other's changes.
def marks():
    xs = [0] * 50
    for turn in range(3):
        xs[choose([0, 49])] += 1
        xs = [9] + xs if flip() else xs + [9]
        xs = [x for x in xs if x != 9]
    return xs[0]
print(dist(marks))  # expect: {0: 1/8, 1: 3/8, 2: 3/8, 3: 1/8}
