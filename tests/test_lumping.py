"""A graph's quotient must give the numbers of the graph itself, and merge only what is truly alike."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq
from graphs import gate, terms
from support import quiet

from oraclelang.graph import lumping
from oraclelang.graph.evaluation import InFractions
from oraclelang.graph.rows import RATIO, SUM, Graph


def ring_of_copies(seed, copies=6, flawed=False):
    """Each copy reads itself and the next. Its gate has two options that are alike. A flaw is in one copy only."""
    random, graph = Random(seed), Graph()
    sums = [[graph.add(SUM) for _ in range(4)] for _ in range(copies)]
    gates = [gate(graph, 3) for _ in range(copies)]
    pattern = [
        [
            (mpq(random.randrange(1, 4), 20), random.randrange(2), random.randrange(4), random.randrange(3))
            for _ in range(3)
        ]
        for _ in range(4)
    ]
    for at, own in enumerate(sums):
        for place, (row, products) in enumerate(zip(own, pattern)):
            written = [(mpq(place + 1, 9) + mpq(flawed and at == place == 0, 10**40),)]
            for factor, step, source, option in products:
                pair = [sums[(at + step) % copies][source], gates[at].chances[option]]
                written.append((factor, *random.sample(pair, 2)))
            graph.operands[row] = terms(graph, *random.sample(written, len(written)))
        gates[at].utilities.extend([own[0], own[0], graph.add(RATIO, [own[1], own[2]])])
    return graph.freeze()


def agrees(graph, quotient, seed):
    random = Random(seed)
    point = {row: mpq(random.randrange(1, 50), 100) for row in quotient.graph.free}
    small = InFractions(quotient.graph, point).values
    lifted = [small[row] for row in quotient.rows]
    return InFractions(graph, {row: lifted[row] for row in graph.free}).values == lifted


@pytest.mark.parametrize("seed", range(10))
def test_copies_become_one(seed):
    graph = ring_of_copies(seed)
    quotient = lumping.lumped(graph)
    assert [len(each.chances) for each in quotient.graph.gates] == [3]
    assert agrees(graph, quotient, seed)


@pytest.mark.parametrize("collide", [False, True])
def test_a_flaw_is_never_lumped_away(collide, monkeypatch):
    if collide:
        monkeypatch.setattr(lumping, "_scrambled", lambda numbers: numbers % np.uint64(5) | np.uint64(1))
    for seed in range(20):
        graph = ring_of_copies(seed, flawed=True)
        quotient = lumping.lumped(graph)
        assert quotient is None or agrees(graph, quotient, seed)


def test_the_worst_time_for_a_ring_to_settle():
    """Three tokens with gaps a, b and c take 4abc/N steps (McIver and Morgan 2005)."""
    ol = quiet()
    ol.run("""
        def steps(ring):
            if sum(ring[i] == ring[i - 1] for i in range(9)) == 1:
                return 0
            return 1 + expect(lambda: steps([flip() if ring[i] == ring[i - 1] else ring[i - 1] for i in range(9)]))
        """)
    ol.run("steps([0] * 9)")  # from here every ring is in one cycle
    assert ol.eval("steps([0, 0, 1, 0, 0, 1, 0, 0, 1])") == Fraction(4 * 3 * 3 * 3, 9)
    assert ol.eval("steps([0, 0, 0, 1, 0, 1, 1, 0, 1])") == Fraction(4 * 1 * 4 * 4, 9)


GRID = """
    STEPS = [[0, 1], [1, 0], [0, -1], [-1, 0]]
    def slide(cell, step):
        dx, dy = step if flip(0.8) else choose(STEPS)
        return [max(0, min(9, cell[0] + dx)), max(0, min(9, cell[1] + dy))]
    def best(cell):
        return argmax(STEPS, lambda step: wins(cell, step))
    def wins(cell, step):
        onward = slide(cell, step)
        if flip(0.9):
            return wins(onward, best(onward))
        return onward == [9, 9] or (onward == [9, 0] and flip(bonus))
    """


@pytest.mark.parametrize("floating", [False, True])
@pytest.mark.parametrize(
    ("bonus", "wanted"),
    [(0, {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)}), (Fraction(1, 10**40), {(1, 0): 1})],
)
def test_mirror_images_tie_until_one_corner_pays(bonus, wanted, floating):
    ol = quiet(floating=floating)
    ol["bonus"] = bonus
    ol.run(GRID)
    assert ol.eval("dist(best, [0, 0])") == wanted
