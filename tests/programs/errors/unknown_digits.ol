# The result has 100 digits, and an inexact number holds 77.
print(floor(sqrt(2) * 10 ** 99))  # expect error: rounding
