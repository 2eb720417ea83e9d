# A shop with room for n items orders up to 15 a day. Its profit is that of a random day.
n = 120

def policy(stock):
    return argmax(range(min(n - stock, 15) + 1), lambda order: profit(stock, order))

def profit(stock, order):
    sold = min(stock + order, choose(range(12)))
    left = stock + order - sold
    if flip(0.1):
        return 5 * sold - 2 * order - (4 if order > 0 else 0) - left / 10
    return profit(left, policy(left))

print(expect(lambda: profit(0, policy(0))))
