def stuck():
    return 1 if flip() else diverge()
print(expect(stuck))  # expect error: never halt
