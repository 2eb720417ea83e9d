print(dist(lambda: choose({"a": 1, "b": -1})))  # expect error: negative
