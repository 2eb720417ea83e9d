"""Functions as values, and how arguments meet parameters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from oraclelang.errors import Fault, did_you_mean, plural
from oraclelang.runtime.nesting import Compound, Value

type Span = tuple[Any, Any] | None

_STAR, _STARS = 4, 8  # flags of a Python function's code
_WEIGHTED = (
    "give it a dict from option to weight: choose(dict(zip(xs, weights))); "
    "or, if options repeat, write xs[choose(dict(enumerate(weights)))]"
)
_INFINITE = (
    "there are no infinities: start from None, or use min(xs, default=...); to rule a run out, observe(False)"
)
_ENDLESS = "every list has an end: use range(n), xs * n, or a while loop"
NOT_OFFERED = {
    "math": {"inf": _INFINITE, "nan": "there is no nan: use None for a missing number"},
    "itertools": {"count": _ENDLESS, "cycle": _ENDLESS},
}


class Signature(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    required: int
    variadic: bool = False
    options: tuple[str, ...] = ()  # given by keyword only
    required_options: tuple[str, ...] = ()
    rest: str = ""  # the parameter after *, where a program named one
    keywords: str = ""  # the parameter after **
    unnamed: int = 0  # how many parameters are given by position only

    @classmethod
    def of(cls, name: str, function: Callable[..., Value]) -> Signature:
        code = function.__code__
        names, count = code.co_varnames, code.co_argcount
        return cls(
            name,
            names[:count],
            count - len(function.__defaults__ or ()),
            bool(code.co_flags & _STAR),
            names[count : count + code.co_kwonlyargcount],
            keywords="named" if code.co_flags & _STARS else "",
            unnamed=code.co_posonlyargcount,
        )

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.parameters, self.rest, *self.options, self.keywords) if name]

    @property
    def optional(self) -> list[str]:
        """The parameters that have defaults."""
        return [
            *self.parameters[self.required :],
            *[x for x in self.options if x not in self.required_options],
        ]

    @property
    def gathers(self) -> bool:
        """Whether it takes anything besides one value for each of `parameters`."""
        return bool(self.variadic or self.options or self.keywords)

    def arrange(self, positional: int, keywords: Sequence[str]) -> list[int | None]:
        """For each parameter, which argument fills it: positional ones first, then the keywords."""
        count, by_name = len(self.parameters), self.parameters[self.unnamed :]
        if positional > count and not self.variadic:
            takes = ("at most " if self.required < count else "") + plural(count, "argument")
            takes += " by position" * bool(self.options or self.keywords)
            raise Fault(f"{self.name} takes {takes}, but was given {positional}", self._instead())
        slots: list[int | None] = [i if i < positional else None for i in range(count)]
        for index, keyword in enumerate(keywords, positional):
            if keyword in by_name:
                if slots[self.parameters.index(keyword)] is not None:
                    raise Fault(f"{self.name} was given '{keyword}' twice", self._usage())
                slots[self.parameters.index(keyword)] = index
            elif keyword not in self.options and not self.keywords:
                if keyword in self.parameters:
                    raise Fault(f"{self.name} takes '{keyword}' by position, not by name", self._usage())
                hint = did_you_mean(keyword, by_name + self.options) or self._instead()
                raise Fault(f"{self.name} has no parameter '{keyword}'", hint)
        for parameter, slot in zip(self.parameters[: self.required], slots):
            if slot is None:
                raise self.lacks(parameter)
        for option in self.required_options:
            if option not in keywords:
                raise self.lacks(option)
        return slots

    def lacks(self, parameter: str) -> Fault:
        return Fault(f"{self.name} needs a value for '{parameter}'", self._usage())

    def _usage(self) -> str:
        return f"it is called as {self}"

    def _instead(self) -> str:
        return _WEIGHTED if (self.name, self.parameters) == ("choose", ("options",)) else self._usage()

    def listed(self, defaults: dict[str, str]) -> str:
        """Its parameters as a definition would have them."""
        parts = [
            name + (f"={defaults[name]}" if name in defaults else "")
            for name in (*self.parameters, *self.options)
        ]
        star = f"*{self.rest}" if self.rest else "..." if self.variadic else "*" if self.options else ""
        parts.insert(len(self.parameters), star)
        parts.insert(self.unnamed, "/" if self.unnamed else "")
        return ", ".join(filter(None, [*parts, self.keywords and f"**{self.keywords}"]))

    def __str__(self) -> str:
        return f"{self.name}({self.listed({})})"


class Code:
    """One definition. Its two forms take `(runner, function, arguments)`, with arguments that `bind` would leave alone.

    `plain` runs a single path and returns a value. `table` runs every path, and returns two dicts of
    weights: one for values, and one for paths that stopped without a value.
    """

    plain: Callable[..., Value]
    table: Callable[..., tuple[dict[Value, Any], dict[Any, Any]]]

    chancy = False  # known to need `table` when it is asked about
    leaf = False  # too quick to be worth memoising
    forwards = False  # it only returns the result of one call
    is_native = False  # written in Python
    recursive = False
    never_returns = False  # as its text shows
    reads = 0  # one bit for each top-level name that it uses
    position: tuple[str, int, int] = ("", 0, 0)  # orders definitions without regard to their names
    captures: tuple[str, ...] = ()
    members: Mapping[str, Value] = frozendict()  # as in dict.fromkeys
    text = ""
    doc = ""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.arity = len(signature.parameters)

    def span(self, env: tuple[Value, ...] | None, arguments: Sequence[Value]) -> tuple[Span, int]:
        """Bounds on the numbers that it can return, if they are evident; and the bits of the names that say so."""
        return None, 0

    def constants(self) -> Iterable[Any]:
        """The values, top-level cells and inner definitions that its text mentions."""
        return ()

    def largest_product(self, named: int) -> int:
        """Roughly the most that its text makes by multiplying, if no name stands for more than `named`."""
        return 0

    def may_gain_weight(self, env: tuple[Value, ...], arguments: Sequence[Value]) -> tuple[bool, int]:
        """Whether a run of it may reach a `factor` above 0; and the bits of the names that say not."""
        return False, 0

    def defaults(self, env: tuple[Value, ...]) -> dict[str, Value]:
        """They are the last of a function's captured values."""
        return dict(zip(reversed(self.signature.optional), reversed(env)))

    def bind(self, env: tuple[Value, ...], values: tuple[Value, ...], keywords: tuple[str, ...]) -> Any:
        slots = self.signature.arrange(len(values) - len(keywords), keywords)
        return tuple([env[i - len(slots)] if slot is None else values[slot] for i, slot in enumerate(slots)])


class Function(Compound):
    __slots__ = ("code", "env")

    def __init__(self, code: Code, env: tuple[Value, ...] = ()) -> None:
        self.code = code
        self.env = env
        self._hash = None if env else id(code) >> 4

    def parts(self) -> tuple[Value, ...]:
        return self.env

    def rebuilt(self, parts: tuple[Value, ...]) -> Function:
        return Function(self.code, parts)

    def digest(self) -> int:
        return hash((self.code, self.env))

    def same(self, other: Function) -> bool:
        return self.code is other.code and self.env == other.env


# Function(APPLIED, (f, arguments)) carries a machine with its arguments to a primitive. No program ever holds one.
APPLIED = Code(Signature("applied", (), 0))

UNBOUND = sentinel("UNBOUND")  # what a variable holds before it is assigned


class Cell:
    """A top-level name. `bit` is nonzero once a function uses it."""

    __slots__ = ("bit", "name", "value")

    def __init__(self, name: str, value: Value = UNBOUND) -> None:
        self.name = name
        self.value = value
        self.bit = 0


class Namespace:
    """The top-level names of one file. As a value, it is what `import` binds."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells: dict[str, Cell] = {}

    def bound(self) -> dict[str, Value]:
        return {name: cell.value for name, cell in self.cells.items() if cell.value is not UNBOUND}

    def has(self, name: str) -> bool:
        return name in self.cells and self.cells[name].value is not UNBOUND

    def member(self, name: str) -> Value:
        if not self.has(name):
            raise no_member(self.name, name, self.bound())
        return self.cells[name].value


def no_member(module: str, name: str, members: Iterable[str]) -> Fault:
    hint = NOT_OFFERED.get(module, {}).get(name) or did_you_mean(name, members)
    return Fault(f"module '{module}' has no '{name}'", hint)
