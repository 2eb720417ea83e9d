"""Programs without chance give what CPython gives."""

import math
from decimal import Context, Decimal
from fractions import Fraction

from plain_programs import PlainProgram, for_python, for_us
from sizes import seeded
from support import quiet

from oraclelang import OracleLangError


def comparable(value):
    """Lists and tuples are one kind of value, and the order of a dict counts."""
    if isinstance(value, dict):
        return ("dict", comparable(list(value.items())))
    return [comparable(item) for item in value] if isinstance(value, list | tuple) else value


def test_generated_programs():
    for random in seeded(60):
        marked = PlainProgram(random).text_of_program()
        names = {"Fraction": Fraction, "floor": math.floor}
        exec(for_python(marked), names)
        wanted, interpreter = comparable(names["main"]()), quiet()
        interpreter.run(for_us(marked))
        assert comparable(interpreter.eval("main()")) == wanted, for_us(marked)
        # A machine is compiled another way once it holds a coin.
        tossing = for_us(marked).replace("return ", "return None if flip(0) else ").replace("True", "flip(1)")
        interpreter.run(tossing)
        assert comparable(interpreter.eval("sample(main)")) == wanted, tossing


def test_format_specs():
    """The fractions have a power of two below the line, so that a float holds them exactly."""
    interpreter = quiet()
    interpreter.run('def shown(value, spec): return f"{value:{spec}}"')
    for random in seeded(3000):
        whole = random.choice([0, 5, 25, 255, 999_999, random.randrange(10**9)]) * random.choice([1, -1])
        value, kinds = random.choice(
            [(whole, ["", *"bdoxXefg"]), (whole / 2 ** random.randrange(24), "eEfFgG%"), ("héllo", ["", "s"])]
        )
        kind = random.choice(kinds)
        parts = [
            ["", "", "<", ">", "^", "=", "*^", "0>", "0=", "{<"],
            ["", "", "", "+", "-", " "],
            ["", "#"] if kind in ("b", "o", "x", "X") else [""],
            ["", "", "0"],
            ["", "1", "8", "9", "12", "21"],
            ["", "", "", ",", "_"],
            ["", ".0", ".1", ".3", ".17"] if kind or type(value) is str else [""],
        ]
        spec = "".join(map(random.choice, parts)) + kind
        try:
            wanted = format(value, spec)
        except ValueError:
            wanted = None
        try:
            found = interpreter["shown"](Fraction(value) if type(value) is float else value, spec)
        except OracleLangError:
            found = None
        assert found == wanted, (value, spec)


def test_every_version_of_a_list_or_dict_keeps_its_contents():
    """Versions share their storage, so changing one in any order must leave the others, and their hashes, alone."""
    changes = [
        "{0} + [{1}]", "[{1}] + {0}", "{0} + [{1}, 1, 0]", "[0, 1, {1}] + {0}", "{0}[1:]", "{0}[:-1]", "{0}[3:-2]",
        "{0}[:-1] + [{1}]", "[{1}] + {0}[1:]", "put({0}, {2}, {1})", "put({0}, -1, {1})", "{0}[:40] + {0}[-35:]",
    ]  # fmt: skip
    for random in seeded(8):
        names = {"put": lambda xs, i, v: [*xs[: i % len(xs)], v, *xs[i % len(xs) + 1 :]]}
        lines = [
            f"x0 = [i % 2 for i in range({random.choice([30, 45, 120])})]",
            "d0 = {i: 0 for i in range(90)}",
        ]
        exec("\n".join(lines), names)
        for step in range(1, 100):
            parent = random.choice([step - 1, step - 1, step - 1, random.randrange(step)])
            change = random.choice(changes if len(names[f"x{parent}"]) > 8 else changes[:4])
            key, bit = random.randrange(85, 95), random.randrange(2)
            lines.append(f"x{step} = " + change.format(f"x{parent}", bit, random.randrange(8)))
            exec(lines[-1], names)
            names[f"d{step}"] = {**names[f"d{parent}"], key: bit}
            lines.append(f"d{step} = put(d{parent}, {key}, {bit})")
            lines += [f"dist(lambda: [x{step}, d{step}])"] * (random.random() < 0.4)  # hashes them
        interpreter = quiet()
        interpreter.run("""
def put(xs, i, v):
    xs[i] = v
    return xs

def copied(xs, d):
    return [[x for x in xs], {k: v for k, v in d.items()}]
""")
        interpreter.run("\n".join(lines))
        for step in random.sample(range(100), 100):
            held, copy = interpreter.execute(f"[x{step}, d{step}], copied(x{step}, d{step})")
            assert hash(held) == hash(copy)
            found = interpreter.eval(f"x{step}, d{step}")
            assert comparable(found) == comparable([names[f"x{step}"], names[f"d{step}"]]), "\n".join(lines)


def test_every_digit_of_an_inexact_number():
    """The decimal module, at twice the precision, gives the true digits."""
    precise = Context(prec=160)

    def drawn(random, depth):
        if depth == 0:
            top, bottom = random.randint(-40, 40) or 1, random.randint(1, 12)
            return f"({top}/{bottom})", precise.divide(top, bottom)
        (a, x), (b, y) = drawn(random, depth - 1), drawn(random, random.randrange(depth))
        positive = precise.add(precise.abs(x), Decimal("0.5"))
        return random.choice(
            [
                (f"({a} + {b})", precise.add(x, y)),
                (f"({a} - {b})", precise.subtract(x, y)),
                (f"({a} * {b})", precise.multiply(x, y)),
                (f"({b} / (abs({a}) + 1/2))", precise.divide(y, positive)),
                (f"sqrt(abs({a}) + 1/2)", precise.sqrt(positive)),
                (f"log(abs({a}) + 1/2)", precise.ln(positive)),
                (f"exp(min({a}, 3))", precise.exp(min(x, 3))),
                (f"(abs({a}) + 1/2) ** (-2/7)", precise.power(positive, precise.divide(-2, 7))),
            ]
        )

    interpreter = quiet()
    for random in seeded(50):
        text, wanted = drawn(random, 4)
        for spec in ("", ".60f", ".90f", ".90e"):
            shown = interpreter.eval(f'f"{{exp(0) * {text}:{spec}}}"')
            digits = Decimal(shown.lstrip("~"))
            last_place = Decimal(10) ** digits.as_tuple().exponent if digits else Decimal("1e-30")
            assert precise.abs(precise.subtract(digits, wanted)) <= last_place, (text, shown)
