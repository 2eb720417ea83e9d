"""Random machines m0, m1, ... that ask the oracle about each other. Every such program has an oracle.

With `agents`, they also use argmax, prob and observe. Those always halt, and no evidence is ever impossible.
"""

CHANCES = ("1/2", "1/3", "3/4", "1/10", "4/5")
THRESHOLDS = ("1/2", "1/2", "1/3", "2/3", "1/4", "3/5", "0", "1")


class CyclicProgram:
    def __init__(self, random, agents=False, thresholds=THRESHOLDS):
        self.random = random
        self.agents = agents
        self.thresholds = thresholds
        self.machines = [f"m{index}" for index in range(random.randint(1, 4))]
        self.inputs = random.choice([["0"], ["0"], ["x", "1 - x", "0", "1"]])
        self.recursive = random.random() < 0.25
        self.calls_left = 0

    def subject(self):
        return self.random.choice(self.machines), self.random.choice(self.inputs)

    def question(self):
        machine, x = self.subject()
        kind = self.random.randrange(6) if self.agents else 5
        if kind < 2:
            return f"(argmax([0, 1, 2], u{self.random.randrange(2)}) == {kind})"
        if kind == 2:
            return f"flip(prob({machine}, {x}))"
        return f"query({machine}, {x}, {self.random.choice(self.thresholds)})"

    def bit(self, depth):
        choose = self.random.choice
        if depth == 0:
            if self.calls_left and self.random.random() < 0.4:
                self.calls_left -= 1
                return "({}({}) if flip(1/4) else flip())".format(*self.subject())
            return choose([self.question(), self.question(), f"flip({choose(CHANCES)})", choose("01")])
        shape = choose(["(not {})", "({} and {})", "({} or {})", "({} != {})", "({} if {} else {})", "{}"])
        return shape.format(*[self.bit(self.random.randrange(depth)) for _ in range(shape.count("{}"))])

    def machine(self, name):
        self.calls_left = 2 * self.recursive
        lines = [f"def {name}(x):", f"    a = {self.bit(2)}"]
        self.calls_left = 0
        extra = self.random.randrange(8)
        if extra == 0:
            lines += [f"    while {self.bit(1)}{' and flip(2/3)' * self.agents}:", "        a = 1 - a"]
        elif extra == 1:
            lines += [f"    for i in range({self.random.choice([2, 3])}):", f"        a = a != {self.bit(0)}"]
        elif extra in (2, 3) and self.agents:
            lines += [f"    observe(a == {self.bit(1)} or flip(1/5))"]
        elif extra == 2:
            lines += [f"    if a and {self.bit(1)}:", "        diverge()"]
        return [*lines, f"    return {self.random.choice(['a', 'not a', f'a != {self.bit(1)}'])}"]

    def utility(self, name):
        payoffs = [[self.random.randint(-3, 3) for _ in range(2)] for _ in range(3)]
        rival = self.random.choice([self.bit(1), "{}({})".format(*self.subject())])
        return [f"def {name}(option):", "    x = 0", f"    return {payoffs}[option][{rival}]"]

    def text(self):
        parts = [*map(self.machine, self.machines), *map(self.utility, ["u0", "u1"] * self.agents)]
        return "".join(line + "\n" for lines in parts for line in lines)
