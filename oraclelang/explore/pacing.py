"""What every runner does to keep a program within its limits, and to notice a loop that never ends."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from oraclelang.limits import Limits, check_time
from oraclelang.runtime.nesting import Value

TANK = 2048  # steps between looks at the clock
_CHUNK = 256


class Paced:
    """Runners have slots: past 30 attributes in a dict, CPython looks up each method the slow way."""

    __slots__ = ("__weakref__", "depth", "fuel", "limits", "tosses")

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.fuel = TANK
        self.depth = 0
        self.tosses = 0

    def refuel(self) -> None:
        self.fuel = TANK
        check_time()

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            self.refuel()

    def looped(self, turns: int) -> None:
        """Account for turns of a loop that involves no chance. They are quick beside calls."""
        self.spend(1 + turns // 8)

    def paced(self, items: Sequence[Value]) -> Iterable[Value]:
        if len(items) > _CHUNK:
            return chain.from_iterable(self._chunks(items))
        self.looped(len(items))
        return items

    def _chunks(self, items: Sequence[Value]) -> Iterator[Sequence[Value]]:
        for start in range(0, len(items), _CHUNK):
            self.looped(_CHUNK)
            check_time()
            yield items[start : start + _CHUNK]

    def watch(self, record: Any, variables: tuple[Value, ...]) -> Any:
        """Called now and then by a `while` loop. Brent's method finds a repeated state in constant memory."""
        looks, saved = record or (0, None)
        # Numbers come first, since they usually differ, and are quick to compare.
        state = (self.tosses, [x for x in variables if type(x) is int], variables)
        if state == saved:
            self.diverge()
        self.still_looping(looks)
        return looks + 1, state if looks & (looks + 1) == 0 else saved

    def still_looping(self, looks: int) -> None:
        self.looped(_CHUNK)
        check_time()

    def diverge(self) -> Value:
        raise NotImplementedError
