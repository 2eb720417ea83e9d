# The inductor faces a sequence that always does what it thinks less likely. Its prior contains that adversary, which
# asks about the inductor in turn. It learns who it is facing, and its prediction settles on 1/2.
from solomonoff import posterior, rSI

def mostlyOnes(x):
    return flip(3/4)

def adversary(x):
    return not query(rSI(prior), x, 1/2)

def prior():
    return choose({mostlyOnes: 4/5, adversary: 1/5})

print("zeros seen  weight on the adversary  rSI says 1  the adversary says 1")
for n in range(4):
    x = [0] * n
    print(f"{n:<10}  {str(posterior(prior, x)[adversary]):23}  {str(prob(rSI(prior), x)):10}  {prob(adversary, x)}")

# With the weight w, the adversary's chance c solves 3/4 (1 - w) + w c = 1/2, or is 0 if even that is too much.
# expect: zeros seen  weight on the adversary  rSI says 1  the adversary says 1
# expect: 0           1/5                      3/5         0
# expect: 1           1/2                      1/2         1/4
# expect: 2           3/4                      1/2         5/12
# expect: 3           7/8                      1/2         13/28
