"""A small probabilistic language whose programs can ask a reflective oracle about each other."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oraclelang.errors import IncompleteInputError, LimitError, OracleLangError, SettingError
from oraclelang.version import VERSION as __version__

if TYPE_CHECKING:
    from oraclelang.inference.machines import Backend, Machine
    from oraclelang.interpreter import Interpreter
    from oraclelang.limits import Limits
    from oraclelang.pictures import Picture
    from oraclelang.sweeps import sweep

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

# Loaded on first use, so that the command line pays only for what it needs.
_HOMES = {
    "Backend": "inference.machines",
    "Interpreter": "interpreter",
    "Limits": "limits",
    "Machine": "inference.machines",
    "Picture": "pictures",
    "sweep": "sweeps",
}

if not TYPE_CHECKING:  # a type checker would take this to mean that every name exists

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'oraclelang' has no attribute '{name}'")
        return getattr(import_module(f"oraclelang.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext oraclelang` calls."""
    from oraclelang.frontends.notebook import OracleLangMagics

    shell.register_magics(OracleLangMagics)
