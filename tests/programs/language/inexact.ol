print(sqrt(2) ** 2 == 2, sqrt(2) ** 2 < 2, sqrt(2) > 1.414213562373095)  # expect: 1 0 1
print(floor(log(1000, 10)), floor(-sqrt(2)), round(sqrt(25) / 2))  # expect: 3 -2 2
print([10, 20, 30][sqrt(4)], {2: "two"}[sqrt(2) ** 2], sqrt(9) in range(5))  # expect: 30 two 1
print(str(sqrt(4))[0], str(sqrt(2) ** 2 - 2) == "~0", str(floor(sqrt(4))))  # expect: ~ 1 2

# log(1 + x) is x to first order.
print(log(1 + 1e-100), log(1 - 1e-300))  # expect: ~1e-100 ~-1e-300
print(exp(-10000) > 0, floor(exp(-1e8)), log(exp(-10000)))  # expect: 1 0 ~-10000

# Asked for more digits than are known, it gives fewer and says so.
many = f"{sqrt(2):.200f}"
print(many[:12] == "~1.414213562", len(many) < 80, str(round(sqrt(2), 200))[0])  # expect: 1 1 ~

# A negative interval times a fraction must still hold the true value.
print(all(-sqrt(n) * (1/3) * 3 + sqrt(n) == 0 for n in range(2, 60)))  # expect: 1

# An exact number never picks up an inexact one's result, nor the reverse.
def kind(x):
    return str(x)[0] == "~"
print(prob(kind, 2), prob(kind, sqrt(4)), prob(kind, 2))  # expect: 0 1 0
