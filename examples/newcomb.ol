# Newcomb's problem, three ways. The big box holds 1,000,000 if the predictor expects you to take only that one.
# The small box holds 1,000. Each theory is a different idea of what "if I chose this" means.
ACCURACY = 99/100
CHOICES = ["one box", "two boxes"]

def predict(agent):
    choice = agent()
    return choice if flip(ACCURACY) else CHOICES[choice == "one box"]

def money(choice, prediction):
    return 1000000 * (prediction == "one box") + 1000 * (choice == "two boxes")

def causal():
    """My choice changes, and the prediction of the real me stays as it is."""
    return argmax(CHOICES, lambda choice: money(choice, predict(self)))

def evidential():
    """I do not know what kind of agent I am, and my choice is news about that."""
    def given(choice):
        kind = choose(CHOICES)
        observe(kind == choice)
        return money(choice, predict(lambda: kind))
    return argmax(CHOICES, given)

def updateless():
    """I pick the program that I would most like to be, and run it."""
    return argmax([oneBoxer, twoBoxer], earnings)()

def oneBoxer():
    return "one box"

def twoBoxer():
    return "two boxes"

def earnings(agent):
    return money(agent(), predict(agent))

for name, agent in {"causal": causal, "evidential": evidential, "updateless": updateless}.items():
    print(f"{name} takes {agent()} and averages {expect(lambda: earnings(agent)):,}")

# expect: causal takes two boxes and averages 11,000
# expect: evidential takes one box and averages 990,000
# expect: updateless takes one box and averages 990,000
