# An expectation over endless states needs bounds on the result. tails() is odd with chance 1/3.
def tails():
    return 0 if flip() else 1 + tails()

CAP = 3
print(expect(lambda: max(0, min(CAP, tails()))))  # expect: ~0.875

PAYOFFS = {"safe": [1, 1], "bold": [0, 6]}
def payoff(action, odd):
    row = PAYOFFS[action]
    return row[odd]
print(expect(lambda: payoff("bold", tails() % 2)))  # expect: ~2
print(argmax(PAYOFFS, lambda action: payoff(action, tails() % 2)))  # expect: bold
print(argmax([1, 2], lambda stake: stake * (tails() % 2)))  # expect: 2

# The first `prize` calls whatever has that name now: 1/2 * 1/3 + 1/2 * 2^400 / 2^401.
def prize():
    return prize() if flip() else tails() % 2
first = prize
def prize():
    return 2**400 if tails() == 400 else 0
print(expect(first))  # expect: ~0.416666666667

# A name that only the runs beyond the horizon would read is still part of the machine.
def jackpot():
    return JACKPOT
def lottery():
    return jackpot() if tails() == 400 else tails() % 2
JACKPOT = 1
print(expect(lottery))  # expect: ~0.333333333333
JACKPOT = 2**401
print(expect(lottery))  # expect: ~1.33333333333
