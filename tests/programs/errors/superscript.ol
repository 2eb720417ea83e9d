x, x2 = 3, 5
print(x²)  # expect error: **
