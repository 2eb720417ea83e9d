# Each contradicts the next, round a ring. With an odd number, only 1/2 is consistent.
n = 10001

def liar(i):
    return not query(liar, (i + 1) % n, 1/2)

print(prob(liar, 0))
