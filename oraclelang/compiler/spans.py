"""Bounds on what a function can return, where its text makes them evident.

A run that is cut off could return anything, so an expectation over endless states needs these.
"""

from collections.abc import Callable
from typing import Any

from oraclelang.compiler.scopes import local_names, own_nodes
from oraclelang.runtime.arithmetic import add, divide, multiply, subtract
from oraclelang.runtime.values import EXACT
from oraclelang.syntax import tree

Span = tuple[Any, Any] | None
_INFINITY = float("inf")
_NOTHING = (_INFINITY, -_INFINITY)
_ANYTHING = (-_INFINITY, _INFINITY)
_BITS = frozenset({"flip", "query", "all", "any"})


def result_span(function: tree.Function, is_builtin: Callable[[str], bool]) -> Span:
    itself = {"self", function.name} - set(local_names(function)) if function.name else set()

    def span(node: tree.Node) -> tuple[Any, Any]:
        if isinstance(node, tree.Constant) and type(node.value) in EXACT:
            return node.value, node.value
        if isinstance(node, tree.Comparison | tree.Logic) or (
            isinstance(node, tree.Unary) and node.operator == "not"
        ):
            return 0, 1
        if isinstance(node, tree.Unary) and node.operator == "-":
            low, high = operand(node.operand)
            return -high, -low
        if isinstance(node, tree.Choice):
            return _hull([span(node.then), span(node.otherwise)])
        if isinstance(node, tree.Operations):
            result = operand(node.operands[0])
            for operator, right in zip(node.operators, node.operands[1:]):
                result = _applied(operator.name, result, operand(right))
            return result
        if isinstance(node, tree.Call) and isinstance(node.callee, tree.Name):
            name = node.callee.name
            if name in itself:
                return _NOTHING
            if is_builtin(name) and name in _BITS:
                return 0, 1
            if is_builtin(name) and name in ("min", "max") and len(node.arguments) > 1 and not node.keywords:
                lows, highs = zip(*map(operand, node.arguments))
                return (min(lows), min(highs)) if name == "min" else (max(lows), max(highs))
        return _ANYTHING

    def operand(node: tree.Node) -> tuple[Any, Any]:
        """A call of the function itself adds nothing only if its result is returned unchanged."""
        if any(isinstance(inner, tree.Name) and inner.name in itself for inner in tree.walk(node)):
            return (0, 1) if isinstance(node, tree.Comparison | tree.Logic) else _ANYTHING
        return span(node)

    low, high = _hull([span(node.value) for node in own_nodes(function) if isinstance(node, tree.Return)])
    return (low, high) if -_INFINITY < low <= high < _INFINITY else None


def _hull(spans: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    return min((low for low, _ in spans), default=_INFINITY), max(
        (high for _, high in spans), default=-_INFINITY
    )


def _applied(operator: str, left: tuple[Any, Any], right: tuple[Any, Any]) -> tuple[Any, Any]:
    if operator == "%" and right[0] > 0:
        return 0, right[1]
    if any(abs(end) == _INFINITY for end in left + right):
        return _ANYTHING
    if operator in ("+", "-", "*") or (operator == "/" and (right[0] > 0 or right[1] < 0)):
        apply = {"+": add, "-": subtract, "*": multiply, "/": divide}[operator]
        corners = [apply(a, b) for a in left for b in right]
        return min(corners), max(corners)
    return _ANYTHING
