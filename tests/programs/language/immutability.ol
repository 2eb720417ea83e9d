xs = range(100)
ys = xs
ys[0] = "changed"
ys += [100]
print(xs[0], len(xs), ys[0], len(ys))  # expect: 0 100 changed 101

def spoil(items):
    items[0] = -1
    return items
print(spoil(xs)[0], xs[0])  # expect: -1 0

grid = [[0] * 2] * 2
grid[0][1] += 7
print(grid)  # expect: [[0, 7], [0, 0]]

counts, history = {"n": 0}, []
for i in range(1000):
    counts["n"] += 1
    history += [counts]
print(sum(state["n"] for state in history))  # expect: 500500

# A list that holds an older self.
longer = [xs] + xs
print(longer[1:] == xs, len({longer: 0, xs: 0, longer[1:]: 0}))  # expect: 1 2
d = {}
d["self"] = d
print(d)  # expect: {"self": {}}
