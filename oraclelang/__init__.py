"""A small probabilistic language whose programs can ask a reflective oracle about each other."""

from typing import Any

from oraclelang.errors import IncompleteInputError, LimitError, OracleLangError, SettingError
from oraclelang.inference.machines import Backend, Machine
from oraclelang.interpreter import Interpreter
from oraclelang.limits import Limits
from oraclelang.pictures import Picture
from oraclelang.sweep import sweep
from oraclelang.version import VERSION as __version__

__all__ = [
    "Backend",
    "IncompleteInputError",
    "Interpreter",
    "LimitError",
    "Limits",
    "Machine",
    "OracleLangError",
    "Picture",
    "SettingError",
    "__version__",
    "sweep",
]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext oraclelang` calls."""
    from oraclelang.frontends.notebook import OracleLangMagics

    shell.register_magics(OracleLangMagics)
