"""A backend of one's own: an oracle that never tosses a coin, and doubts whatever might not halt.

Pass it as Interpreter(backend=Cautious), or run this file to compare it with the default.
"""

from oraclelang import Interpreter, Machine


class Cautious:
    def prob(self, machine: Machine):
        """The low end of the interval that the definition allows."""
        return machine.dist().get(1, 0)

    def query(self, machine: Machine, threshold):
        """A tie is answered "no"."""
        return {int(self.prob(machine) > threshold): 1}

    def argmax(self, machines: list[Machine]):
        """The first of the best."""
        means = [sum(x * chance for x, chance in machine.dist().items()) for machine in machines]
        return {means.index(max(means)): 1}


if __name__ == "__main__":
    for backend in ("exact", Cautious):
        interpreter = Interpreter(backend=backend)
        interpreter.run("print(dist(lambda: query(lambda: flip(1/2), [], 1/2)))")
