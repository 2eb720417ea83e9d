# Start-up alone: two heads in two tosses.
print(prob(lambda: flip() and flip()))
