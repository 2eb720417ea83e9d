# The best chance of standing in the far corner of a slippery n by n grid, when time stops with chance 1/20 a step.
n = 30
column = n - 1  # any other spoils the symmetry
STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]]

def slide(cell, step):
    dx, dy = step if flip(0.8) else choose(STEPS)
    return [max(0, min(n - 1, cell[0] + dx)), max(0, min(n - 1, cell[1] + dy))]

def best(cell):
    return argmax(STEPS, lambda step: wins(cell, step))

def wins(cell, step):
    onward = slide(cell, step)
    return wins(onward, best(onward)) if flip(0.95) else onward == [n - 1, column]

print(expect(lambda: wins([0, 0], best([0, 0]))))
