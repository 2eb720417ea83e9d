from pathlib import Path

import pytest
from support import ROOT, error_of, quiet

from oraclelang.frontends.cli import main


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Checks text as main.ol, and gives the exit status and the first line of each error."""
    monkeypatch.chdir(tmp_path)

    def check(text, *more):
        Path("main.ol").write_text(text, encoding="utf-8")
        status = main(["check", "main.ol", *more])
        output, errors = capsys.readouterr()
        assert output == ""
        return status, [line for line in errors.splitlines() if not line.startswith((" ", "hint:"))]

    return check


def test_every_correct_program_passes(capsys):
    paths = [
        path for folder in ("stdlib", "examples", "tests/programs") for path in (ROOT / folder).rglob("*.ol")
    ]
    correct = [str(path) for path in paths if b"# expect error" not in path.read_bytes()]
    assert len(correct) > 20
    assert (main(["check", *correct]), capsys.readouterr().err) == (0, "")


@pytest.mark.parametrize(
    "text",
    [
        "x = (1",
        "print(x)",
        "print(x)\nx = 1",
        "x += 1",
        "xs[0] = 1",
        "print([y for y in [1]], y)",
        "def f(a): return b\nf(1)",
        "def f(a): return a\nf(1, 2)",
        "def f(a): return a\nf()",
        "def f(a): return a\nf(1, a=2)",
        "def f(rate): return rate\nf(rat=2)",
        "def f(a): return self()\nf(1)",
        "f = lambda a: a\nf()",
        "def f():\n    def g(a): return a\n    return g()\nf()",
        "print(self)",
        "flip(1, 2)",
        "len()",
        "sorted([1], keys=1)",
        "print(f'{nothing}')",
        "def f(a): return 1\ndist(f)",
        "def f(a, b): return 1\nquery(f, [], 1/2)",
        "argmax([0, 1], lambda: 1)",
        "import absent",
        "from aixi import rAIXY",
        "import aixi\naixi.rAIXY",
        "from solomonoff import rSI\nrSI()",
        "import solomonoff as s\ns.rSI(1, 2, 3, 4)",
    ],
)
def test_it_reports_what_a_run_would(check, text):
    error = error_of(text)
    status, [report] = check(text)
    assert status == 1 and report.startswith(
        f"main.ol:{error.place.line}:{error.place.column}: {error.message}"
    )


@pytest.mark.parametrize(
    "text",
    [
        "def f(): return g()\ndef g(): return 1\nf()",
        "def f(a): return a\ndef f(): return 1\nf()",
        "print(len([1]))\ndef len(): return 1\nlen()",
        "def f(len): return len()\nf(flip)",
        "for i in [0, 1]:\n    if i: print(x)\n    x = 1",
        "def f(a): return a\nprint([f() for f in [flip]])",
        "def f(a=1): return a\ndist(f)\nprob(f, 0)",
        "def f(): return (lambda: self)()\nf()",
        "x = " + " + ".join(["1"] * 3000),
    ],
    ids=lambda text: text[:40],
)
def test_it_passes_what_runs(check, text):
    quiet().run(text)
    assert check(text) == (0, [])


def test_it_runs_nothing(check):
    Path("other.ol").write_text("print('loaded')\nx = 1 / 0")
    assert check("from other import x\nprint(x)\nwhile True: pass") == (0, [])


def test_every_mistake_is_reported_once_even_where_no_run_goes(check):
    Path("other.ol").write_text("def f(): return third")
    assert check("import other\ndef unused(): return first + second", "other.ol", "main.ol") == (
        1,
        [
            "other.ol:1:17: 'third' is not defined",
            "main.ol:2:22: 'first' is not defined",
            "main.ol:2:30: 'second' is not defined",
        ],
    )


def test_circular_imports(check):
    Path("other.ol").write_text("import main")
    status, [error] = check("import other")
    assert status == 1 and "main imports other imports main" in error


def test_an_unreadable_file_does_not_stop_the_rest(check):
    Path("latin.ol").write_bytes(b"\xe9")
    Path("last.ol").write_text("x")
    status, errors = check("", "absent.ol", "latin.ol", "last.ol")
    assert status == 2
    assert [error.split(":")[0] for error in errors] == ["oraclelang", "latin.ol", "last.ol"]
