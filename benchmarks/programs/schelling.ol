# Two people try to meet, each modelling the other to a depth of n. How likely is the quieter place?
n = 1000

def first(depth):
    busy = flip(0.55)
    observe(busy == sample(lambda: second(depth - 1)))
    return busy

def second(depth):
    busy = flip(0.55)
    if depth > 0:
        observe(busy == sample(lambda: first(depth)))
    return busy

print(prob(lambda: not first(n)))
