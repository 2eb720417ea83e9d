"""Every limit on a run: its name, its default and its reason."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, replace
from typing import Any

from oraclelang.errors import LimitError
from oraclelang.process import MIB, Usage, collect_young, permitted_growth, spare_memory, usage

_FOR_EVER = 1e18
FLOATING_BITS = 1024
_WORK_BETWEEN_LOOKS = 200_000
_SECONDS_BETWEEN_WEIGHINGS = 0.005


def _limit(default: int | None, meaning: str) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Limits:
    source: int = _limit(10_000_000, "characters in one file")
    nesting: int = _limit(200, "brackets, blocks or operations inside one another")
    depth: int = _limit(1_500_000, "calls in progress at once")
    digits: int = _limit(1_000_000, "digits in one number")
    length: int = _limit(10_000_000, "items in one list, dict, string or matrix")
    table: int = _limit(1_000_000, "states in one table")
    memo: int = _limit(5_000_000, "remembered calls and questions")
    effort: int = _limit(20_000_000, "steps spent on a question that may have no end")
    time: float = _limit(600, "seconds for one run")
    memory: int | None = _limit(None, "MiB of memory for one run")  # None leaves it to the machine

    def __post_init__(self) -> None:
        for name in MEANINGS:
            value = getattr(self, name)
            kinds, wanted = ((int, float), "number") if name == "time" else (int, "whole number")
            if not (value > 0 if isinstance(value, kinds) else value is None and name == "memory"):
                raise ValueError(f"the limit '{name}' must be a positive {wanted}, not {value!r}")

    @property
    def bits(self) -> int:
        """The limit on digits, in bits."""
        return self.digits * 100000 // 30103

    def reached(self, name: str, hint: str | None = None) -> LimitError:
        raising = f"raise it with --limit {name}=N, or Limits({name}=N) in Python"
        return LimitError(
            f"passed the limit of {getattr(self, name):,} {MEANINGS[name]}",
            f"{hint}; or {raising}" if hint else raising,
        )


MEANINGS: dict[str, str] = {limit.name: limit.metadata["meaning"] for limit in fields(Limits)}
_DEFAULTS = Limits()


class Watch:
    """The limits of one run as it goes: its deadline, and whoever wants to hear of its progress."""

    def __init__(
        self, limits: Limits, progress: Callable[[], None] | None = None, floating: bool = False
    ) -> None:
        self.limits = limits
        self.bits = limits.bits
        self.longest = FLOATING_BITS if floating else limits.bits
        self.simple_keys = False  # whether an inexact key has equalled a simple fraction, which few ever do
        self.progress = progress
        self.deadline = time.monotonic() + min(limits.time, _FOR_EVER)
        self.work = 0  # items or digits handled since the last look at the clock
        self.weigh_at = 0.0
        self._held: Usage | None = None  # at the first look, so that a short call pays nothing
        self._has_collected = False
        self._allowed: tuple[float, tuple[float, ...]] | None = None

    def weigh(self, now: float) -> None:
        self.weigh_at, sizes = now + _SECONDS_BETWEEN_WEIGHINGS, usage()
        if self._held is None:
            self._held = sizes
            return
        if self._allowed is None:
            asked = self.limits.memory
            self._allowed = asked * MIB if asked else spare_memory(), permitted_growth(self._held)
        most, permitted = self._allowed
        if not self._has_collected and 2 * (sizes.resident - self._held.resident) > min(most, *permitted):
            self._has_collected = collect_young()  # while there is still room to reuse what it frees
        if sizes.resident - self._held.resident > most:
            raise replace(self.limits, memory=max(int(most) // MIB, 1)).reached("memory")
        for size, before, growth in zip(sizes, self._held, permitted):
            if size - before > growth:
                raise LimitError(
                    f"passed the limit of {max(int(growth) // MIB, 0):,} {MEANINGS['memory']}",
                    "the system caps this process: raise that with ulimit, or in the container's settings",
                )


# Arithmetic, lists and solvers are plain functions, so they find the running interpreter's limits here.
in_force: ContextVar[Watch | None] = ContextVar("watch", default=None)


def current_limits() -> Limits:
    watch = in_force.get()
    return watch.limits if watch else _DEFAULTS


def longest_denominator() -> int:
    """In bits. A fraction with a longer one carries on as an inexact number, and --float makes that sooner."""
    watch = in_force.get()
    return watch.longest if watch else _DEFAULTS.bits


def check_length(length: int, work: int | None = None) -> None:
    """Call before making something this long. `work` is how many items that takes, if not all of them."""
    if watch := in_force.get():
        if length > watch.limits.length:
            raise watch.limits.reached("length")
        _count(watch, max(length, 0) if work is None else work)


def check_bits(bits: Any) -> None:
    if watch := in_force.get():
        if bits > watch.bits:
            raise watch.limits.reached("digits")
        _count(watch, int(bits) >> 4)


def count_work(items: int) -> None:
    """Steps on large values are slow, so they cannot wait for a runner to look at the clock."""
    if watch := in_force.get():
        _count(watch, items)


def _count(watch: Watch, items: int) -> None:
    watch.work += items
    if watch.work > _WORK_BETWEEN_LOOKS:
        watch.work = 0
        check_time()


def check_time() -> None:
    """Look at the clock, and now and then at the memory."""
    if watch := in_force.get():
        now = time.monotonic()
        if now > watch.deadline:
            raise watch.limits.reached("time")
        if now > watch.weigh_at:
            watch.weigh(now)
        if watch.progress:
            watch.progress()
