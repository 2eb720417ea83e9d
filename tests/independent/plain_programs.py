"""Random programs without chance, in the part of the language that means the same in Python.

Each is written with marks, which `for_python` and `for_us` spell in their own ways: «a/b» is an exact division,
and ‹...› something that Python needs turned into a list.
"""

from dataclasses import dataclass, replace

KINDS = ("number", "whole", "text", "items", "table")


def for_us(text):
    return text.translate({ord("«"): "(", ord("»"): ")", ord("‹"): "(", ord("›"): ")"})


def for_python(text):
    return text.translate({ord("«"): "(Fraction(1) * ", ord("»"): ")", ord("‹"): "list(", ord("›"): ")"})


@dataclass(frozen=True)
class Scope:
    """Names start with the letter of their kind: n, w, t, i or d. Functions take a whole number or three."""

    names: tuple = ()
    assignable: tuple = ()
    functions: tuple = ()
    in_loop: bool = False

    def of(self, kind):
        return [name for name in self.names if name[0] == "nwtid"[KINDS.index(kind)]]

    def seeing(self, *names):
        return replace(self, names=self.names + names)


def indented(lines):
    return ["    " + line for line in lines]


class PlainProgram:
    def __init__(self, random):
        self.random = random
        self.made = 0

    def fresh(self, letter):
        self.made += 1
        return f"{letter}{self.made}"

    def fill(self, scope, depth, leaves, shapes):
        """In a shape, $kind is an expression, $x a new name, and @kind an expression that may use that name."""
        shape = self.random.choice(shapes if depth > 0 and self.random.random() < 0.85 else leaves)
        name = self.fresh("w")
        pieces = shape.replace("$x", name).replace("@", "$@").split("$")
        for position, piece in enumerate(pieces[1:], 1):
            inner, piece = (scope.seeing(name), piece[1:]) if piece[0] == "@" else (scope, piece)
            kind = next(kind for kind in (*KINDS, "bit", "small", "bound", "call") if piece.startswith(kind))
            pieces[position] = getattr(self, kind)(inner, depth - 1) + piece[len(kind) :]
        return "".join(pieces)

    def small(self, scope, depth):
        return str(self.random.randint(-2, 3))

    def bound(self, scope, depth):
        return self.random.choice(["", "", self.small(scope, 0), str(self.random.randint(-45, 45))])

    def call(self, scope, depth):
        shapes = [
            "($whole)",
            "($whole, $whole)",
            "($whole, c=$whole)",
            "(b=$whole, a=$whole)",
            "(1, 2, $whole)",
        ]
        if not scope.functions:
            return self.whole(scope, 0)
        return self.random.choice(scope.functions) + self.fill(scope, depth, shapes, shapes)

    def whole(self, scope, depth):
        leaves = [*map(str, self.random.sample(range(12), 3)), "10_000_000_000_000_000_000", "0x1F"]
        return self.fill(scope, depth, leaves + scope.of("whole") * 2, WHOLES)

    def number(self, scope, depth):
        return self.fill(scope, depth, ["«1/3»", "«-7/2»", "«5/2»", "2", *scope.of("number") * 2], NUMBERS)

    def bit(self, scope, depth):
        return self.fill(scope, depth, ["True", "False", "($whole < 5)"], BITS)

    def text(self, scope, depth):
        leaves = ["''", "'ab'", "'a b,c'", r"'γ\tξ\x41'", "' Pad '", "'a' 'ba'", r"r'\n'"]
        return self.fill(scope, depth, leaves + scope.of("text") * 2, TEXTS)

    def items(self, scope, depth):
        leaves = ["[]", "[3, 1, 2]", "[0, 0]", "‹range(31)›", "‹range(70, 0, -2)›"]
        return self.fill(scope, depth, leaves + scope.of("items") * 3, ITEMS)

    def table(self, scope, depth):
        return self.fill(scope, depth, ["{}", "{2: 5, 1: 0}", *scope.of("table") * 3], TABLES)

    def statement(self, scope, depth):
        target = self.random.choice(scope.assignable)
        simple = [*STATEMENTS[target[0]], *["if $bit: break", "if $bit: continue"] * scope.in_loop]
        if depth == 0 or self.random.random() < 0.6:
            return self.fill(scope, 3, simple, simple).replace("TARGET", target).split("\n")
        name, form, looping = self.fresh("w"), self.random.randrange(3), replace(scope, in_loop=True)
        if form == 0:
            header = f"for {name} in {self.items(scope, 1)}[:4]:"
            return [header, *self.block(looping.seeing(name), depth - 1)]
        if form == 1:
            return [f"{name} = 0", f"while {name} < 3:", f"    {name} += 1", *self.block(looping, depth - 1)]
        openings = [
            f"{'elif' if arm else 'if'} {self.bit(scope, 2)}:" for arm in range(self.random.randint(1, 5))
        ]
        openings += ["else:"] * self.random.randrange(2)
        return [line for opening in openings for line in [opening, *self.block(scope, 0)]]

    def block(self, scope, depth):
        return indented(
            [line for _ in range(self.random.randint(1, 2)) for line in self.statement(scope, depth)]
        )

    def variables(self, scope):
        lines = []
        for letter, kind in zip("nwtid", KINDS):
            name = self.fresh(letter)
            lines.append(f"{name} = {getattr(self, kind)(scope, 2)}")
            scope = scope.seeing(name)
        return lines, replace(scope, assignable=scope.names[-5:])

    def function(self, outer, nested):
        """It is made after the last change to what it captures, so capturing early or late comes to the same."""
        name, parameter = self.fresh("f"), self.fresh("w")
        lines, scope = self.variables(outer.seeing(parameter))
        lines = [f"{parameter} = a + 2 * b - c", *lines, *self.statement(scope, 1)]
        if nested:
            inner, scope = self.function(scope, False)
            lines += inner
        header = f"def {name}(a, b={self.whole(outer, 1)}, c=-1):"
        body = indented([*lines, f"return {self.whole(scope, 3)} % 1000"])
        return [header, *body], replace(outer, functions=(*outer.functions, name))

    def text_of_program(self):
        lines, scope = self.function(Scope(), self.random.random() < 0.4)
        body, scope = self.variables(scope)
        for _ in range(3):
            body += self.statement(scope, 2)
        result = f"[{', '.join(scope.assignable)}]"
        if self.random.random() < 0.5:
            return "\n".join([*lines, *body, f"def main(): return {result}", ""])
        return "\n".join([*lines, "def main():", *indented([*body, f"return {result}"]), ""])


WHOLES = """$call; $call; $call; $call
    ($whole + $whole); ($whole - $whole - $small); ($whole * $whole % 1009); ($whole // ($whole % 5 + 1))
    ($whole % -7); ($whole // -3); (-$whole); (+$bit); (-$small ** 2); (2 ** 3 ** 2 - $whole); ($number // 1)
    len($items); len($text); len($table); sum($items); sum($items, $whole); sum(@whole for $x in $items[:3])
    abs($whole); min($whole, $whole); max($whole, $whole, 4); max($items, default=$small); min([1] + $items)
    max([0] + $items[:4], key=lambda $x: @whole); min(3, $whole, key=abs); round($number); floor($number)
    round($whole, -1); ($items + [1, 2, 3, 4])[$small]; $table.get($whole, $small); $items.count($whole)
    ($items + [2]).index(2); ([2] + $items + [2]).index(2, 1); $text.find($text); $text.count('a')
    ($whole if $bit else $whole); (1 if $bit else 2 if $bit else 3); (lambda $x: @whole)($whole)
    (lambda $x=$whole: lambda: @whole)()(); {1: $whole, 2: 0}[1]"""
NUMBERS = """$whole; ($number + $number); ($number - $number); ($number * $number % 50); «$whole / ($whole % 6 + 1)»
    «$number / -3»; ($number % «3/4»); («$number % 5 + 1» ** $small); abs($number); (-$number); max($number, $number)
    round(«$number», $small); sum([$number, $number]); sorted([$number, $number, 1])[1]"""
BITS = """($number < $number); ($number == $number); ($whole <= $whole < $whole); ($whole != $whole >= 2)
    (not $bit); ($bit and $bit); ($bit or $bit and not $bit); ($whole in $items); ($whole not in $table)
    ($number in range($small, 9, 2)); ($whole in $table.keys()); ($text in $text); ($text < $text); ($text == $text)
    ($items == $items); ($items <= $items); ($table == $table); ([$whole, $text] > [$whole, $text])
    any(@bit for $x in $items[:4]); all([@bit for $x in $table]); ($table.get($whole) is None)
    $text.startswith($text); $text.isalpha(); ($text != $whole)"""
TEXTS = """($text + $text); ($text * $small); $text[$bound:$bound]; $text[::-1]; ($text + 'wxyz')[$small]
    str($whole); $text.upper(); $text.strip(); $text.title(); $text.replace('a', $text); $text.center(9, '*')
    '-'.join($text.split()); $text.join(str($x) for $x in $items[:3]); $text.partition(',')[0]; max($text, $text)
    ''.join(sorted($text)); ''.join(reversed($text)); (lambda v, w: f'{v}{{{w:>+{v % 9},d}}}')($whole, $whole)
    (lambda v: f'{v!s:_^9.3}|{len(v)=}')($text)"""
ITEMS = """[$whole, $whole]; ($items + $items); ($items + [$whole]); ([$whole] + $items); ($items[:20] * $small)
    $items[$bound:$bound]; $items[$bound:$bound:-1]; $items[$bound:$bound:3]; $items[1:]; $items[:-1]
    ‹range($small, $whole % 50)›; ‹range($whole % 9, -4, -3)›; sorted($items); sorted($items, reverse=$bit)
    sorted($items[:5], key=lambda $x: @whole, reverse=True); ‹reversed($items)›; [@whole for $x in $items[:4] if @bit]
    [p * q for p, q in zip($items, $items)]; [p - q for p, q in enumerate($items, $small)]
    [p + q for p in $items[:3] for q in range(p % 3)]; ‹$table.keys()›; ‹$table.values()›; sorted($table)
    sum([$items, $items], [])"""
TABLES = """{$whole: $whole, $whole: $whole}; {@whole: @whole for $x in $items[:4]}
    {q: p for p, q in $table.items()}; {$x: 1 for $x in $items}"""
WHOLES, NUMBERS, BITS, TEXTS, ITEMS, TABLES = (
    shapes.replace("\n    ", "; ").split("; ") for shapes in (WHOLES, NUMBERS, BITS, TEXTS, ITEMS, TABLES)
)
# A list or dict is copied before it is changed, since Python would change it under its other names too.
STATEMENTS = {
    "n": ["TARGET = $number", "TARGET -= $number", "TARGET *= «2/3»", "TARGET, _ = $number, TARGET"],
    "w": [
        "TARGET = $whole",
        "TARGET += $whole",
        "TARGET //= 2",
        "TARGET %= 7",
        "_, [TARGET, _] = 0, [$whole, 1]",
    ],
    "t": ["TARGET = $text[:30]", "TARGET += $text[:5]"],
    "i": [
        "TARGET = $items[:80]",
        "TARGET = TARGET + [1, 2, 3, 4]\nTARGET[$small] = $whole",
        "TARGET = [1, 2] + TARGET\nTARGET[0], TARGET[-1] = TARGET[-1], TARGET[0]\nTARGET[1] += $whole",
    ],
    "d": ["TARGET = $table", "TARGET = {p: q for p, q in TARGET.items()}\nTARGET[$whole] = $whole"],
}
