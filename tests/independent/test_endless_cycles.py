"""A cycle whose coins are made from an endless count has the oracle of the same cycle with plain coins."""

import pytest
from cyclic_programs import CyclicProgram
from sizes import seeded
from test_oracle_definition import check_oracle, loaded

COUNT = "def tails(): return 0 if flip() else 1 + tails()\n"
# tails() is n with chance 2^-(n+1), so these chances are sums of geometric series.
ENDLESS_COINS = {"flip(1/3)": "(tails() % 2)", "flip(3/4)": "(tails() < 2)", "flip(1/2)": "(tails() == 0)"}
THRESHOLDS = ("1/2", "1/3", "2/3", "1/4")  # no bounds can tell whether p is 0 or just above it


def with_endless_coins(text):
    for coin, endless in ENDLESS_COINS.items():
        text = text.replace(coin, endless)
    return COUNT + text


def held(interpreter, machines):
    return {machine: float(interpreter.eval(f"prob({machine}, 0)")) for machine in machines}


def test_it_meets_the_definition_whatever_is_asked_first():
    for random in seeded(4):
        program = CyclicProgram(random, thresholds=THRESHOLDS)
        text = program.text()
        wanted = pytest.approx(held(loaded(text), program.machines), abs=1e-11)
        for order in (program.machines, program.machines[::-1]):
            interpreter = loaded(with_endless_coins(text))
            assert held(interpreter, order) == wanted, text
            check_oracle(text, interpreter, rounded=True)
