from agents import agentValues, interact, policyFromAgent, worldFromEnvironment
from solomonoff import mostProbable

world = worldFromEnvironment(lambda h, a: [a], [0])
def contrary(oa, o):
    return 1 - o[0]
print(interact(world, contrary, 3))  # expect: [[[0], 1], [[1], 0], [[0], 1]]
print([policyFromAgent(contrary, [0])(h) for h in [[], [[1, [1]]]]])  # expect: [1, 0]

# The rewards are a and then 1 - a, with the shares 1/2 and 1/4.
print(agentValues(world, contrary, [], [0], {(0,): 0, (1,): 1}, 1/2, 2))  # expect: {0: 1/4, 1: 1/2}
print(mostProbable({"a": 1/4, "b": 1/2, "c": 1/4}, 2))  # expect: [["b", 1/2], ["a", 1/4]]
