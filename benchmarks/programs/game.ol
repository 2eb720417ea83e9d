# An equilibrium of a game with scrambled payoffs, found by players who predict each other.
players = 10
actions = 2
seed = 1

def utility(who, moves):
    number = 7919 * seed + who
    for move in moves:
        number = (31 * number * number + 104729 * move + 17) % 1000003
    return number % 1000

def play(who):
    return argmax(range(actions), lambda move: utility(who, [move if i == who else play(i) for i in range(players)]))

for who in range(players):
    mix = dist(lambda: play(who))
    print([mix.get(move, 0) for move in range(actions)])
