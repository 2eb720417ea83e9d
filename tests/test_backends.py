"""The same programs through every backend, and then what is particular to each."""

import math
import re
import runpy
from fractions import Fraction as F

import pytest
from support import ROOT, command, error_of, printed, quiet

from oraclelang import Interpreter, LimitError, Limits, SettingError

Cautious = runpy.run_path(str(ROOT / "examples" / "cautious_backend.py"))["Cautious"]
LIAR = "def liar(): return not query(self, [], 1/2)\n"
PENNIES = """
def matcher(): return argmax([0, 1], lambda a: (a == other()) * (1 + 2 * a))
def other(): return argmax([0, 1], lambda b: b != matcher())
"""
GEOMETRIC = "def geometric(): return 0 if flip() else 1 + geometric()\n"
SHARED = {
    "two coins": ("", "prob(lambda: flip() and flip(1/3))", F(1, 6)),
    "evidence": ("def f():\n a = flip()\n b = flip()\n observe(a or b)\n return a and b", "prob(f)", F(1, 3)),
    "a die": ("", "expect(lambda: choose([1, 2, 3, 4, 5, 6]) / 6)", F(7, 12)),
    "weights": ("", 'dist(lambda: choose({"a": 1, "b": 3}))["b"]', F(3, 4)),
    "a clear query": ("", "prob(lambda: query(lambda: flip(0.7), [], 1/2))", 1),
    "a best option": ("", "argmax([1, 2, 3], lambda n: n * flip(1 / n ** 2))", 1),
    "sample keeps evidence in": (
        "def heads():\n a = flip()\n observe(a)\n return a",
        "prob(lambda: sample(heads) if flip() else 0)",
        F(1, 2),
    ),
    "keywords and built-ins": ("def f(p, g=max): return g(flip(p), 0)", "prob(lambda: f(p=1/4))", F(1, 4)),
    "the liar": (LIAR, "prob(liar)", F(1, 2)),
    # Alternating leaves the other indifferent only at 1/2; the matcher is indifferent when 3q = 1 - q.
    "matching pennies, first": (PENNIES, "prob(matcher)", F(1, 2)),
    "matching pennies, second": (PENNIES, "prob(other)", F(1, 4)),
    # p = 0.8 (1 - a) must be 1/2, so the oracle says yes with a = 3/8.
    "a noisy liar": (
        "def f(): return flip(0.8) and not query(self, [], 1/2)",
        "prob(lambda: query(f, [], 1/2))",
        F(3, 8),
    ),
    # p = p/2 + 1/10.
    "a number in a cycle": ("def f(): return flip(prob(self)) if flip() else flip(1/5)", "prob(f)", F(1, 5)),
}


@pytest.mark.parametrize("name", SHARED)
@pytest.mark.parametrize("backend", ["exact", "bounded", "sample", Cautious])
def test_every_backend_agrees(backend, name):
    text, expression, wanted = SHARED[name]
    interpreter = quiet(backend=backend)
    interpreter.run(text)
    assert abs(interpreter.eval(expression) - wanted) <= (0.02 if backend == "sample" else 0)


@pytest.mark.parametrize("backend", ["exact", "bounded", "sample", Cautious])
def test_every_backend_places_a_fault_and_forgets_stale_answers(backend):
    error = error_of("def f():\n return 1 / flip()\nprob(f)", backend=backend)
    assert (error.message, error.place.line) == ("division by zero", 2)
    text = "b = 0\ndef g(): return b\ndef f(): return g()\nprint(prob(f))\nb = 1\nprint(prob(f))"
    assert printed(text, backend=backend).replace("~", "") == "0\n1"


@pytest.mark.parametrize("backend", ["exact", "bounded", "sample", Cautious])
def test_every_backend_runs_an_agent(backend):
    text = """
from aixi import rAImu
REWARDS = {(0,): 0, (1,): 1}
def world(oa): return [0] if oa == [] else [flip(0.9 if oa[-1][1] else 0.1)]
print(rAImu(world, REWARDS, 1/2, 1)([], [0]))
"""
    assert printed(text, backend=backend) == "1"


class TestBounded:
    def test_each_call_is_a_step(self):
        interpreter = quiet(backend="bounded", steps=3)
        interpreter.run(GEOMETRIC)
        assert interpreter.eval("dist(geometric)") == {0: F(1, 2), 1: F(1, 4), 2: F(1, 8)}
        assert "passed 3 steps" in interpreter.notes.getvalue()

    def test_both_sides_of_the_bound(self):
        text = "def f():\n for i in range(9):\n  pass\n return 1\nprint(prob(f))"
        assert printed(text, backend="bounded", steps=10) == "1"
        assert printed(text, backend="bounded", steps=9) == "1/2"

    def test_steps_add_up_across_calls(self):
        text = "def g(): return 1\ndef f(): return g() * g() * g()\nprint(prob(f))"
        assert [printed(text, backend="bounded", steps=steps) for steps in (3, 4)] == ["1/2", "1"]

    @pytest.mark.parametrize(
        "machine",
        [
            "def f(n):\n while True:\n  n += 1",
            "def f(n): return f(n + 1)",
            "def f(n):\n while True:\n  n += flip()",
            "def f(n): return query(f, n + 1, 1/2)",
        ],
    )
    def test_every_query_ends(self, machine):
        assert (
            printed(machine + "\nprint(query(f, 0, 0.4), query(f, 0, 0.6))", backend="bounded", steps=60)
            == "1 0"
        )

    def test_a_run_within_the_bound_gets_no_note(self):
        interpreter = quiet(backend="bounded")
        interpreter.run(LIAR + "print(prob(liar))")
        assert interpreter.notes.getvalue() == ""

    def test_an_expectation_that_passes_the_bound_names_it(self):
        assert "--steps" in error_of(GEOMETRIC + "expect(geometric)", backend="bounded", steps=5).hint


def stated_error(interpreter):
    return float(re.findall(r"standard error ([\d.e-]+\d|\d)", interpreter.notes.getvalue())[-1])


class TestSample:
    def test_two_hundred_coins_that_are_all_kept(self):
        interpreter = quiet(backend="sample", samples=2000)
        interpreter.run("def f():\n coins = [flip() for i in range(200)]\n return sum(sorted(coins)) > 100")
        wanted = (1 - math.comb(200, 100) / 2**200) / 2
        assert abs(interpreter.eval("prob(f)") - wanted) < 4 * stated_error(interpreter)
        assert stated_error(interpreter) == pytest.approx(math.sqrt(wanted * (1 - wanted) / 2000), rel=0.1)

    def test_estimates_are_marked_and_repeat_with_the_seed(self):
        text = "print(prob(lambda: flip(1/3)), prob(lambda: flip(1e-9)))"
        runs = [printed(text, backend="sample", samples=500, seed=seed) for seed in (1, 1, 2)]
        assert runs[0] == runs[1] != runs[2]
        assert re.fullmatch(r"~0\.\d+ ~0", runs[0])

    @pytest.mark.parametrize(
        ("expression", "wanted"),
        [("expect(lambda: 10 * flip(0.3))", 3), ("expect(lambda: 10 * prob(lambda: flip(0.3)))", 3)],
    )
    def test_the_stated_error_is_the_real_spread(self, expression, wanted):
        squares = stated = 0
        for seed in range(30):
            interpreter = quiet(backend="sample", samples=200, seed=seed)
            squares += (interpreter.eval(expression) - wanted) ** 2 / 30
            stated += stated_error(interpreter) ** 2 / 30
        assert stated == pytest.approx(100 * 0.21 / 200, rel=0.3)
        assert 0.4 < squares / stated < 2

    def test_a_true_tie_is_split(self):
        interpreter = quiet(backend="sample", samples=1000)
        for tie in ("query(lambda: flip(), [], 1/2)", "argmax([0, 1], lambda a: flip())"):
            assert interpreter.eval(f"prob(lambda: {tie})") == pytest.approx(0.5, abs=0.06)

    def test_a_cycle_that_does_not_settle_says_so(self):
        text = "def f():\n query(self, [], 1/2)\n return flip()\nprint(prob(lambda: query(f, [], 1/2)))"
        assert "does not settle" in error_of(text, backend="sample", samples=1000).message

    def test_evidence_that_no_run_meets(self):
        text = "def f():\n observe(flip(1e-9))\n return 1\nprob(f)"
        assert "sampled runs passed" in error_of(text, backend="sample", samples=50).message

    def test_a_run_that_repeats_itself_never_halts(self):
        assert printed("def f(): return g()\ndef g(): return f()\nprint(prob(f))", backend="sample") == "~0.5"

    def test_a_run_without_end_is_not_guessed_at(self):
        text = "def f(n):\n while True:\n  n += 1\nprob(f, 0)"
        assert isinstance(error_of(text, backend="sample", limits=Limits(effort=100_000)), LimitError)


class TestOwn:
    def test_the_example_answers_in_its_own_way(self):
        text = "print(dist(lambda: query(lambda: flip(), [], 1/2)), prob(lambda: flip(1/4) or diverge()))"
        assert printed(text, backend=Cautious()) == "{0: 1} 1/4"

    def test_it_gets_python_numbers_and_a_float_stays_marked(self):
        class Rough(Cautious):
            def prob(self, machine):
                assert machine.dist() == {0: F(2, 3), 1: F(1, 3)} and type(machine.dist()[1]) is F
                return 0.25

        assert printed("print(prob(lambda: flip(1/3)))", backend=Rough) == "~0.25"

    def test_an_option_with_many_outcomes(self):
        assert quiet(backend=Cautious).eval("argmax([0, 1], lambda a: a * choose(range(700)))") == 1

    def test_an_endless_machine(self):
        interpreter = quiet(backend=Cautious)
        interpreter.run(GEOMETRIC)
        assert interpreter.eval("prob(lambda: geometric() % 2)") == pytest.approx(1 / 3, abs=1e-12)

    def test_a_cycle_is_handed_over_with_a_note(self):
        interpreter = quiet(backend=Cautious)
        interpreter.run(LIAR + "prob(liar)")
        assert "exact solver" in interpreter.notes.getvalue()

    @pytest.mark.parametrize("answer", [2, None, {1: 0.4}, {2: 1}, {0: -1, 1: 2}, {1: math.nan}])
    def test_a_wrong_answer_is_refused(self, answer):
        wrong = type("Wrong", (Cautious,), {"query": lambda *_: answer})
        assert "Wrong.query" in error_of("query(flip, 1/2, 1/2)", backend=wrong).message

    def test_its_exception_is_the_cause(self):
        broken = type("Broken", (Cautious,), {"prob": lambda *_: 1 / 0})
        assert isinstance(error_of("prob(lambda: 1)", backend=broken).__cause__, ZeroDivisionError)

    @pytest.mark.parametrize("options", [{"backend": object()}, {"backend": "sampel"}, {"steps": 5}])
    def test_a_wrong_choice_is_refused(self, options):
        with pytest.raises(SettingError):
            Interpreter(**options)

    def test_an_entry_point(self, tmp_path, monkeypatch):
        record = tmp_path / "cautious-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: cautious\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(
            "[oraclelang.backends]\ncautious = cautious_backend:Cautious\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
        monkeypatch.setenv("PYTHONPATH", str(ROOT / "examples"), prepend=":")
        done = command(
            "run", "-", "--backend", "cautious", input="print(prob(lambda: query(flip, 1/2, 1/2)))"
        )
        assert (done.stdout, done.stderr) == ("0\n", "")


FictitiousPlay = runpy.run_path(str(ROOT / "examples" / "fictitious_play.py"))["FictitiousPlay"]
STAG_HUNT = "def hunter(me): return argmax([0, 1], lambda stag: 4 * hunter(1 - me) if stag else 3)\n"


def proposing(point):
    return type("Proposer", (), {"solve": lambda _, cycle: point(cycle)})


class TestOwnSolver:
    def test_the_example_solves_the_liar_and_matching_pennies(self):
        # The matcher is indifferent when 1 - b = 3b.
        interpreter = quiet(backend=FictitiousPlay)
        interpreter.run(LIAR + PENNIES + "print(prob(liar), prob(matcher), prob(other))")
        assert (interpreter.output.getvalue(), interpreter.notes.getvalue()) == ("1/2 1/2 1/4\n", "")

    @pytest.mark.parametrize(("stag", "wanted"), [(1e-8, "0"), (0.749, "3/4"), (0.999, "1")])
    def test_the_solution_nearest_the_proposal_is_taken(self, stag, wanted):
        near = proposing(
            lambda cycle: {row: x for rows, _ in cycle.gates for row, x in zip(rows, (1 - stag, stag))}
        )
        assert printed(STAG_HUNT + "print(prob(hunter, 0))", backend=near) == wanted

    def test_it_is_shown_the_rows(self):
        def by_reading(cycle):
            [((no, yes), (threshold, p))] = cycle.gates
            assert cycle.constants[threshold] == F(1, 2) and cycle.kinds[p] == "held"
            assert cycle.evaluate({no: 0.25, yes: 0.75})[p] == 0.25
            return {no: F(1, 2), yes: F(1, 2)}

        assert printed(LIAR + "print(prob(liar))", backend=proposing(by_reading)) == "1/2"

    @pytest.mark.parametrize(
        ("point", "complaint"),
        [
            (lambda cycle: dict(zip(cycle.gates[0][0], (0, 1))), "no solution"),
            (lambda cycle: dict.fromkeys(cycle.gates[0][0], math.nan), "a number for each"),
            (lambda cycle: [], "a number for each"),
            (lambda cycle: 1 / 0, "raised ZeroDivisionError"),
        ],
    )
    def test_a_bad_proposal_is_an_error(self, point, complaint):
        assert complaint in error_of(LIAR + "prob(liar)", backend=proposing(point)).message

    def test_a_cycle_that_it_declines_goes_to_the_exact_solver(self):
        interpreter = quiet(backend=proposing(lambda cycle: None))
        interpreter.run(LIAR + "print(prob(lambda: query(liar, [], 1/2)))")
        assert interpreter.output.getvalue() == "1/2\n" and "exact solver" in interpreter.notes.getvalue()
