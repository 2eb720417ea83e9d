"""Acting and planning in a finite state model from `ontology`.

A belief is a list with the chance of each hidden state. A percept is a sensor symbol: the number of a row of the
output matrix. `utility` is a list with the reward for arriving in each state, or a function `utility(state, action)`
that gives the reward for acting in a state. Histories that lead to one belief share their work, so a long horizon
costs only as much as the number of beliefs that can be reached.
"""

from arguments import checkChance, checkCount, checkHistory
from ontology import MODEL_SLACK, checkPerState, isWhole, stateCount

def beliefAfter(model, start, h):
    """The belief after a history of [motor symbol, sensor symbol]. `start` is a belief, or the number of a state."""
    checkHistory(h)
    if h == []:
        return asBelief(model, start)
    a, s = h[-1]
    found = successors(model, self(model, start, h[:-1]), a)
    assert s in found, f"the model rules out this history: it cannot give {s!r} as percept number {len(h)}"
    return found[s][1]

def asEnvironment(model, start):
    """The model as an environment mu(h, a), for the module `embedded`."""
    belief = asBelief(model, start)
    def environment(h, a):
        return choose({s: chance for s, (chance, later) in successors(model, beliefAfter(model, belief, h), a).items()})
    return environment

def beliefValues(model, start, utility, gamma, steps):
    """A dict from each motor symbol to its expected reward over that many steps, if the best actions follow."""
    belief, rewards = asBelief(model, start), rewardTable(model, utility)
    checkChance(gamma, "gamma")
    checkCount(steps, "the number of steps")
    return lookAhead(model, rewards, gamma, belief, steps)

def beliefPolicy(model, start, utility, gamma, lifetime):
    """The policy that takes the first best action, where `lifetime` actions are rewarded."""
    belief, rewards = asBelief(model, start), rewardTable(model, utility)
    checkChance(gamma, "gamma")
    checkCount(lifetime, "the lifetime")
    def planner(h):
        values = lookAhead(model, rewards, gamma, beliefAfter(model, belief, h), max(0, lifetime - len(h)))
        return max(values, key=lambda a: values[a])
    return planner

# Helpers

def lookAhead(model, rewards, gamma, belief, steps):
    def value(a):
        futures = successors(model, belief, a).values()
        return rewards[a] @ belief + gamma * sum(
            chance * max(lookAhead(model, rewards, gamma, later, steps - 1).values()) for chance, later in futures)
    return sample(lambda: {a: value(a) if steps > 0 else 0 for a in rewards})

def successors(model, belief, a):
    """A dict from each sensor symbol that can follow the action a to [its chance, the belief after it]."""
    assert a in model["transitions"], f"{a!r} is not a motor symbol of the model, which has {model['transitions'].keys()}"
    moved, found = model["transitions"][a] @ belief, {}
    for s, likelihoods in enumerate(model["output"]):
        chance = likelihoods @ moved
        if chance > 0:
            found[s] = [chance, [likelihood * p / chance for likelihood, p in zip(likelihoods, moved)]]
    return found

def rewardTable(model, utility):
    """A dict from each motor symbol to the list of its expected rewards, by the state that it is taken in."""
    n = stateCount(model)
    if kindOf(utility) == "function":
        return {a: [expect(lambda: utility(state, a)) for state in range(n)] for a in model["transitions"]}
    checkPerState(utility, "the utility", n)
    return {a: utility @ T for a, T in model["transitions"].items()}

def asBelief(model, start):
    n = stateCount(model)
    if kindOf(start) == "number":
        assert start in range(n), f"there is no state {start}: the states are numbered from 0 to {n - 1}"
        return [state == start for state in range(n)]
    checkPerState(start, "a belief", n)
    assert min(start) >= 0 and isWhole(start, MODEL_SLACK), f"a belief must be chances that sum to 1, not {start}"
    return start
