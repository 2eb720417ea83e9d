import io
import sys

import pytest
from support import quiet
from terminal import CTRL_C, Terminal

from oraclelang.frontends.progress import ProgressLine, progress_line

BUSY = "def count():\n    n = 0\n    while True:\n        n += 1\nprint('before')\ncount()"


class Screen(io.StringIO):
    now = 0

    def isatty(self):
        return True


@pytest.fixture
def screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("TTY_COMPATIBLE", "TTY_INTERACTIVE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    return Screen()


def shows_at(moment, line, screen):
    screen.now, before = moment, screen.tell()
    line()
    return "working for" in screen.getvalue()[before:]


def test_it_waits_for_a_second_of_silence_at_the_start_of_a_line(screen):
    line = ProgressLine(screen, lambda: screen.now)
    assert [shows_at(moment, line, screen) for moment in (0.9, 1.1, 1.11, 1.3)] == [False, True, False, True]
    line.make_way("a line\n")
    assert [shows_at(moment, line, screen) for moment in (2.2, 2.4)] == [False, True]
    line.make_way("half a line")
    assert not shows_at(9, line, screen)


def test_a_dumb_terminal_gets_none(screen, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    shows_at(5, ProgressLine(screen, lambda: screen.now), screen)
    assert screen.getvalue() == ""


def test_a_pipe_gets_none(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress_line() as progress:
        assert progress is None


def test_the_hook_can_cancel_a_run():
    def cancel():
        raise TimeoutError

    ol = quiet(progress=cancel)
    with pytest.raises(TimeoutError):
        ol.run(BUSY)
    assert "count" in ol


def test_on_a_terminal_it_names_the_place_and_leaves_no_trace(tmp_path):
    (tmp_path / "busy.ol").write_text(BUSY)
    with Terminal(tmp_path, "run", "busy.ol") as terminal:
        terminal.wait_for(" s, in count at busy.ol:3:5")
        terminal.process.send(CTRL_C)
        assert terminal.status() == 130
        assert terminal.lines == ["before", "interrupted"] and not terminal.screen.cursor.hidden
