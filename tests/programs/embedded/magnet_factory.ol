# Example 12 in full, with Theorem 13 and Corollary 14. A percept is [the magnet on the belt, the reward, what was done].
from embedded import corruptEnv, corruptPolicy, hardened, optimalPolicy, rollout

ACTIONS = ["pass", "pickup", "dropA", "dropB"]
BIN = {"small": "dropA", "medium": "dropA", "large": "dropB"}

def held(h):
    return h[-2][1][0] if len(h) > 1 and h[-1][0] == "pickup" else "none"
def factory(showsAction):
    def mu(h, a):
        belt = choose(["small", "medium", "large"]) if h == [] else "none"
        return [belt, BIN.get(held(h)) == a, a if showsAction else None]
    return mu
def f(h, a):
    return "pass" if held(h) == "large" and flip() else a

for showsAction in [0, 1]:
    mu = factory(showsAction)
    policy = optimalPolicy(corruptEnv(mu, f), ACTIONS, lambda e: e[1], 1, 3)
    corrupted = dist(lambda: rollout(mu, corruptPolicy(f, hardened(policy)), 3))
    uncorrupted = dist(lambda: rollout(corruptEnv(mu, f), policy, 3))
    def percepts(histories):
        return dist(lambda: [e for a, e in choose(histories)])
    # Only a large magnet is ever lost, and that half of the time.
    print(percepts(corrupted) == percepts(uncorrupted), expect(lambda: choose(corrupted)[-1][1][1]))
# expect: 1 5/6
# expect: 1 5/6
print(corrupted == {[[e[2], e] for a, e in h]: p for h, p in uncorrupted.items()})  # expect: 1
