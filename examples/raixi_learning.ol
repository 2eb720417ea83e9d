# Reflective AIXI, with a prior over all short programs, is put in a world that rewards one of its two actions.
# It is not told which. It finds out by trying.
from agents import interact
from aixi import rAIXI
from machines import randomMachine

MAX_LENGTH = 9
LIFETIME = 4
REWARDS = {(0,): 0, (1,): 1}

agent = rAIXI(lambda: randomMachine(MAX_LENGTH), REWARDS, 1, LIFETIME)

def rewarding(good):
    return lambda oa: [oa != [] and oa[-1][1] == good]

for good in [0, 1]:
    chances = [prob(lambda: interact(rewarding(good), agent, LIFETIME)[t][1] == good) for t in range(LIFETIME)]
    print(f"where {good} is rewarded, its chance of playing {good} at each step is", chances)

# expect: where 0 is rewarded, its chance of playing 0 at each step is [0, 1, 1, 1]
# expect: where 1 is rewarded, its chance of playing 1 at each step is [1, 1, 1, 1]
