# The tiger problem. A tiger waits behind one of two doors. Listening costs 1 and is right 85% of the time; opening
# a door pays 10 or costs 100, and hides the tiger afresh. Planning over beliefs makes 50 steps cheap.
from beliefs import beliefValues
from ontology import ontology

# The states are (tiger, last growl): left left, left right, right left, right right. The sensor gives the growl.
LISTEN = [0.85, 0.85, 0,    0;
          0.15, 0.15, 0,    0;
          0,    0,    0.15, 0.15;
          0,    0,    0.85, 0.85]
AFRESH = matrix([[1/4] * 4] * 4)
doors = ontology({"listen": LISTEN, "left": AFRESH, "right": AFRESH}, [1, 0, 1, 0; 0, 1, 0, 1])

def utility(state, action):
    if action == "listen":
        return -1
    return -100 if action == ["left", "right"][state // 2] else 10

for steps in [1, 2, 3, 50]:
    values = beliefValues(doors, [1/4] * 4, utility, 0.95, steps)
    print(f"horizon {steps:2}: {max(values.values()):9.6f}")

# At horizon 3 it listens twice, and opens if the growls agree: -1.95 + 0.95² (7.225 - 2.25 - 0.255).
# expect: horizon  1: -1.000000
# expect: horizon  2: -1.950000
# expect: horizon  3:  2.309800
# expect: horizon 50: 17.759760
