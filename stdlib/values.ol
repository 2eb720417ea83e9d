"""What actions are worth: equations 5 and 6 of Wyeth and Hutter (2025).

A history h is a list of [action, percept]. `mu(h, a)` returns a percept, `policy(h)` an action, and
`rewardOf(percept)` a number. The next reward counts in full, and each later one gamma times less. `lifetime` is the
number of actions that are rewarded, counted from the start of the history. It may be None, for ever, if gamma is
below 1 and rewards lie between 0 and 1. Once the environment or the policy fails to halt, nothing more is earned.
"""

from arguments import checkActions, checkChance, checkCount, checkFunction, checkHistory

def actionValues(mu, policy, actions, rewardOf, gamma, lifetime, h=[]):
    """A dict from each action to its expected reward after h, if the policy acts afterwards."""
    checkPlan(mu, actions, rewardOf, gamma, lifetime)
    checkFunction(policy, "the policy")
    checkHistory(h)
    return {a: actionValue(mu, policy, rewardOf, gamma, lifetime, h, a) for a in actions}

def optimalValues(mu, actions, rewardOf, gamma, lifetime, h=[]):
    """A dict from each action to its expected reward after h, if the best actions follow."""
    checkPlan(mu, actions, rewardOf, gamma, lifetime)
    checkHistory(h)
    return {a: optimalValue(mu, actions, rewardOf, gamma, lifetime, h, a) for a in actions}

def policyValue(mu, policy, rewardOf, gamma, lifetime, h=[]):
    """Equation 5: the reward that the policy can expect after h."""
    checkFunction(mu, "the environment")
    checkFunction(policy, "the policy")
    checkGoal(rewardOf, gamma, lifetime)
    checkHistory(h)
    return valueOfFollowing(mu, policy, rewardOf, gamma, lifetime, h)

def actionValue(mu, policy, rewardOf, gamma, lifetime, h, a):
    """One entry of actionValues."""
    return backUp(mu, rewardOf, gamma, lifetime, h, a, lambda later: valueOfFollowing(mu, policy, rewardOf, gamma, lifetime, later))

def optimalValue(mu, actions, rewardOf, gamma, lifetime, h, a):
    """One entry of optimalValues. This is the expectimax of equation 6."""
    def best(later):
        if lifetime == None:
            return maxProb(lambda b: flip((1 - gamma) * optimalValue(mu, actions, rewardOf, gamma, None, later, b)), actions) / (1 - gamma)
        return max(optimalValue(mu, actions, rewardOf, gamma, lifetime, later, b) for b in actions)
    return backUp(mu, rewardOf, gamma, lifetime, h, a, best)

# Helpers

def valueOfFollowing(mu, policy, rewardOf, gamma, lifetime, h):
    if isOver(h, lifetime):
        return 0
    def chosen():
        return sum(actionValue(mu, policy, rewardOf, gamma, lifetime, h, a) for a in attempt(lambda: sample(lambda: policy(h))))
    return mean(chosen, gamma, lifetime)

def backUp(mu, rewardOf, gamma, lifetime, h, a, valueOf):
    """The expected reward for a, plus gamma times valueOf the history that it leads to."""
    if isOver(h, lifetime):
        return 0
    def outcome():
        for e in attempt(lambda: sample(lambda: mu(h, a))):
            later = h + [[a, e]]
            return checkedReward(rewardOf, e, lifetime) + (0 if gamma == 0 or isOver(later, lifetime) else gamma * valueOf(later))
        return 0
    return mean(outcome, gamma, lifetime)

def mean(value, gamma, lifetime):
    if lifetime != None:
        return expect(value)
    # As the chance of a bit, an endless sum has known bounds wherever it is cut off.
    return prob(lambda: flip((1 - gamma) * value())) / (1 - gamma)

def isOver(h, lifetime):
    return lifetime != None and len(h) >= lifetime

def checkedReward(rewardOf, e, lifetime):
    r = sample(lambda: rewardOf(e))
    assert kindOf(r) == "number", f"rewardOf must return a number, but for the percept {e!r} it returns {r!r}"
    assert lifetime != None or 0 <= r <= 1, f"with the lifetime None, rewards must be between 0 and 1, but {e!r} earns {r}"
    return r

def checkGoal(rewardOf, gamma, lifetime):
    checkFunction(rewardOf, "rewardOf")
    checkChance(gamma, "gamma")
    if lifetime == None:
        assert gamma < 1, "gamma must be less than 1 when the lifetime is None"
    else:
        checkCount(lifetime, "the lifetime")

def checkPlan(mu, actions, rewardOf, gamma, lifetime):
    """Fail unless these arguments describe a planning problem."""
    checkFunction(mu, "the environment")
    checkActions(actions)
    checkGoal(rewardOf, gamma, lifetime)
