"""The code for machines, their interpreter, and the learners built on them."""

from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import prod

import pytest
from support import ROOT, quiet

HALF = Fraction(1, 2)
LEAVES = {"0": 3, "1": 3, "flip": 3, "last": 3, "empty": 6, "self": 6}
PREFIXES = {"not": 3, "back": 3, "swap": 6, "push0": 6, "push1": 6, "likely": 6}


@pytest.fixture(scope="module")
def ol():
    interpreter = quiet()
    interpreter.run("""
from aixi import rAIXI
from codes import decode, encode, randomProgram
from machines import getStringProb, inductor, machineFor, programOf, randomMachine
from solomonoff import posterior, rSI, worldPosterior
""")
    return interpreter


def short_programs(room):
    """Each program of at most 9 bits, with its length. None that short has "if", or a cycle of queries."""
    found = {(word,): length for word, length in LEAVES.items() if length <= room}
    for word, length in PREFIXES.items():
        if length < room:
            found |= {(word, *rest): length + more for rest, more in short_programs(room - length).items()}
    return found


def chance_of_one(words, x):
    word, rest = words[0], words[1:]
    if word == "not":
        return 1 - chance_of_one(rest, x)
    if word == "likely":
        p = chance_of_one(rest, x)
        return p if p == HALF else int(p > HALF)
    if rest:
        return chance_of_one(rest, {"back": x[:-1], "swap": (), "push0": (*x, 0), "push1": (*x, 1)}[word])
    # These programs never get out of "self", so the oracle holds 1/2 for them.
    return {"0": 0, "1": 1, "flip": HALF, "self": HALF, "last": x[-1] if x else HALF, "empty": not x}[word]


@cache
def weights_after(x, stride=1):
    """Prior times likelihood. With the stride 2, every second bit is an action, and is no evidence."""
    return {
        words: prod(abs(1 - x[t] - chance_of_one(words, x[:t])) for t in range(0, len(x), stride))
        / Fraction(2**length)
        for words, length in short_programs(9).items()
    }


def prediction(x, stride=1):
    weights = weights_after(x, stride)
    return sum(w * chance_of_one(words, x) for words, w in weights.items()) / sum(weights.values())


def normalised(weights):
    return {" ".join(words): w / sum(weights.values()) for words, w in weights.items() if w}


@cache
def action_values(x, actions_left):
    """Expectimax, where the bits x end with an observation and each later observation is its own reward."""

    def value(a):
        p = prediction((*x, a), 2)
        later = [max(action_values((*x, a, o), actions_left - 1)) for o in (0, 1)]
        return p + (1 - p) * later[0] + p * later[1]

    return (value(0), value(1)) if actions_left else (0, 0)


def test_the_code_is_prefix_free_and_weighs_programs_by_length(ol):
    chances = ol.eval("dist(lambda: randomProgram(13))")
    codes = {program: tuple(ol["encode"](program)) for program in chances}
    assert all(b[: len(a)] != a for a, b in pairwise(sorted(codes.values())))
    total = sum(Fraction(1, 2 ** len(code)) for code in codes.values())
    assert chances == {program: Fraction(1, 2 ** len(code)) / total for program, code in codes.items()}
    assert all(ol["decode"](code) == program for program, code in codes.items())


def test_every_bit_string_is_one_program_or_none(ol):
    strings = [bits for length in range(10) for bits in product((0, 1), repeat=length)]
    decoded = [(ol["decode"](bits), len(bits)) for bits in strings]
    wanted = [(" ".join(words), length) for words, length in short_programs(9).items()]
    assert sorted(pair for pair in decoded if pair[0]) == sorted(wanted)


@pytest.mark.parametrize("x", [(), (1,), (0, 1, 1, 0), (1, 1, 1, 0, 0, 1)])
def test_rsi_is_the_bayesian_mixture_of_the_short_programs(ol, x):
    assert ol.eval(f"prob(inductor(9), {list(x)})") == prediction(x)
    found = f"{{programOf(M): w for M, w in posterior(lambda: randomMachine(9), {list(x)}).items()}}"
    assert ol.eval(found) == normalised(weights_after(x))


def test_a_world_posterior_takes_no_evidence_from_actions(ol):
    found = "worldPosterior(lambda: randomMachine(9), [[[0], 1], [[1], 0]], [0])"
    wanted = normalised(weights_after((0, 1, 1, 0, 0), 2))
    assert ol.eval(f"{{programOf(M): w for M, w in {found}.items()}}") == wanted


def test_the_class_contains_its_inductor_and_the_adversary(ol):
    ol.run("""
members = dist(lambda: randomMachine(13))
copy, adversary = machineFor("inductor", 13), machineFor("not guess", 13)
""")
    assert ol.eval("[copy in members, adversary in members]") == [1, 1]
    x, sides = [], set()
    for bit in [1, 1, 1, 0, 0]:
        p = ol.eval(f"prob(rSI(lambda: randomMachine(13)), {x})")
        assert ol.eval(f"prob(copy, {x})") == p
        if p != HALF:
            assert ol.eval(f"prob(adversary, {x})") == (p < HALF)
            sides.add(p < HALF)
        x.append(bit)
    assert sides == {True, False}


PARITY = "if empty then 0 else if last then not back self else back self"
# Moves x onto y a bit at a time, and then reads the top of y.
FIRST_BIT = (
    "if empty then swap last else if last then back swap push1 swap self else back swap push0 swap self"
)


@pytest.mark.parametrize(
    ("program", "function"), [(PARITY, lambda x: sum(x) % 2), (FIRST_BIT, lambda x: x[0])]
)
def test_machines_recurse_over_their_whole_input(ol, program, function):
    for x in [*product((0, 1), repeat=3), (1, 0) * 20, (0, 1, 1) * 13]:
        assert ol.eval(f'dist(lambda: machineFor("{program}", 100)({list(x)}))') == {function(x): 1}


def test_a_machine_can_be_the_liar(ol):
    assert ol.eval('dist(lambda: machineFor("not likely self", 15)([1]))') == {0: HALF, 1: HALF}


def test_a_machine_never_halts_once_past_its_step_bound(ol):
    # It may use "self" 2 + 15 times, so it tosses at most 18 coins.
    found = ol.eval('dist(lambda: machineFor("if flip then 1 else self", 15)([0, 0]))')
    assert found == {1: 1 - HALF**18}


def test_the_example_of_rsi_prints_the_mixture():
    interpreter = quiet()
    interpreter.run_file(ROOT / "examples" / "rsi_learning.ol")
    x = (0, 0, 1, 1) * 4
    assert interpreter["chances"] == [abs(1 - x[t] - prediction(x[:t])) for t in range(16)]
    weight = normalised(weights_after(x))["not back last"]
    assert f"{float(weight):.3f}  not back last" in interpreter.output.getvalue()


@pytest.mark.parametrize("good", [0, 1])
def test_raixi_plays_the_expectimax_action_and_learns_which_is_rewarded(ol, good):
    ol.run("agent = rAIXI(lambda: randomMachine(9), {(0,): 0, (1,): 1}, 1, 4)")
    x, oa = (0,), []
    for left in (4, 3, 2, 1):
        values = action_values(x, left)
        best = values.index(max(values))
        assert ol.eval(f"dist(lambda: agent({oa}, [{x[-1]}]))") == {best: 1}
        assert best == (1 if left == 4 else good)
        x, oa = (*x, best, int(best == good)), [*oa, [[x[-1]], best]]


@pytest.mark.parametrize("good", [0, 1])
def test_raixi_learns_over_a_class_that_holds_the_inductor(ol, good):
    ol.run(f"""
from agents import interact
agent = rAIXI(lambda: randomMachine(12), {{(0,): 0, (1,): 1}}, 9/10, 3)
def world(oa):
    return [oa != [] and oa[-1][1] == {good}]
""")
    assert ol.eval("dist(lambda: interact(world, agent, 3)[-1])") == {((1,), good): 1}
