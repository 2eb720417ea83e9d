votes = {"tea": 2, "coffee": 5, "milk": 2}
print(max(votes, key=votes.get), sorted(votes, key=votes.get))  # expect: coffee ["tea", "milk", "coffee"]
print(sorted(votes.items(), key=lambda pair: (-pair[1], pair[0]))[1])  # expect: ["milk", 2]
print("tea" in votes.keys(), "rum" not in votes.keys(), 1/2 in range(3))  # expect: 1 1 0
print(sum(weight * A for weight, A in [(1/4, [1, 0; 0, 1]), (3/4, [0, 1; 1, 0])]))  # expect: [1/4, 3/4; 3/4, 1/4]
print([a + b for i, (a, b) in enumerate(zip([1, 2, 3], [4, 5])) if i < 9])  # expect: [5, 7]
print(any(x > 1 for x in [2, None]), max([], default="none"), [3, 1, 3].index(3, 1))  # expect: 1 none 2

a = b = [1, 2]
a[0], a[1] = a[1], a[0]
print(a, b, {(1, 2): 3}[1, 2], 0 < a[1] < a[0] <= 2)  # expect: [2, 1] [1, 2] 3 1

# The primes below 100, with a queue and an early exit.
primes, waiting = [], range(2, 100)
while waiting != []:
    n, waiting = waiting[0], waiting[1:]
    if all(n % p != 0 for p in primes):
        primes += [n]
print(len(primes))  # expect: 25

sum = 0
for i in range(4):
    sum += i
print(sum, i)  # expect: 6 3
