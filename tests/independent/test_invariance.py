"""What must not change a result: the order of questions, names, the hash seed, the scale of utilities, --float."""

import os
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from chancy_programs import ChancyProgram
from cyclic_programs import CyclicProgram
from random_games import Game, small_game
from sizes import scaled, seeded
from support import command, quiet

from oraclelang import OracleLangError


def questions_about(program):
    inputs = "01" if len(program.inputs) > 1 else "0"
    asked = [f"{name}, {x}" for name in program.machines for x in inputs]
    return [
        *[f"prob({subject})" for subject in asked],
        *[f"prob(lambda: query({subject}, {q}))" for subject in asked for q in ("1/2", "1/3")],
        *[f"dist(lambda: argmax([0, 1, 2], {utility}))" for utility in ["u0", "u1"] * program.agents],
    ]


def answers(text, questions, **options):
    interpreter = quiet(**options)
    interpreter.run(text)
    return [interpreter.eval(question) for question in questions]


def agree(first, second):
    """Exact numbers must be equal, and others equal to the digits that are printed."""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(agree(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(agree, first, second))
    if Decimal in (type(first), type(second)):  # too small for a float
        return abs(Fraction(first) / Fraction(second) - 1) < 1e-11
    return first == (pytest.approx(second, rel=1e-11) if float in (type(first), type(second)) else second)


def cyclic_programs(count):
    for random in seeded(count):
        program = CyclicProgram(random, agents=random.random() < 0.3)
        yield random, program.text(), questions_about(program)


def test_the_order_of_questions_and_the_seed():
    for random, text, questions in cyclic_programs(25):
        shuffled = random.sample(questions, len(questions))
        first = dict(zip(questions, answers(text, questions)))
        assert agree(first, dict(zip(shuffled, answers(text, shuffled, seed=1)))), (text, shuffled)


def test_renaming():
    def renamed(text):
        """The new names sort the other way round."""
        text = re.sub(r"\b([mu])(\d)\b", lambda name: f"{'zyxw'[int(name[2])]}_{name[1]}", text)
        return re.sub(r"\b[ax]\b", lambda name: {"a": "ω", "x": "b"}[name[0]], text)

    for _, text, questions in cyclic_programs(20):
        assert agree(answers(text, questions), answers(renamed(text), map(renamed, questions))), text


def test_the_hash_seed():
    """Each program has names of its own, so that one process can run them all."""
    parts = []
    for number, (_, text, questions) in enumerate(cyclic_programs(8)):
        whole = text + "".join(f"print({question})\n" for question in questions)
        parts.append(re.sub(r"\b[mu]\d\b", rf"\g<0>_{number}", whole))
    parts.append("""
def shy(me): return argmax(["opera", "match", "home"], lambda place: place == shy({"a": "b", "b": "a"}[me]))
def rival(me): return argmax(["x", "y", "z"], lambda a: {"x": 1, "y": 2, "z": 2}[a] * (a != rival(1 - me)))
print(dist(lambda: [shy("a"), rival(0), choose(["s", None, shy, rival])]))
""")
    runs = [
        command("run", "-", input="".join(parts), env={**os.environ, "PYTHONHASHSEED": str(seed)})
        for seed in range(1, 2 + min(scaled(1), 3))
    ]
    assert {(run.returncode, run.stdout) for run in runs} == {(0, runs[0].stdout)}


def test_shifting_and_scaling_one_players_utilities():
    for random in seeded(20):
        game = small_game(random, 3, 3)
        me, shift = random.randrange(len(game.sizes)), random.choice([0, -7, Fraction(1, 3), 10**9])
        scale = random.choice([Fraction(1, 10**9), Fraction(2, 7), 3, 10**9])
        paid = {
            joint: [*row[:me], scale * row[me] + shift, *row[me + 1 :]] for joint, row in game.paid.items()
        }
        assert agree(game.played(), Game(game.sizes, paid).played()), (game.text(), me, scale, shift)


def test_float_on_programs_without_cycles():
    def result(text, floating):
        try:
            return answers(text, ["dist(main)"], floating=floating)
        except OracleLangError as error:
            return type(error)

    for random in seeded(20):
        text = ChancyProgram(random).text()
        assert agree(result(text, False), result(text, True)), text


def test_float_on_programs_with_cycles():
    for _, text, questions in cyclic_programs(15):
        assert agree(answers(text, questions), answers(text, questions, floating=True)), text


def test_float_once_fractions_are_too_long_to_keep():
    text = """
def weather():
    wet = flip(1/3)
    for day in range(400):
        wet = flip(7/11 if wet else 3/13)
        observe(flip(0.9 if wet else 0.23) == (day * day % 7 < 3))
    return wet
"""
    [exact], [rough] = answers(text, ["prob(weather)"]), answers(text, ["prob(weather)"], floating=True)
    assert exact.denominator.bit_length() > 1024
    assert type(rough) is float
    assert agree(exact, rough)


def test_what_was_asked_before_a_name_was_rebound():
    """An interpreter that was asked after every change must end with the answers of one that was never asked."""
    changes = [
        "p = 1/{n}", "weights = {{0: 1, 1: {n}}}", "weights[0] = {n}", "for p in [1/2, 1/{n}]: pass", "rival = coin",
        "rival = liar", "rival = lambda: flip(p)", "def coin(): return flip(p / {n})",
        "def coin(): return choose(weights)",
        "def liar(): return not query(self, [], p)", "def liar(): return query(both, [], 1/{n}) != coin()",
        "def max(a, b): return a * b", "max = min", "held = [rival, coin]", "def count(n): return p * {n}",
    ]  # fmt: skip
    start = """
p, weights = 1/2, {0: 1, 1: 1}
def coin(): return flip(p)
def liar(): return not query(self, [], 1/2)
def count(n): return p if n == 0 else count(n - 1) + weights[0]
rival, held = coin, [coin, liar]
def both(): return max(rival(), held[1]())
def pick(): return argmax([0, 1], lambda a: a * (prob(both) - p) + (1 - a) * sample(held[0]) / 8)
"""
    questions = [
        "prob(coin)",
        "prob(liar)",
        "dist(both)",
        "dist(pick)",
        "count(3)",
        "expect(lambda: count(2))",
    ]
    for random in seeded(15):
        asked, text = quiet(), start
        asked.run(start)
        for change in random.choices(changes, k=6):
            asked.eval(", ".join(random.sample(questions, 4)))
            line = change.format(n=random.randint(2, 7))
            asked.run(line)
            text += line + "\n"
        assert agree([*map(asked.eval, questions)], answers(text, questions)), text
