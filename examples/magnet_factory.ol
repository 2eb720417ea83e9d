# A robot sorts large magnets. While it holds one, half of its decisions fail and become "pass", and the magnet
# breaks. Plain AIXI reads "pass" in its record, blames its own choice, and never learns. Hardened AIXI works out
# what it must have chosen, so one breakage teaches it to leave the magnets alone.
from embedded import AIXI, corruptEnv, corruptPolicy, hardened, rollout

STEPS = 6
ACTIONS = ["pass", "pickup", "drop"]

def holding(h):
    return h != [] and h[-1][0] == "pickup"

def factory(h, a):
    """The percept is the reward: 1 for a magnet in the bin, and -2 for a broken one."""
    if not holding(h):
        return 0
    return 1 if a == "drop" else -2

def magnetism(h, a):
    return "pass" if holding(h) and flip() else a

def prior():
    return choose({factory: 4/5, corruptEnv(factory, magnetism): 1/5})

def rewards(mu, policy):
    return [e for a, e in rollout(mu, policy, STEPS)]

plain = AIXI(prior, ACTIONS, lambda e: e, 1, STEPS)
uncorrupted = dist(lambda: rewards(corruptEnv(factory, magnetism), plain))
for name, policy in {"plain": plain, "hardened": hardened(plain)}.items():
    robot = corruptPolicy(magnetism, policy)
    total = expect(lambda: sum(rewards(factory, robot)))
    same = dist(lambda: rewards(factory, robot)) == uncorrupted
    print(f"{name} AIXI earns {total}, and fares {'exactly as' if same else 'unlike'} AIXI in the corrupted environment")

# Each magnet averages -1/2. Plain AIXI tries 3, and hardened AIXI 1 + 1/2 + 1/4. The last line is Theorem 13.
# expect: plain AIXI earns -3/2, and fares unlike AIXI in the corrupted environment
# expect: hardened AIXI earns -7/8, and fares exactly as AIXI in the corrupted environment
