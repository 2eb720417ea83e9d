"""Ontological crises (de Blanc 2011): finite state models, and maps between them.

Every column of every matrix is a distribution. T[j, i] is the chance of going from state i to state j, A[s, i] the
chance of sensor symbol s in state i, and phi[i, j] the chance that the new model's state j is the old one's state i.
States, sensor symbols, rows and columns are numbered from 0. To plan in a model, see `beliefs`.
"""

MODEL_SLACK = 1e-9  # on the sum of a column, for models that were computed in floating point
MAP_SLACK = 1/100  # for maps that were copied from print, to three decimals

def ontology(transitions, output):
    """Section 3: a checked model, from a dict of motor symbol to n×n matrix, and an s×n matrix of sensor chances."""
    assert kindOf(transitions) == "dict" and len(transitions) > 0, (
        f"transitions must be a dict from at least one motor symbol to its matrix, not {described(transitions)}")
    checkMatrix(output, "the output matrix")
    n = shape(output)[1]
    for x, T in transitions.items():
        name = f"the transition matrix for {x!r}"
        checkMatrix(T, name)
        assert shape(T)[0] == shape(T)[1], f"{name} must be square, but its shape is {size(shape(T))}"
        assert shape(T)[0] == n, (
            f"the output matrix needs a column for each state, but its shape is {size(shape(output))} and {name} is {size(shape(T))}")
        checkColumns(T, name, MODEL_SLACK)
    checkColumns(output, "the output matrix", MODEL_SLACK)
    return {"transitions": transitions, "output": output}

def stateCount(model):
    """The number of hidden states of a model."""
    checkModel(model, "the model")
    return shape(model["output"])[1]

def divergence(old, new, phi, inverse):
    """Section 4: how badly each model simulates the other through phi and inverse, in nats."""
    checkPair(old, new)
    checkMap(phi, "phi", [stateCount(old), stateCount(new)])
    checkMap(inverse, "inverse", [stateCount(new), stateCount(old)])
    T0, A0, T1, A1 = old["transitions"], old["output"], new["transitions"], new["output"]
    return (sum(kl(T1[x], inverse @ T0[x] @ phi) for x in T0) + kl(A1, A0 @ phi)
        + sum(kl(T0[x], phi @ T1[x] @ inverse) for x in T0) + kl(A0, A1 @ inverse))

def kl(P, Q):
    """The sum of the Kullback-Leibler divergences from the columns of P to those of Q, in nats."""
    checkMatrix(P, "P")
    checkMatrix(Q, "Q")
    assert shape(P) == shape(Q), f"P and Q must have one shape, not {size(shape(P))} and {size(shape(Q))}"
    total = 0
    for i, row in enumerate(P):
        for j, p in enumerate(row):
            if p > 0:
                assert Q[i, j] > 0, f"the divergence is infinite: row {i} of column {j} has the chance {p}, but is predicted never to happen"
                total += 0 if p == Q[i, j] else p * log(p / Q[i, j])
    return total

def translate(old, new):
    """The maps of least divergence found: a dict with "phi", "inverse", "divergence" and "ties".

    "ties" lists the other maps found that score the same, each a dict with the first three keys.
    """
    checkPair(old, new)
    motors = old["transitions"].keys()
    fits = fitOntologies(
        [old["transitions"][x] for x in motors], old["output"], [new["transitions"][x] for x in motors], new["output"])
    found = [{"phi": phi, "inverse": inverse, "divergence": score} for phi, inverse, score in fits]
    best = found[0]
    best["ties"] = found[1:]
    return best

def translateUtility(utility, phi):
    """U ∘ φ: the list of the new states' utilities, from the list of the old ones'. phi may be a dict from translate."""
    if kindOf(phi) == "dict" and "phi" in phi:
        return self(utility, phi["phi"])
    checkMatrix(phi, "phi")
    checkColumns(phi, "phi", MAP_SLACK)
    checkPerState(utility, "the utility", shape(phi)[0])
    return utility @ phi

def corridor(cells):
    """Section 5: a corridor with the motor symbols "L" and "R". Its sensors read 0 at the left end, 2 at the right, else 1."""
    assert kindOf(cells) == "number" and cells >= 2 and cells == floor(cells), f"a corridor needs a whole number of cells, 2 or more, not {cells!r}"
    def certain(rows, outcomes):
        return matrix([[outcome == row for outcome in outcomes] for row in range(rows)])
    return ontology(
        {"L": certain(cells, [0] + range(cells - 1)), "R": certain(cells, range(1, cells) + [cells - 1])},
        certain(3, [0] + [1] * (cells - 2) + [2]))

# Checks

def checkModel(model, name):
    assert kindOf(model) == "dict" and "transitions" in model and "output" in model, (
        f"{name} must come from ontology(transitions, output), but it is {described(model)}")

def checkPair(old, new):
    checkModel(old, "the old model")
    checkModel(new, "the new model")
    before, after = old["transitions"].keys(), new["transitions"].keys()
    assert len(before) == len(after) and all(x in after for x in before), (
        f"the models must have the same motor alphabet, but the old one has the motor symbols {before} and the new one {after}")
    before, after = len(old["output"]), len(new["output"])
    assert before == after, (
        f"the models must have the same sensor alphabet, but the old output matrix has {before} rows and the new one {after}")

def checkMatrix(M, name):
    assert kindOf(M) == "matrix", f"{name} must be a matrix, such as [1, 0; 0, 1] or matrix(rows), not {described(M)}"

def checkMap(M, name, wanted):
    checkMatrix(M, name)
    assert shape(M) == wanted, f"the shape of {name} must be {size(wanted)}, not {size(shape(M))}"
    checkColumns(M, name, MAP_SLACK)

def checkColumns(M, name, slack):
    for j, column in enumerate(transpose(M)):
        assert min(column) >= 0, f"column {j} of {name} has the negative entry {min(column)}"
        assert isWhole(column, slack), f"column {j} of {name} sums to {sum(column)}, not 1" + (
            "; its rows sum to 1 instead, so transpose it" if all(isWhole(row, slack) for row in M) else "")

def checkPerState(numbers, name, n):
    """Fail unless numbers is a list with a number for each of n states."""
    assert kindOf(numbers) == "list" and all(kindOf(x) == "number" for x in numbers), (
        f"{name} must be a list with a number for each state, not {numbers!r}")
    assert len(numbers) == n, f"{name} must have a number for each of the {n} states, but it has {len(numbers)}"

def isWhole(chances, slack):
    """Whether the chances sum to 1, give or take the slack."""
    return 1 - slack <= sum(chances) <= 1 + slack

def size(dimensions):
    return f"{dimensions[0]}×{dimensions[1]}"

def described(x):
    return f"a {kindOf(x)}" if len(str(x)) > 40 else f"{x!r}"
