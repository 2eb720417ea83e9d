# Matching pennies. Each player's prior holds the other player, and an opponent that shows 1 or never moves.
from embedded import reflectivePolicy, xiAI
from games import facing

def leaky(h):
    return 1 if flip() else diverge()
def player(me):
    def prior():
        return facing(choose({leaky: 1/5, lambda h: player(1 - me)(h): 4/5}))
    return reflectivePolicy(xiAI(prior), [0, 1], lambda e: (e[0] == e[1]) == me, 1, 1)

# Each is indifferent when 1/10 + 4/5 p = 4/5 (1 - p).
print(prob(player(0), []), prob(player(1), []))  # expect: 7/16 7/16
