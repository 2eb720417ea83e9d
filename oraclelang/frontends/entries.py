"""Where one entry of the REPL ends and the next begins.

This only follows brackets, strings and indentation, a line at a time, so a long input is parsed once.
"""

import re
from collections.abc import Iterable, Iterator

INDENT = "    "
_PIECES = re.compile(r'''#.*|"""|\'\'\'|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\S''')
_OPENS_BLOCK = re.compile(r"(if|elif|else)\b")  # even on one line, since an else may follow
_GOES_ON = re.compile(r"[ \t#]|$|(elif|else)\b")
_LEAVES_BLOCK = re.compile(r"\s*(return|pass|break|continue)\b")


class Entry:
    """Lines of code so far."""

    def __init__(self, text: str | None = None) -> None:
        self.lines: list[str] = []
        self.in_block = False  # whether more lines could belong to the last statement
        self._brackets = 0
        self._quotes = ""  # those of an open long string
        self._last = ""  # the last piece that is not a comment
        self._statement = ""  # the line on which the last statement began
        for line in [] if text is None else text.split("\n"):
            self.add(line)

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def unfinished(self) -> bool:
        """Whether the next line continues this one."""
        return self._brackets > 0 or bool(self._quotes) or self._last == "\\"

    def is_command(self, line: str) -> bool:
        return not self.unfinished and line.lstrip().startswith(":")

    def add(self, line: str) -> None:
        self.lines.append(line)
        if self.is_command(line):
            self.in_block, self._last, self._statement = False, "", ""
            return
        if not self.unfinished and line.strip()[:1] not in ("", "#"):
            self._statement = line
            if not line[0].isspace():
                self.in_block = bool(_OPENS_BLOCK.match(line))
        self._last = "" if self._last == "\\" else self._last
        self._scan(line)
        if self._last == ":" and not self.unfinished:
            self.in_block = True

    def _scan(self, line: str) -> None:
        position = 0
        while True:
            if self._quotes:
                closed = re.compile(rf"(?:\\.|[^\\])*?{self._quotes}").match(line, position)
                if not closed:
                    return
                self._quotes, position = "", closed.end()
            piece = _PIECES.search(line, position)
            if not piece or piece[0].startswith("#"):
                return
            self._last, position = piece[0], piece.end()
            if self._last in ('"""', "'''"):
                self._quotes = self._last
            elif self._last in ("(", "[", "{"):
                self._brackets += 1
            elif self._last in (")", "]", "}"):
                self._brackets = max(self._brackets - 1, 0)

    @property
    def is_ready(self) -> bool:
        """Whether Enter should run it. At the keyboard, a blank line ends a block, and two give up on a bracket."""
        if self.unfinished:
            return not self._quotes and not "".join(self.lines[-2:]).strip()
        return not (self.in_block and self.lines[-1].strip())

    def next_indentation(self) -> str:
        margin = _margin(self._statement)
        if self.unfinished and self.lines[-1] is not self._statement:
            return _margin(self.lines[-1])
        if self._quotes:
            return margin
        if self.unfinished or self._last == ":":
            return margin + INDENT
        return margin.removesuffix(INDENT) if _LEAVES_BLOCK.match(self._statement) else margin


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def entries(lines: Iterable[str], eager: bool) -> Iterator[str]:
    """Each command, and the code between them: a statement at a time if `eager`, as soon as it is whole.

    A blank line ends nothing here, so that a file can be piped in as it is.
    """
    entry = Entry()
    for line in lines:
        command = entry.is_command(line)
        if command or (eager and not entry.unfinished and not _GOES_ON.match(line)):
            yield from _code(entry)
            entry = Entry()
        if command:
            yield line.strip()
            continue
        entry.add(line)
        if eager and not entry.unfinished and not entry.in_block:
            yield from _code(entry)
            entry = Entry()
    yield from _code(entry)


def _code(entry: Entry) -> list[str]:
    return [entry.text] if any(line.strip()[:1] not in ("", "#") for line in entry.lines) else []
