"""A file's top-level names, and finding the files that it imports."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from oraclelang.compiler.definitions import Definition, compile_statement
from oraclelang.compiler.natives import Native
from oraclelang.compiler.primitives import PRIMITIVES, SIGNATURES
from oraclelang.compiler.scopes import bound_names
from oraclelang.errors import Fault, OracleLangError, Place, SettingError, Source, did_you_mean
from oraclelang.inference.direct import Direct
from oraclelang.runtime.builtins import BUILTINS
from oraclelang.runtime.functions import UNBOUND, Cell, Function, Namespace
from oraclelang.runtime.nesting import Value
from oraclelang.syntax import tree
from oraclelang.syntax.parser import parse

_PACKAGE = Path(__file__).parent
STANDARD_LIBRARY = _PACKAGE / "stdlib" if (_PACKAGE / "stdlib").is_dir() else _PACKAGE.parent / "stdlib"


def decoded(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()
        place = Place(Source(name, before), len(before))
        raise OracleLangError(
            "this file is not UTF-8 text", "save it with the encoding UTF-8", place
        ) from None


def read_file(path: Path, most_characters: int) -> str:
    try:
        with path.open("rb") as file:
            return decoded(file.read(4 * most_characters + 4), str(path))
    except (OSError, ValueError) as error:
        raise OracleLangError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def find_module(name: str, folder: Path | None, importer: Path | None) -> Path:
    """Beside the importing file, though never that file itself; then in the standard library."""
    folders = [folder, STANDARD_LIBRARY] if folder else [STANDARD_LIBRARY]
    for place in folders:
        path = place / f"{name}.ol"
        if len(name) < 200 and path.is_file() and path.resolve() != importer:
            return path
    known = [path.stem for place in folders for path in place.glob("*.ol") if path.stem != name]
    hint = (
        "log, exp, sqrt, flip and choose are built in"
        if name in ("math", "random")
        else did_you_mean(name, known)
    )
    raise Fault(f"there is no module '{name}' beside this file or in the standard library", hint)


class Program:
    """All the files of one interpreter."""

    def __init__(self, runner: Direct) -> None:
        self.runner = runner
        self.engine = runner.engine
        self.modules: dict[Path, tuple[str, Namespace]] = {}
        self.loading: list[Path] = []
        self.builtins: dict[str, Value] = {}
        self.sources = 0

    def source(self, text: str, name: str, library: bool = False) -> Source:
        if len(text) > self.engine.limits.source:
            limit = self.engine.limits.reached("source")
            limit.place = Place(Source(name, text[:80]), 0)
            raise limit
        self.sources += 1
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return Source(name, text, library, self.sources)

    @contextmanager
    def running_as(self, module: "Module", path: Path | None) -> Iterator[None]:
        """While a file runs, its imports are looked for beside it, and may not lead back to it."""
        before, module.path = module.path, path or module.path
        self.loading += [path.resolve()] if path else []
        try:
            yield
        finally:
            module.path = before
            del self.loading[len(self.loading) - bool(path) :]

    def load(self, path: Path) -> Namespace:
        key = path.resolve()
        if key in self.loading:
            route = " imports ".join(other.stem for other in [*self.loading[self.loading.index(key) :], key])
            raise Fault(f"circular import: {route}", "move what both files need into a third")
        library = path.parent == STANDARD_LIBRARY
        if not (library and key in self.modules):
            text = read_file(path, self.engine.limits.source)
            if key not in self.modules or self.modules[key][0] != text:  # an edited file is never stale
                module = Module(self, path.stem)
                with self.running_as(module, path):
                    module.run(self.source(text, f"stdlib/{path.name}" if library else str(path), library))
                self.modules[key] = text, module.namespace
        return self.modules[key][1]

    def builtin(self, name: str) -> Value:
        """A built-in as a value. A primitive is wrapped in a definition, so that it can be compiled like one."""
        if name not in self.builtins:
            if name in BUILTINS:
                self.builtins[name] = Function(Native(SIGNATURES[name], BUILTINS[name], self.engine.counted))
            else:
                self.builtins[name] = self._wrapped(name)
        return self.builtins[name]

    def _wrapped(self, name: str) -> Function:
        parameters = SIGNATURES[name].parameters or ("value",) * (name == "print")
        text = f"lambda {', '.join(parameters)}: {name}({', '.join(parameters)})"
        code = Module(self, name).run(Source(f"<built-in {name}>", text, library=True)).code
        required = len(parameters) - len(PRIMITIVES[name].defaults)
        code.signature, code.doc = code.signature._replace(name=name, required=required), PRIMITIVES[name].doc
        code.certainty = {str(index): "sure" for index in range(len(PRIMITIVES[name].defaults))}
        return Function(code, PRIMITIVES[name].defaults)


class Module:
    def __init__(self, program: Program, name: str) -> None:
        self.program = program
        self.namespace = Namespace(name)
        self.counted = program.engine.counted
        self.imported: set[str] = set()
        self.shadowed: set[str] = set()  # built-in names that this file binds
        self.definitions: list[Definition] = []
        self.path: Path | None = None

    def cell(self, name: str) -> Cell:
        cells = self.namespace.cells
        return cells.get(name) or cells.setdefault(name, Cell(name))

    def watched(self, name: str) -> Cell:
        cell = self.cell(name)
        cell.bit = cell.bit or self.program.engine.memo.new_bit()
        return cell

    def is_builtin(self, name: str) -> bool:
        return name in SIGNATURES and name not in self.shadowed

    def builtin(self, name: str) -> Value:
        return self.program.builtin(name)

    def defined(self, code: Any) -> None:
        self.definitions.append(code)

    def load(self, name: str) -> Namespace:
        folder = self.path.parent if self.path else Path()
        return self.program.load(find_module(name, folder, self.path and self.path.resolve()))

    def take_over(self, names: set[str]) -> None:
        """Prepare for these names to be bound. Until one is, a built-in of that name still shows through."""
        newly = {name for name in names if self.is_builtin(name)}
        self.shadowed |= newly
        for name in newly:
            self.cell(name).value = self.builtin(name)
            self.program.runner.rebind(self.watched(name), UNBOUND)
        for definition in self.definitions if newly else ():
            definition.refresh()

    def bind(self, name: str, value: Value) -> None:
        self.take_over({name})
        cell = self.cell(name)
        if cell.bit:
            self.program.runner.rebind(cell, value)
        cell.value = value

    def run(self, source: Source, settings: Mapping[str, Callable[[], Value]] | None = None) -> Value:
        """Returns the value of the last statement, if that is an expression.

        Each setting replaces the value that the first top-level assignment to its name gives it.
        """
        program, result, pending = parse(source), None, dict(settings or {})
        assigned = [name for statement in program.statements for name in _assigned(statement)]
        for name in pending.keys() - set(assigned):
            hint = (
                did_you_mean(name, assigned)
                or f"the names that can be set are: {', '.join(assigned) or 'none'}"
            )
            raise SettingError(f"cannot set '{name}': {source.name} has no top-level assignment to it", hint)
        self.take_over(set(bound_names(program)))
        self.imported |= set(_module_aliases(program))
        for statement in program.statements:
            names = _assigned(statement)
            if not names or not pending.keys() >= set(names):
                result = compile_statement(statement, source, self)(self.program.runner, None, ())
            for name in names:
                if name in pending:
                    self.bind(name, pending.pop(name)())
        return result


def _assigned(statement: tree.Node) -> list[str]:
    return list(bound_names(statement)) if isinstance(statement, tree.Assign) else []


def _module_aliases(node: tree.Node) -> list[str]:
    if isinstance(node, tree.Import):
        return [node.alias] * (node.member is None)
    nested = isinstance(node, tree.Block | tree.If | tree.For | tree.While)
    return [alias for inner in node.children() for alias in _module_aliases(inner)] if nested else []
