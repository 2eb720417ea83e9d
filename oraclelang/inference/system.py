"""A closed cycle as a system of equations: all that a solver sees of a program."""

from collections.abc import Callable
from typing import Any, NamedTuple

from oraclelang.runtime.unknowns import Variable


class Gate(NamedTuple):
    """Chances that sum to 1, and are 0 except on options of the greatest utility."""

    chances: list[Variable]
    utilities: list[Any]


class System(NamedTuple):
    """Gates and values come in an order that does not depend on who was asked first.

    A "weight" variable is the least solution of its definition. A "value" variable equals its definition, or
    lies anywhere between its bounds.
    """

    gates: list[Gate]
    values: list[Variable]
    wanted: list[Any]  # other nodes whose solved values will be asked for
    floating: bool
    demands: list[tuple[Any, Any]]  # nodes that must take a given value
    margins: dict[Variable, Any]  # how far cut-off runs could move a value, or (by its first chance) a gate


class Imprecise(Exception):
    """The errors of inexact numbers could move the solution too far for it to be used."""


Solution = Callable[[Any], Any]  # from a node to its value, an exact fraction or an Inexact
Solver = Callable[[System], Solution | None]
