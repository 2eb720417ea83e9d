"""Random programs with chance but no cycles. Each defines `main()`, which reaches finitely many states.

Numbers stay in 0, 1 and 2, and names come from a small pool, so that paths merge and names shadow each other.
"""

from dataclasses import dataclass, replace

NAMES = ("a", "b", "c", "d")
CHANCES = ("", "1/3", "3/4", "1/10", "2/5", "0", "1")
THRESHOLDS = ("1/2", "1/3", "2/3", "1/4", "0", "1")


@dataclass(frozen=True)
class Scope:
    numbers: tuple = ()
    assignable: tuple = ()
    functions: tuple = ()  # each takes a number and an optional `k`, and returns a number
    has_list: bool = False
    loops: int = 0

    def seeing(self, *names):
        return replace(self, numbers=tuple(dict.fromkeys(self.numbers + names)))


def indented(lines):
    return ["    " + line for line in lines]


class ChancyProgram:
    def __init__(self, random):
        self.random = random
        self.defined = 0

    def pick(self, *options):
        """One of the options, called if it is a function. Simple ones come first, for shrinking."""
        option = self.random.choice(options)
        return option() if callable(option) else option

    def one_in(self, count):
        return self.random.randrange(count) == count - 1

    def bit(self, scope, depth):
        def bit():
            return self.bit(scope, depth - 1)

        def number():
            return self.number(scope, depth - 1)

        def flip():
            return f"flip({self.pick(*CHANCES)})"

        def compared():
            return f"({number()} {self.pick('==', '!=', '<', '>=')} {number()})"

        if depth <= 0:
            return self.pick(flip, flip, compared)
        name = self.pick(*NAMES)
        inner = scope.seeing(name)
        return self.pick(
            flip,
            compared,
            lambda: f"flip(({number()} + 1) / 4)",
            lambda: f"(not {bit()})",
            lambda: f"({bit()} and {bit()})",
            lambda: f"({bit()} or {bit()} or {bit()})",
            lambda: f"({number()} <= {number()} < {number()})",
            lambda: f"({number()} in {self.items(scope, depth - 1)})",
            lambda: f"{self.pick('any', 'all')}({self.bit(inner, depth - 1)} {self.clauses(scope, name)})",
            lambda: (
                f"query(lambda {name}: {self.bit(inner, depth - 1)}, {number()}, {self.pick(*THRESHOLDS)})"
            ),
            lambda: f"flip(prob(lambda: {bit()}))",
            lambda: f"(expect(lambda: {number()}) > {self.pick('1', '1/2')})",
        )

    def number(self, scope, depth):
        def number():
            return self.number(scope, depth - 1)

        def call():
            function = self.pick(*scope.functions)
            return f"{function}({number()}{self.pick('', '', lambda: ', k=' + number(), ', 1')})"

        if depth <= 0:
            return self.pick("0", "1", "2", *scope.numbers * 3)
        name = self.pick(*NAMES)

        def inner():
            return self.number(scope.seeing(name), depth - 1)

        return self.pick(
            number,
            lambda: self.bit(scope, depth - 1),
            lambda: f"(({number()} {self.pick('+', '-', '*')} {number()}) % 3)",
            lambda: f"(({number()} + {self.bit(scope, depth - 1)}) % 3)",
            lambda: f"({number()} if {self.bit(scope, depth - 1)} else {number()})",
            lambda: f"choose([{number()}, {number()}, 2])",
            lambda: f"choose({{0: {number()}, 1: 1/2, 2: {number()}}})",
            lambda: f"{self.pick('min', 'max')}({number()}, {number()})",
            lambda: f"(sum({inner()} {self.clauses(scope, name)}) % 3)",
            lambda: f"(len({self.items(scope, depth - 1)}) % 3)",
            lambda: f"(lambda {name}: {inner()})({number()})",
            lambda: f"sample(lambda: {number()})",
            lambda: f"argmax([0, 1, {number()}], lambda {name}: {inner()})",
            lambda: f"{self.pick('min', 'max')}([2, {number()}], key=lambda {name}: {inner()})",
            *[lambda: f"xs[{number()} % 2]"] * (2 * scope.has_list),
            *[call] * (5 * bool(scope.functions)),
        )

    def clauses(self, scope, name):
        outer = self.pick("", "", "", lambda: f"for j in range({self.number(scope, 0)}) ")
        condition = self.pick("", "", lambda: f" if {self.bit(scope.seeing(name), 0)}")
        # A later clause cannot read a name that the comprehension binds.
        others = replace(scope, numbers=tuple(other for other in scope.numbers if other != name))
        return f"{outer}for {name} in {self.items(others, 0)}{condition}"

    def items(self, scope, depth):
        name = self.pick(*NAMES)
        return self.pick(
            "range(2)",
            lambda: f"range({self.number(scope, depth)})",
            lambda: f"[{self.number(scope, depth)}, {self.number(scope, depth)}]",
            lambda: f"{{2: 1, {self.number(scope, 0)}: 1}}" if depth == 0 else "[]",
            *["xs"] * scope.has_list,
            *[lambda: f"[{self.number(scope.seeing(name), depth)} {self.clauses(scope, name)}]"]
            * (depth > 0),
        )

    def block(self, scope, depth):
        return indented(
            [line for _ in range(self.random.randrange(1, 3)) for line in self.statement(scope, depth)]
        )

    def statement(self, scope, depth):
        target, other = self.pick(*scope.assignable), self.pick(*scope.assignable)

        def number():
            return self.number(scope, self.pick(1, 1, 2))

        def guarded(line):
            return [f"if {self.bit(scope, 0)}:", f"    {line}"]

        def rare():
            return self.pick(
                ["pass"],
                lambda: guarded("diverge()"),
                lambda: [f"assert {self.bit(scope, 0)} or {target} < 2"],
                lambda: [f"observe({self.bit(scope, 1)})"],
            )

        simple = [
            *[lambda: [f"{target} = {number()}"]] * 4,
            lambda: [f"{target}, {other} = {other}, {number()}"],
            lambda: [f"{target} += {number()}", f"{target} %= 3"],
            lambda: [f"observe({self.bit(scope, 1)} or flip(1/3))"],
            lambda: guarded(f"return {number()}"),
            rare,
            *[lambda: [f"xs[{self.number(scope, 0)} % 2] = {number()}"]] * scope.has_list,
            *[lambda: guarded(self.pick("break", "continue"))] * (2 * bool(scope.loops)),
        ]
        if depth == 0:
            return self.pick(*simple)
        compound = [self.conditional] * 2 + [self.for_loop, self.while_loop] * (scope.loops < 2)
        return self.pick(*simple) if self.one_in(3) else self.random.choice(compound)(scope, depth - 1)

    def conditional(self, scope, depth):
        lines, arms = [], self.pick(1, 1, 1, 2, 3, 4, 6, 7)
        for arm in range(arms + self.one_in(2)):
            opening = "else" if arm == arms else f"{'elif' if arm else 'if'} {self.bit(scope, arms < 3)}"
            lines += [opening + ":", *self.block(scope, depth if arms < 3 else 0)]
            if self.one_in(6):
                endings = ["break", "continue"] * bool(scope.loops)
                lines.append("    " + self.pick(f"return {self.number(scope, 1)}", *endings))
        return lines

    def for_loop(self, scope, depth):
        inside = replace(scope, loops=scope.loops + 1)
        if not scope.loops and self.one_in(2):
            turns, target = self.pick(13, 14, 20, 70, 135), self.pick(*scope.assignable)
            if turns > 20:
                return [f"for j in [0] * {turns}:", *self.block(inside, 0)]
            start = self.pick([], [f"    {target} = ({target} + i) % 3"])
            return [f"for i in range({turns}):", *start, *self.block(inside, depth), "i = 0"]
        return [f"for {self.pick(*scope.assignable)} in {self.items(scope, 0)}:", *self.block(inside, depth)]

    def while_loop(self, scope, depth):
        body = self.block(replace(scope, loops=scope.loops + 1), depth)
        if not scope.loops and self.one_in(3):
            return ["n = 0", f"while n < {self.pick(2, 3, 15)}:", "    n += 1", *body, "n = 0"]
        return [f"while {self.pick(lambda: self.bit(scope, 1), lambda: self.bit(scope, 0), 'True')}:", *body]

    def definitions(self, scope, depth, count, top_level=False):
        """Adjacent defs, each of which may call those made before it, wherever they stand."""
        made = []
        for _ in range(count):
            self.defined += 1
            name, parameter = f"f{self.defined}", self.pick(*NAMES)
            default = "0" if top_level else self.number(replace(scope, functions=()), self.pick(0, 1))
            header = [f"def {name}({parameter}, k={default}):"]
            lines = header + self.body(scope, (parameter, "k"), depth)
            made.insert(self.random.randrange(len(made) + 1), lines)
            scope = replace(scope, functions=(*scope.functions, name))
        return [line for lines in made for line in lines], scope

    def body(self, outer, parameters, depth, result=None):
        own = tuple(dict.fromkeys(self.pick(*NAMES) for _ in range(2)))
        visible = tuple(name for name in outer.numbers if name not in own)
        scope, lines = Scope(visible, own, outer.functions).seeing(*parameters), []
        for name in own:
            lines.append(f"{name} = {self.number(scope, self.pick(0, 1))}")
            scope = scope.seeing(name)
        if self.one_in(5):
            lines.append(f"xs = [{self.number(scope, 1)}, 0]")
            scope = replace(scope, has_list=True)
        if depth and self.one_in(3):
            nested, scope = self.definitions(scope, 0, self.pick(1, 2, 2, 3))
            lines += nested
        for _ in range(self.random.randrange(depth + 1) + bool(depth)):
            lines += self.statement(scope, depth)
        return indented([*lines, f"return {(result or self.number)(scope, 1)}"])

    def result(self, scope, depth):
        return f"[{self.pick(*scope.assignable)}, {self.number(scope, depth)}]"

    def text(self):
        helpers, scope = self.definitions(Scope(), 1, self.pick(0, 0, 1), top_level=True)
        return "\n".join([*helpers, "def main():", *self.body(scope, (), 2, self.result), ""])
