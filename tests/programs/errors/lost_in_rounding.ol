def f(): return 1 if flip(exp(-600)) else flip(prob(self))  # expect error: rounding errors
print(prob(f))
