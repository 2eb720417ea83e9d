"""Emits core steps as ordinary Python that follows one path."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from types import CodeType
from typing import Any

from oraclelang.compiler.core import Branch, Draw, Jump, Loop, Op, Return, Step, Unit, all_steps, python_tuple
from oraclelang.errors import GENERATED, LimitError, Stop
from oraclelang.runtime.comparing import compare, contains, equal
from oraclelang.runtime.functions import UNBOUND, Function
from oraclelang.runtime.lists import pack

WATCH_EVERY = 256
_VOCABULARY = {
    "__builtins__": {"type": type, "int": int, "str": str, "tuple": tuple, "len": len},
    "UNBOUND": UNBOUND,
    "ONE": 1,  # multiplying a fraction by it would copy the fraction
    "Function": Function,
    "Stop": Stop,
    "pack": pack,
    "equal": equal,
    "compare": compare,
    "contains": contains,
}


def _code(text: str) -> CodeType:
    return compile(text, GENERATED, "exec")


# Statements of one shape differ only in their constants. Code that runs often keeps its own, for Python to specialise.
_shared_code = lru_cache(256)(_code)


class Writer:
    """Lines of Python, each with the source offset that it came from."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.lines: list[str] = []
        self.offsets: list[int] = [0]

    def line(self, depth: int, text: str, at: int | None = None) -> None:
        self.lines.append(" " * depth + text)
        self.offsets.append(self.offsets[-1] if at is None else at)

    def opening(self, at: int) -> None:
        self.line(0, "def run(rt, v0, arguments):", at)
        parameters = ["*" * (self.unit.gathers and not i) + x for i, x in enumerate(self.unit.parameters)]
        for names, source in ((parameters, "arguments"), (self.unit.captures, "v0.env")):
            if names:
                self.line(1, f"{python_tuple(names)} = {source}")

    def steps(
        self, steps: Sequence[Step], depth: int, leave: Callable[[Step, int], None] | None = None
    ) -> None:
        """`leave` writes the steps that would jump out of this block, where Python's own will not do."""
        if not steps:
            self.line(depth, "pass")
        for step in steps:
            if isinstance(step, Op):
                self.line(depth, step.text, step.at)
            elif isinstance(step, Draw):
                self.line(depth, f"{step.targets[0]} = rt.{step.primitive}({step.arguments})", step.at)
            elif isinstance(step, Branch):
                then, otherwise = step.blocks
                self.line(depth, f"if {'' if then else 'not '}{step.operands[0]}:", step.at)
                self.steps(then or otherwise, depth + 1, leave)
                if then and otherwise:
                    self.line(depth, "else:")
                    self.steps(otherwise, depth + 1, leave)
            elif isinstance(step, Loop):
                self._loop(step, depth)
            elif leave:
                leave(step, depth)
            elif isinstance(step, Return):
                self.line(depth, f"return {step.operands[0]}", step.at)
            elif isinstance(step, Jump):
                self.line(depth, step.keyword, step.at)

    def _loop(self, loop: Loop, depth: int) -> None:
        if loop.items:
            innermost = not any(isinstance(step, Loop) for step in all_steps(loop.blocks[0]))
            shortcut = f"{loop.items} if len({loop.items}) < 16 else " * innermost
            self.line(depth, f"for {loop.item} in {shortcut}rt.paced({loop.items}):", loop.at)
        else:
            turns, watch = f"turns{len(self.lines)}", f"watch{len(self.lines)}"
            self.line(depth, f"{turns} = 0; {watch} = None", loop.at)
            self.line(depth, "while True:")
            self.line(depth + 1, f"{turns} += 1")
            self.line(
                depth + 1,
                f"if not {turns} % {WATCH_EVERY}: {watch} = rt.watch({watch}, {python_tuple(loop.watched)})",
            )
        self.steps(loop.blocks[0], depth + 1)

    def compiled(self) -> Any:
        namespace = {
            **_VOCABULARY,
            **self.unit.constants,
            GENERATED: cache(lambda line: self.unit.place(self.offsets[line])),
        }
        try:
            runs_once = self.unit.name is None and not any(
                isinstance(x, Loop) for x in all_steps(self.unit.body)
            )
            code = (_shared_code if runs_once else _code)("\n".join(self.lines))
        except SyntaxError as error:
            if "too many" not in error.msg:
                raise
            raise LimitError(
                "blocks are nested too deeply here: one function holds about 15 loops, or 90 branches, "
                "inside each other",
                "move the inner part into a function of its own",
                self.unit.place(self.offsets[min(error.lineno or 1, len(self.lines))]),
            ) from None
        exec(code, namespace)
        return namespace["run"]


def emit_plain(unit: Unit, at: int) -> Any:
    writer = Writer(unit)
    writer.opening(at)
    writer.steps(unit.body, 1)
    return writer.compiled()
