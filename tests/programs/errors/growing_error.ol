# Bounds on p and on the total widen each other at every step, until nothing is known.
p = [exp(0), exp(1)]
for step in range(500):
    p = [x / sum(p) for x in p]  # expect error: round(x, 30)
