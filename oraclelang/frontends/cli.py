"""The process: its streams, its exit status, and a quick start and end.

Exit status 1 is a fault in the program or a limit reached, and 2 a wrong command line.
"""

# Every import is lazy, so that Ctrl-C while they load is caught.
lazy import gc
lazy import importlib
lazy import io
lazy import os
lazy import sys
lazy from collections.abc import Sequence

lazy from oraclelang.errors import OracleLangError
lazy from oraclelang.frontends.arguments import parse_arguments
lazy from oraclelang.frontends.commands import COMMANDS, report
lazy from oraclelang.process import Room

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv` this is the whole of the process, which must end when it returns."""
    try:
        return _whole_process() if argv is None else _guarded(argv)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED


def _whole_process() -> int:
    _prepare_streams()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than they save
    with Room(0):  # makes collections rare while modules load, too
        try:
            _load_gmpy2()
            return _guarded(sys.argv[1:])
        finally:
            gc.freeze()  # the system frees large tables far quicker than Python would on its way out


def _load_gmpy2() -> None:
    """gmpy2 reads its own version through the modules for mail and zip files, little of which is ever used."""
    mode = sys.get_lazy_imports()
    sys.set_lazy_imports("all")
    try:
        importlib.import_module("gmpy2.gmpy2")
    finally:
        sys.set_lazy_imports(mode)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed by the shell
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _guarded(argv: Sequence[str]) -> int:
    try:
        try:
            return _dispatch(argv)
        finally:
            sys.stdout.flush()
    except OSError as error:
        _abandon_output()
        if isinstance(error, BrokenPipeError):
            return _PIPE_CLOSED
        print(f"oraclelang: {error}", file=sys.stderr)
        return 1


def _abandon_output() -> None:
    """If what is left cannot be written, Python would complain of it as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _dispatch(argv: Sequence[str]) -> int:
    arguments = parse_arguments(argv)
    try:
        return COMMANDS[arguments.command](arguments)
    except OracleLangError as error:
        sys.stdout.flush()  # what was printed comes before the error, where both go to one file
        return report(error)
