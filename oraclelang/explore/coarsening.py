"""A machine with the same mean as another, and few outcomes.

A cycle has a row for each outcome of each call, so tail calls that pass a thousand rewards round make it a thousand
times as large. Here a reward r becomes a round number R with chance r/R, and otherwise 0.
"""

from math import ceil
from typing import Any

from gmpy2 import mpq

from oraclelang.explore.machines import Machine
from oraclelang.explore.outcomes import Table, Weights, add_weight
from oraclelang.runtime.functions import Code, Function, Signature
from oraclelang.runtime.nesting import Value
from oraclelang.runtime.values import EXACT

_BITS = 8  # between one round number and the next


class _Runner:
    """The engine, but for its tail calls, which are coarse too."""

    def __init__(self, engine: Any) -> None:
        self.engine = engine

    def __getattr__(self, name: str) -> Any:
        return getattr(self.engine, name)

    def table(self, function: Function, arguments: tuple[Value, ...], tail: bool) -> Table:
        function, arguments = coarse(Machine(function, arguments))
        return self.engine.table(function, arguments, tail)  # type: ignore[no-any-return]

    def ending(self, function: Function, arguments: tuple[Value, ...]) -> Table:
        return self.engine.ending(_COARSE, (function, arguments))  # type: ignore[no-any-return]


class _Coarse(Code):
    chancy = True

    def __init__(self) -> None:
        super().__init__(Signature("lambda", ("function", "arguments"), 2))

    def table(self, engine: Any, _: Function, call: tuple[Any, ...]) -> tuple[Weights, Weights]:
        function, arguments = call
        engine.frame.marks |= function.code.reads
        (values, stops), rounded = function.code.table(_Runner(engine), function, arguments), dict[Any, Any]()
        for value, weight in values.items():
            if type(value) in EXACT and value:
                size = (ceil(abs(value)) - 1).bit_length()
                far = (1 if value > 0 else -1) << _BITS * (1 + max(size - 1, 0) // _BITS)
                if value != far:
                    add_weight(rounded, 0, weight * (1 - mpq(value, far)))
                    value, weight = far, weight * mpq(value, far)
            add_weight(rounded, value, weight)
        return rounded, stops


_COARSE = Function(_Coarse())


def coarse(machine: Machine) -> Machine:
    function, arguments = machine
    if type(function) is not Function or function.code.is_native:
        return machine
    if len(arguments) != function.code.arity:
        arguments = function.code.bind(function.env, arguments, ())
    return Machine(_COARSE, (function, arguments))
