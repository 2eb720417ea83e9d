"""The command line. Exit status 1 is a fault in the program or a limit reached, and 2 a wrong command line."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from oraclelang.errors import OracleLangError, SettingError
from oraclelang.interpreter import Expression, Interpreter
from oraclelang.limits import MEANINGS, Limits
from oraclelang.modules import decoded, read_file
from oraclelang.version import VERSION

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def _setting(text: str) -> tuple[str, Expression]:
    name, _, value = text.partition("=")
    if not name.strip().isidentifier() or not value.strip():
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not '{text}'")
    return name.strip(), Expression(value)


def _limit(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    if name not in MEANINGS:
        raise argparse.ArgumentTypeError(f"there is no limit '{name}'; there are: {', '.join(MEANINGS)}")
    try:
        amount: Any = float(value)
        amount = int(amount) if amount.is_integer() else amount
        Limits(**{name: amount})
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"the limit '{name}' must be a positive number, not '{value}'"
        ) from None
    return name, amount


def _add_engine_options(parser: argparse.ArgumentParser, backends: bool = True) -> None:
    parser.add_argument("--seed", type=int, metavar="N", help="repeat the top level's coin tosses")
    if backends:
        parser.add_argument(
            "--backend", metavar="NAME", help="exact (the default), bounded, sample, or a plug-in"
        )
        parser.add_argument(
            "--steps", type=int, metavar="N", help="bounded: the steps after which a machine never halts"
        )
        parser.add_argument("--samples", type=int, metavar="N", help="sample: the runs of each machine")
        parser.add_argument(
            "--float", action="store_true", help="let long fractions become floating point, for speed"
        )
    parser.add_argument(
        "--limit",
        type=_limit,
        action="append",
        metavar="NAME=N",
        help=f"change a limit: {', '.join(MEANINGS)}",
    )


def _add_program_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the program, or - for standard input")
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        metavar="NAME=VALUE",
        help="replace a top-level assignment's value",
    )
    parser.add_argument("--json", action="store_true", help="print the results as data")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="oraclelang",
        description="Run programs that ask a reflective oracle about each other. With no command, open the REPL.",
    )
    parser.add_argument("--version", action="version", version=f"oraclelang {VERSION}")
    _add_engine_options(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    # Suppressed defaults let an option stand before the command as well as after it.
    run = commands.add_parser("run", help="run a program", argument_default=argparse.SUPPRESS)
    _add_program_options(run)
    _add_engine_options(run)
    run.add_argument(
        "--explain", action="store_true", help="list the queries behind the results, on standard error"
    )
    run.add_argument("--explain-all", action="store_true", help="the same, with none left out")
    run.add_argument("--dot", type=Path, metavar="PATH", help="write the graph of who asks about whom")
    oracles = commands.add_parser(
        "oracles", help="run a program under each solution of its cycles", argument_default=argparse.SUPPRESS
    )
    _add_program_options(oracles)
    _add_engine_options(oracles, backends=False)
    parser.set_defaults(set=None, json=False, explain=False, explain_all=False, dot=None)
    return parser


def interpreter_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        "backend": arguments.backend or "exact",
        "seed": arguments.seed,
        "floating": arguments.float,
        "limits": Limits(**dict(arguments.limit or ())),
        "steps": arguments.steps,
        "samples": arguments.samples,
    }


def _program(arguments: argparse.Namespace, limits: Limits) -> dict[str, Any]:
    """The arguments of `Interpreter.execute`."""
    settings = dict(arguments.set or ())
    if arguments.file == "-":
        text = decoded(sys.stdin.buffer.read(4 * limits.source + 4), "<stdin>")
        return {"text": text, "name": "<stdin>", "settings": settings}
    path = Path(arguments.file)
    try:
        text = read_file(path, limits.source)
    except OracleLangError as error:
        raise error if error.place else SettingError(error.message) from None
    return {"text": text, "name": arguments.file, "settings": settings, "path": path}


def _run(arguments: argparse.Namespace) -> int:
    options = interpreter_options(arguments)
    interpreter, program = Interpreter(**options), _program(arguments, options["limits"])
    if arguments.json or arguments.explain or arguments.explain_all or arguments.dot:
        from oraclelang.frontends.reports import run_and_explain

        return run_and_explain(interpreter, program, arguments)
    interpreter.execute(**program)
    return 0


def _oracles(arguments: argparse.Namespace) -> int:
    from oraclelang.frontends.reports import list_oracles

    options = interpreter_options(arguments)
    return list_oracles(options, _program(arguments, options["limits"]), arguments.json)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        try:
            return {"run": _run, "oracles": _oracles}[arguments.command](arguments)
        finally:
            sys.stdout.flush()
    except OracleLangError as error:
        print(error if error.place else f"oraclelang: {error}", file=sys.stderr)
        return 2 if isinstance(error, SettingError) else 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return _PIPE_CLOSED
