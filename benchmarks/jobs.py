"""The jobs that growth.py times. The work is in proportion to the size n, unless a job's name says otherwise."""

from collections.abc import Callable
from typing import NamedTuple


class Job(NamedTuple):
    name: str
    size: int
    text: str | Callable[[int], str]  # a program that uses n, or one written out for that size
    through: str = "run"  # the arguments of the command; or "repl" or "python", which are given the text

    def written(self, n: int) -> str:
        return self.text(n) if callable(self.text) else f"n = {n}\n{self.text}\n"


_COIN = "def coin():\n    return flip(1/3)\n"
_EMBEDDED = f"from oraclelang import Interpreter\nol = Interpreter(seed=0)\nol.run({_COIN!r})\n"
_WALK = """
def walk():
    at = 0
    for i in range(n):
        at = (at + choose([1, 2, 4])) % 7
    return at == 0
print(prob(walk))"""
_BIASES = "def prior():\n    bias = choose(range(1, 8)) / 8\n"

INTERFACES = [
    Job("parsing, statements", 3000, lambda n: "".join(f"total{i % 50} = {i} * 3 + len([{i}, 2])\n" for i in range(n))),
    Job("parsing, one literal", 15_000, lambda n: f"print(len({list(range(n))}))\n"),
    Job("REPL, piped questions", 1000, lambda n: "".join(f"prob(lambda: flip(1/{i + 2}))\n" for i in range(n)), "repl"),
    Job("Python, calls", 20_000, _EMBEDDED + "coin = ol['coin']\nprint(sum(coin() for _ in range(n)))", "python"),
    Job("Python, set and ask", 2000, _EMBEDDED + "ol.run('def biased(): return flip(p)')\n"
        "for i in range(n):\n    ol['p'] = i / n\n    ol.prob('biased')", "python"),
    Job("top level, sampling", 50_000, _COIN + "print(sum(sample(coin) + flip() for i in range(n)))"),
    Job("top level, lists", 20_000, "xs = []\nfor i in range(n):\n    xs += [i]\n    xs[i // 2] = i\n"
        "while xs != []:\n    xs = xs[1:]"),
    Job("top level, dicts", 20_000, "d = {}\nfor i in range(n):\n    d[[i, 1]] = d.get([i // 2, 1], 0) + 1"),
    Job("top level, strings", 20_000, "s = ''\nfor i in range(n):\n    s += f'{i} '\nprint(len(s))"),
]  # fmt: skip

BACKENDS = [
    Job("exact, recursion", 10_000, "def odd(k):\n    return flip() if k == 0 else flip() != odd(k - 1)\n"
        "print(prob(odd, n))"),
    Job("exact, a walk between walls", 500, "def ruin(at):\n"
        "    return at == n if at in [0, n] else ruin(at + choose([-1, 1]))\nprint(prob(ruin, n // 3))"),
    Job("exact, separate cycles", 300, "def liar(k):\n    return not query(self, k, 1 / (k + 2))\n"
        "print(sum(prob(liar, k) for k in range(n)))"),
    Job("exact, an endless count", 10, "def tails():\n    k = 0\n    while not flip(1/n):\n        k += 1\n"
        "    return k % 2\nprint(prob(tails))"),
    Job("float", 20_000, _WALK.replace("choose([1, 2, 4])", "choose([1, 2, i % 5])"), "run --float"),
    Job("bounded", 200, _WALK, "run --backend bounded --steps 100000"),
    Job("sample", 20, "print(prob(lambda: sorted([flip() for i in range(n)])[n // 2]))", "run --backend sample"),
    Job("explain", 300, "def copy(k):\n    return flip(2/3) if k == 0 else query(self, k - 1, 1/2)\n"
        "print(prob(copy, n))", "run --explain"),
]  # fmt: skip

LIBRARY = [
    Job("machines, getStringProb", 300, "from machines import getStringProb\n"
        "print(getStringProb(lambda x: flip(2/3 if x[-1:] == [1] else 1/3), [], [i % 5 % 2 for i in range(n)]))"),
    Job("codes", 100, "from codes import decode, encode\nprint(len(decode(encode('not ' * n + 'last'))))"),
    Job("solomonoff, posterior", 200, "from solomonoff import posterior\n" + _BIASES +
        "    return lambda x: flip(bias)\nprint(len(posterior(prior, [i % 4 == 0 for i in range(n)])))"),
    Job("aixi and agents, a long history", 100, "from agents import interact\nfrom aixi import rAIXI\n" + _BIASES +
        "    return lambda x: flip(bias if x[-1:] == [1] else 1/2)\n"
        "past = interact(lambda oa: [flip()], lambda oa, o: flip(), n)\n"
        "print(rAIXI(prior, {(0,): 0, (1,): 1}, 1/2, n + 2)(past, [1]))"),
    Job("embedded and values, a long history", 100, "from embedded import AIXI, rollout\n" + _BIASES +
        "    return lambda h, a: flip(bias if a else 1/2)\n"
        "past = rollout(lambda h, a: flip(), lambda h: flip(), n)\n"
        "print(AIXI(prior, [0, 1], lambda e: e, 1/2, n + 2)(past))"),
    Job("embedded and agents, adapters", 200, "from agents import policyFromAgent\nfrom games import facing\n"
        "from embedded import dual, env, hardened, rollout\n"
        "policy = hardened(policyFromAgent(lambda oa, o: len(oa) % 2, 0))\n"
        "print(len(rollout(env(dual(facing(lambda h: flip()), policy)), policy, n)))"),
    Job("games, play", 500, "from games import play, trembling\n"
        "copycat = trembling(lambda h: 1 if h == [] else h[-1][1][1], [0, 1], 1/10)\n"
        "print(len(play([copycat, copycat], n)))"),
    Job("games, equilibrium (n² payoffs)", 4, "from games import equilibrium\n"
        "def paid(m):\n    return [(7 * m[0] + 3) * (m[1] + 5) % 23, (m[0] + 2) * m[1] % 19]\n"
        "print(len(equilibrium([range(n)] * 2, paid)))"),
    Job("ontology, translate (n² unknowns)", 4, "from ontology import corridor, translate\n"
        "print(translate(corridor(n), corridor(n + 3))['divergence'])"),
    Job("beliefs, horizon", 100, "from beliefs import beliefValues\nfrom ontology import corridor\n"
        "print(beliefValues(corridor(6), [1/6] * 6, [0, 0, 1, 0, 0, 0], 9/10, n))"),
    Job("reals, intervals", 100, "from reals import getProb, intervals\n"
        "print(len(intervals(getProb(lambda x: flip(1/3), [], 1), n)))"),
]  # fmt: skip

JOBS = INTERFACES + BACKENDS + LIBRARY
