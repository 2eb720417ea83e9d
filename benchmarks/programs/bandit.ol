# rAIXI before two arms, unsure which pays better.
from aixi import asWorld, rAIXI, reward, xi

lifetime = 8
REWARDS = {(0,): 0, (1,): 1}

def secondIsBetter(x):
    return 0 if x == [] else flip(9/10 if x[-1] == 1 else 1/10)

def firstIsBetter(x):
    return 0 if x == [] else flip(7/10 if x[-1] == 0 else 2/10)

def prior():
    return choose({secondIsBetter: 1/3, firstIsBetter: 2/3})

agent = rAIXI(prior, REWARDS, 9/10, lifetime)
believed = asWorld(xi(prior, REWARDS), REWARDS)
print(expect(lambda: reward(believed, agent, [], REWARDS, 9/10, lifetime)))
