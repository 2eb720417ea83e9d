rate = 1
def looked_up():
    return rate
captured_now = lambda: rate
rate = 2
print(looked_up(), captured_now())  # expect: 2 1

factorial = lambda n: 1 if n == 0 else n * factorial(n - 1)
print(factorial(5))  # expect: 120

def early():
    n = 1
    def inner():
        return n
    n = 2
    return inner()
print(early())  # expect: 1

def default(step=rate):
    return step
rate = 3
print(default(), default(step=9))  # expect: 2 9

x = "outer"
print([x for x in [1]], x)  # expect: [1] outer

def adder(n):
    return lambda m: m + n
print(adder(1) == adder(1), adder(1) == adder(2), captured(adder(4)))  # expect: 1 0 {"n": 4}

x₁ = 7
print(x1)  # expect: 7
