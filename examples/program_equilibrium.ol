# A one-shot prisoner's dilemma between programs that are handed each other. 1 is to cooperate.
# Two mirrors cooperate, and a mirror loses little to a defector, so neither author gains by switching.
GRACE = 1/20

def defector(other):
    return 0

def clique(other):
    return source(other) == source(self)

def mirror(other):
    return flip(GRACE) or other(self)

PAYOFF = {(0, 1): 3, (1, 1): 2, (0, 0): 1, (1, 0): 0}
PROGRAMS = {"defector": defector, "clique": clique, "mirror": mirror}

print("the payoff of each row against", PROGRAMS.keys())
for name, mine in PROGRAMS.items():
    print(f"{name:8}", [expect(lambda: PAYOFF[mine(theirs), theirs(mine)]) for theirs in PROGRAMS.values()])

# Against a defector or a clique, a mirror cooperates with chance 1/20: it gets 19/20, and they get 1 + 2/20.
# expect: the payoff of each row against ["defector", "clique", "mirror"]
# expect: defector [1, 1, 11/10]
# expect: clique   [1, 2, 11/10]
# expect: mirror   [19/20, 19/20, 2]
