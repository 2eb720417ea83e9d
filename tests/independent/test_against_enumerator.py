"""Generated programs without cycles have exactly the distribution that the plain enumerator finds."""

from fractions import Fraction

from chancy_programs import ChancyProgram
from enumerator import Enumerator, Stop
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st
from sizes import scaled, seeded
from support import quiet

from oraclelang import OracleLangError
from oraclelang.errors import LimitError


def enumerated(text):
    """The distribution of main, or None if asking for it is an error."""
    reference = Enumerator(text)
    results = reference.machine(reference.top["main"])
    return {value: weight for value, weight in results.items() if type(value) is not Stop} or None


def computed(text, **options):
    interpreter = quiet(**options)
    interpreter.run(text)
    try:
        return interpreter.eval("dist(main)")
    except LimitError:
        raise
    except OracleLangError:
        return None


def test_the_enumerator_on_cases_worked_by_hand():
    two_children = "def main():\n a = flip()\n b = flip()\n observe(a or b)\n return a and b"
    assert enumerated(two_children) == {1: Fraction(1, 3), 0: Fraction(2, 3)}
    ruin = "def main():\n a = 1\n while 0 < a < 3:\n  a += 1 if flip(2/3) else -1\n return a"
    assert enumerated(ruin) == {3: Fraction(4, 7), 0: Fraction(3, 7)}
    stuck = "def main():\n a = flip(1/4)\n while a:\n  pass\n return query(lambda: flip(), [], 1/2)"
    assert enumerated(stuck) == {0: Fraction(3, 8), 1: Fraction(3, 8)}


@settings(
    max_examples=scaled(30), derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
@given(st.randoms(use_true_random=False))
def test_programs_from_hypothesis(random):
    text = ChancyProgram(random).text()
    note(text)
    assert computed(text) == enumerated(text)


def test_programs_from_seeds():
    """Hypothesis favours small programs, and these are larger."""
    for random in seeded(60):
        text = ChancyProgram(random).text()
        assert computed(text) == enumerated(text), text
