# Fitting a corridor of n cells to one of m.
from ontology import ontology, translate

n = 100
m = 120

def corridor(cells):
    def moves(step):
        return matrix([[to == max(0, min(cells - 1, at + step)) for at in range(cells)] for to in range(cells)])
    sensor = [0] + [1] * (cells - 2) + [2]
    return ontology({"L": moves(-1), "R": moves(1)}, matrix([[s == symbol for s in sensor] for symbol in range(3)]))

print(translate(corridor(n), corridor(m))["divergence"])
