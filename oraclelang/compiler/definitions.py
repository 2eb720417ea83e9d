"""A function's definition, compiled to each of its two forms when that form is first needed."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any
lazy import inspect

from oraclelang.compiler.core import Unit
from oraclelang.compiler.environment import Module
from oraclelang.compiler.orders import gatherers
from oraclelang.compiler.outlining import outlined
from oraclelang.compiler.plain import emit_plain
from oraclelang.compiler.primitives import PRIMITIVES
from oraclelang.compiler.scopes import local_names, outer_names, own_nodes
from oraclelang.compiler.statements import Lowering
from oraclelang.compiler.tabled import emit_tabled
from oraclelang.errors import Place, Source
from oraclelang.runtime.functions import Code, Function, Span
from oraclelang.runtime.nesting import Value
from oraclelang.syntax import tree
lazy from oraclelang.compiler.endings import never_returns
lazy from oraclelang.compiler.gains import may_gain_weight
lazy from oraclelang.compiler.spans import result_span
lazy from oraclelang.runtime.stars import flattened

_SLOW_OR_RANDOM = {None, *PRIMITIVES} - {"prob", "expect", "dist"}  # those three are remembered anyway


class Definition(Code):
    def __init__(
        self,
        node: tree.Function,
        source: Source,
        module: Module,
        certainty: dict[str, str],
        siblings: dict[str, Code],
    ) -> None:
        super().__init__(node.signature)
        if node.signature.gathers:
            self.bind = partial(flattened, self)  # type: ignore[method-assign]
        self.node = node
        self.place = Place(source, node.start_pos, self.signature.name)
        self.module = module
        self.certainty = certainty
        self.siblings = siblings
        self.captures = tuple(certainty)
        self.position = (module.namespace.name if source.library else "", source.serial, node.start_pos)
        self.text = source.text[node.start_pos : node.end_pos]
        self.inner: dict[tree.Node, Any] = {}
        self.locals = local_names(node)
        self.refresh()
        module.defined(self)

    @cached_property
    def doc(self) -> str:  # type: ignore[override]
        match self.node.body.statements:
            case [tree.Evaluate(value=tree.Constant(value=str(text))), *_]:
                return inspect.cleandoc(text)
        return ""

    def refresh(self) -> None:
        """Work out again whatever depends on which built-in names the file has taken over."""
        self.plain, self.table = self._first_plain, self._first_table
        self._constants: list[Any] | None = None
        outer = outer_names(self.node)
        self.reads = 0
        for name in outer.keys() - self.certainty.keys():
            self.reads |= self.module.watched(name).bit
        if "factor" in outer and self.is_builtin("factor"):
            self.module.allow_factors()
        nodes = list(own_nodes(self.node))
        called = {self._builtin_called(node) for node in nodes if isinstance(node, tree.Call)}
        self.chancy = self.module.counted or not called.isdisjoint(("flip", "choose", "factor"))
        looping = any(isinstance(node, tree.While | tree.For | tree.Comprehension) for node in nodes)
        self.leaf = not looping and called.isdisjoint(_SLOW_OR_RANDOM)
        calls = [node for node in nodes if isinstance(node, tree.Call)]
        self.forwards = (
            not looping
            and [self._builtin_called(call) for call in calls] == [None]
            and not calls[0].keywords
            and isinstance(calls[0].callee, tree.Name)
            and [getattr(s, "value", None) for s in self.node.body.statements if type(s) is tree.Return]
            == calls
            and len(self.node.body.statements) == 1
        )
        self.recursive = bool(self.node.name) and any(
            isinstance(node, tree.Name) and node.name in ("self", self.node.name) for node in nodes
        )

    def is_builtin(self, name: str) -> bool:
        hidden = name in self.locals or name in self.certainty or name in self.siblings
        return not hidden and self.module.is_builtin(name)

    def _builtin_called(self, call: tree.Call) -> str | None:
        if isinstance(call.callee, tree.Name) and self.is_builtin(call.callee.name) and not call.keywords:
            return call.callee.name
        return None

    def _lowered(self, tabled: bool) -> Unit:
        lowering = _Lowering(Unit(self.place.source, self.signature.name), self.module, tabled, self.inner)
        lowering.siblings = self.siblings
        lowering.gatherers = gatherers(self.node, self.is_builtin) if tabled else {}
        lowering.enter(self.node, self.certainty, self.locals)
        return lowering.finish(self.node)

    def _first_plain(self, runner: Any, function: Function, arguments: tuple[Value, ...]) -> Any:
        self.plain = emit_plain(self._lowered(tabled=False), self.node.start_pos)
        return self.plain(runner, function, arguments)

    def _first_table(self, runner: Any, function: Function, arguments: tuple[Value, ...]) -> Any:
        self.table = emit_tabled(outlined(self._lowered(tabled=True), self.reads), self.node.start_pos)
        return self.table(runner, function, arguments)

    def constants(self) -> list[Any]:
        if self._constants is None:
            self._constants = list(self._lowered(tabled=False).constants.values())
        return self._constants

    @cached_property
    def never_returns(self) -> bool:  # type: ignore[override]
        return never_returns(self.node)

    def largest_product(self, named: int) -> int:
        def most(node: tree.Node) -> int:
            if isinstance(node, tree.Constant):
                return abs(node.value) if type(node.value) is int else 1
            if not isinstance(node, tree.Operations):
                return named
            result, *others = map(most, node.operands)
            for operator, other in zip(node.operators, others):
                if operator.name in ("*", "**"):
                    result = result * other if operator.name == "*" else result ** min(other, 64)
                result = min(max(result, other), 1 << 64)
            return result

        # The library multiplies discounts and weights, never counts.
        return 0 if self.place.source.library else max(map(most, own_nodes(self.node)), default=0)

    def span(self, env: tuple[Value, ...] | None, arguments: Sequence[Value]) -> tuple[Span, int]:
        return result_span(self, env, arguments)

    def may_gain_weight(self, env: tuple[Value, ...], arguments: Sequence[Value]) -> tuple[bool, int]:
        return may_gain_weight([Function(self, env), *arguments])


class _Lowering(Lowering):
    define = Definition


def compile_statement(statement: tree.Node, source: Source, module: Module) -> Any:
    """A top-level statement as a plain function. If it is an expression, the function returns its value."""
    lowering = _Lowering(Unit(source, None), module, False, {})
    if isinstance(statement, tree.Evaluate):
        lowering.give_back(statement.value)
    else:
        lowering.block([statement])
    return emit_plain(lowering.finish(statement), statement.start_pos)
