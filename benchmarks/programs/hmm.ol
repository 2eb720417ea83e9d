# Filtering in a hidden Markov model of k sticky states, after n readings.
k = 8
n = 2000

def readings():
    number, made = 1, []
    for i in range(n):
        number = (75 * number + 74) % 65537
        made += [number % k]
    return made

def successor(state):
    return choose({other: 0.7 if other == state else 0.3 / (k - 1) for other in range(k)})

def lastIsZero(evidence):
    state = choose(range(k))
    for reading in evidence:
        state = successor(state)
        observe(flip(0.8 if reading == state else 0.2 / (k - 1)))
    return state == 0

print(prob(lastIsZero, readings()))
