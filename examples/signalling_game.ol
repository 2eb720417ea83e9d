# Beer or quiche. A strong guest likes beer and a weak one quiche, but both care more about avoiding a duel.
# The bully sees only the breakfast, and wants to duel just the weak. He reasons with observe, inside the cycle.
STRONG = 1/5

def guest(strong):
    def utility(breakfast):
        return (breakfast == ("beer" if strong else "quiche")) + 2 * (not bully(breakfast))
    return argmax(["beer", "quiche"], utility)

def bully(breakfast):
    def utility(duel):
        strong = flip(STRONG)
        observe(guest(strong) == breakfast)
        return duel != strong
    return argmax([0, 1], utility)

# The weak bluff until beer is even evidence (4/5 p = 1/5). The bully duels until bluffing gains nothing (2 (1 - d) = 1).
print("strong:", dist(lambda: guest(1)))  # expect: strong: {"beer": 1}
print("weak:", dist(lambda: guest(0)))  # expect: weak: {"beer": 1/4, "quiche": 3/4}
print("duel after beer:", prob(bully, "beer"))  # expect: duel after beer: 1/2
print("duel after quiche:", prob(bully, "quiche"))  # expect: duel after quiche: 1
