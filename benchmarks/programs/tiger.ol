# The value of the tiger problem over n steps, planned over beliefs.
n = 50

def hear(isLeft):
    return isLeft == flip(0.85)

def givenSound(belief, sound):
    isLeft = flip(belief)
    observe(hear(isLeft) == sound)
    return isLeft

def listening(belief, left):
    sound = hear(flip(belief))
    return -1 + 0.95 * worth(prob(lambda: givenSound(belief, sound)), left - 1)

def worth(belief, left):
    if left == 0:
        return 0
    opening = 10 - 110 * min(belief, 1 - belief) + 0.95 * worth(1/2, left - 1)
    return max(opening, expect(lambda: listening(belief, left)))

print(worth(1/2, n))
