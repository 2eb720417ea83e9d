from games import equilibrium, facing, play, trembling, view

# Each mixes to make the other indifferent: 3 q = 1 - q, and 2 (1 - p) = p.
PAYOFFS = {("a", "x"): [3, 0], ("a", "y"): [0, 1], ("b", "x"): [0, 2], ("b", "y"): [1, 0]}
print(equilibrium([["a", "b"], ["x", "y"]], PAYOFFS))  # expect: [{"a": 2/3, "b": 1/3}, {"x": 1/4, "y": 3/4}]

# Player 0 prefers 1, and each other player wants to differ from the one before.
def chain(moves):
    return [moves[0], moves[1] != moves[0], moves[2] != moves[1]]
print(equilibrium([[0, 1]] * 3, chain))  # expect: [{1: 1}, {0: 1}, {1: 1}]

def copycat(first):
    return lambda h: first if h == [] else h[-1][1][1]
played = play([copycat("a"), copycat("b"), copycat("c")], 2)
print(played, play([copycat(0)], 0))  # expect: [["a", "b", "c"], ["b", "c", "a"]] []
print(view(played, 2))  # expect: [["c", ["c", "a", "b"]], ["a", ["a", "b", "c"]]]
print(facing(copycat("b"))([["a", ["a", "b"]]], "z"))  # expect: ["z", "a"]
print(dist(lambda: trembling(copycat(0), [0, 1, 2], 3/10)([])))  # expect: {0: 4/5, 1: 1/10, 2: 1/10}
