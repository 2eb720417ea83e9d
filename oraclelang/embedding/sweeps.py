"""One program over a grid of settings, here or on threads, processes or a cluster."""

import inspect
import io
import itertools
import os
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any
lazy from concurrent.futures import BrokenExecutor, Executor, Future, InterpreterPoolExecutor

from oraclelang.embedding.frames import is_frame
from oraclelang.errors import OracleLangError, SettingError
from oraclelang.interpreter import Interpreter, normal_name
from oraclelang.modules import check_settings
from oraclelang.process import Room
from oraclelang.sources import read_file, source_of, unindented
from oraclelang.syntax.parser import parse

type Row = dict[str, Any]
_OWN_COLUMNS = ("seed", "output", "notes", "error")
_SEED_BITS = 48  # few enough to survive a column of floats


@dataclass(frozen=True)  # not a tuple, whose items Dask would search for tasks and keys
class _Cell:
    """All that a worker needs. The program travels as text, so only its imports must be on the worker's disk."""

    text: str
    name: str
    path: Path | None
    results: dict[str, str]
    options: dict[str, Any]
    settings: dict[str, Any]
    seed: int

    def row(self, outcome: Row, reported: Iterable[str]) -> Row:
        results = [name for name in [*self.results, *reported] if name not in self.settings]
        blank = {**dict.fromkeys(results), "seed": self.seed, "output": "", "notes": "", "error": None}
        return {**self.settings, **blank, **outcome}


def sweep(
    program: str | os.PathLike[str],
    grid: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]],
    results: Mapping[str, str] | Iterable[str] = (),
    *,
    executor: Executor | None = None,
    seed: int = 0,
    repeats: int = 1,
    **options: Any,
) -> list[Row]:
    """Run a program once for each cell of a grid, in a new interpreter, and return a row for each, in order.

    `program` is a path, a file name ending in .ol, or else the program's text. `grid` maps top-level names
    to their values, or lists the cells one by one. `results` are expressions to evaluate after each run, or
    maps column names to them. What the program reports gives more columns. `options` go to `Interpreter`.
    A cell that fails has its message under "error".
    """
    if type(repeats) is not int or repeats < 1:
        raise SettingError(f"'repeats' must be a positive whole number, not {repeats!r}")
    for hook in options.keys() & {"output", "notes"}:
        raise SettingError(f"a sweep takes no '{hook}': each row holds its own")
    if executor is not None:
        _check_executor(executor)
    trial = Interpreter(**options)  # what would fail in every cell fails here, once
    limits, options["folder"] = trial.limits, trial.folder  # absolute, since a worker may start elsewhere
    path = Path(program) if not isinstance(program, str) or _names_a_file(program) else None
    text, name = (
        (read_file(path, limits.source), str(path)) if path else (unindented(str(program)), "<string>")
    )
    columns, points = _columns(results), _points(grid)
    varied = dict.fromkeys(key for point in points for key in point)
    source = source_of(text, name, limits)
    check_settings(parse(source), source, map(normal_name, varied))
    for column, expression in columns.items():
        parse(source_of(expression.strip(), f"<result {column}>", limits))
    _refuse_clashes([*varied, *columns, *_OWN_COLUMNS])
    seeds = Random(seed)
    cells = [
        _Cell(text, name, path and path.absolute(), columns, options, point, seeds.getrandbits(_SEED_BITS))
        for point in points
        for _ in range(repeats)
    ]
    outcomes = list(map(_run, cells)) if executor is None else _run_on(executor, cells)
    reported = dict.fromkeys(name for outcome in outcomes for name in outcome if name not in _OWN_COLUMNS)
    return [cell.row(outcome, reported) for cell, outcome in zip(cells, outcomes)]


def _check_executor(executor: Executor) -> None:
    hint = "pass a ProcessPoolExecutor(), or Dask's client.get_executor()"
    if isinstance(executor, type) or not hasattr(executor, "submit"):
        raise SettingError(f"{executor!r} is not an executor", hint)
    if isinstance(executor, InterpreterPoolExecutor):
        raise SettingError("a sweep cannot run in subinterpreters: gmpy2 does not load in them", hint)


def _names_a_file(program: str) -> bool:
    return program.endswith(".ol") and "\n" not in program


def _columns(results: Mapping[str, str] | Iterable[str]) -> dict[str, str]:
    if isinstance(results, Mapping):
        return dict(results)
    return {expression: expression for expression in ([results] if isinstance(results, str) else results)}


def _points(grid: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    if not isinstance(grid, Mapping):
        points = grid.to_dict("records") if is_frame(grid) else list(grid)  # type: ignore[attr-defined]
        if not all(isinstance(point, Mapping) for point in points):
            raise SettingError("each cell of a listed grid must be a dict from names to values")
        return [dict(point) for point in points]
    for name, values in grid.items():
        if is_frame(values):
            raise SettingError(f"the grid needs a list of values for '{name}'", "put the DataFrame in a list")
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise SettingError(f"the grid needs a list of values for '{name}'", f"write [{values!r}]")
    return [dict(zip(grid, values)) for values in itertools.product(*grid.values())]


def _refuse_clashes(columns: list[str]) -> None:
    for column, count in Counter(columns).items():
        if count > 1:
            raise SettingError(
                f"two columns would be named '{column}'",
                f"rename the setting or the result; every row has {', '.join(_OWN_COLUMNS)}",
            )


@contextmanager
def _briefly(interpreter: Interpreter) -> Iterator[Interpreter]:
    """Frees its tables before the collector can pass over them, which would nearly double a cell's time."""
    with Room(0):
        try:
            yield interpreter
        finally:
            spent = interpreter.engine
            interpreter.use_backend("exact")
            for slot in inspect.getmembers_static(type(spent), inspect.ismemberdescriptor):
                delattr(spent, slot[0])  # its parts point back at it


def _run(cell: _Cell) -> Row:
    output, notes = io.StringIO(), io.StringIO()
    try:
        with _briefly(Interpreter(seed=cell.seed, output=output, notes=notes, **cell.options)) as interpreter:
            interpreter.execute(cell.text, cell.name, cell.settings, cell.path)
            outcome = {column: interpreter.eval(text.strip()) for column, text in cell.results.items()}
            outcome |= _reported(interpreter, cell)
        pickle.dumps(outcome)  # so that a sweep that works here also works on a cluster
    except Exception as error:
        outcome = _failure(error)
    return {**outcome, "output": output.getvalue(), "notes": notes.getvalue()}


def _reported(interpreter: Interpreter, cell: _Cell) -> Row:
    """A program may report a setting under its own name, which needs no second column."""
    results = interpreter.results
    with interpreter.running(fresh=False):
        for name, setting in cell.settings.items():
            if name in results and interpreter.reported[name] == interpreter.bridge.inward(setting):
                del results[name]
    _refuse_clashes([*results, *cell.settings, *cell.results, *_OWN_COLUMNS])
    return results


def _failure(error: BaseException) -> Row:
    return {"error": str(error) if isinstance(error, OracleLangError) else f"{type(error).__name__}: {error}"}


def _run_on(executor: Executor, cells: list[_Cell]) -> list[Row]:
    futures: list[Future[Row]] = []
    unsent: list[Row] = []
    try:
        try:
            for cell in cells:
                futures.append(executor.submit(_run, cell))
        except BrokenExecutor as error:
            unsent = [_failure(error)] * (len(cells) - len(futures))
        return [*map(_awaited, futures), *unsent]
    finally:
        for future in futures:  # after Ctrl-C, the executor is not left with the rest of the grid
            future.cancel()


def _awaited(future: Future[Row]) -> Row:
    try:
        return future.result()
    except Exception as error:  # a worker died, or a setting could not be sent to it
        return _failure(error)
