# Two players predict each other. Simulation would never end; the oracle finds the mixed equilibrium.
# Heads is 1. The matcher wins if the coins match, and the dodger wins if they differ.

def matcher():
    return query(dodger, [], 1/2)

def dodger():
    return not query(matcher, [], 1/2)

print("the matcher shows heads with chance", prob(matcher))  # expect: the matcher shows heads with chance 1/2
print("the dodger shows heads with chance", prob(dodger))  # expect: the dodger shows heads with chance 1/2
