"""A small probabilistic language whose programs can ask a reflective oracle about each other."""

from oraclelang.errors import IncompleteInputError, LimitError, OracleLangError
from oraclelang.inference.machines import Backend, Machine
from oraclelang.interpreter import Interpreter
from oraclelang.limits import Limits
from oraclelang.version import VERSION as __version__

__all__ = [
    "Backend",
    "IncompleteInputError",
    "Interpreter",
    "LimitError",
    "Limits",
    "Machine",
    "OracleLangError",
    "__version__",
]
