# A bit passes through n relays, each of which inverts it one time in ten. Does it arrive as sent?
n = 10000

def arrives():
    sent = flip()
    bit = sent
    for relay in range(n):
        if flip(0.1):
            bit = not bit
    return bit == sent

print(prob(arrives))
