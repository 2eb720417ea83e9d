def f(): return expect(self) + exp(-expect(self))  # expect error: rounding errors
print(expect(f))
