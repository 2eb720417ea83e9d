"""The Python process around a run: the settings that a run changes and puts back, and its memory."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextvars import Context, copy_context
from pathlib import Path
from typing import Any, NamedTuple

MIB = 1 << 20
_CGROUPS = {
    "": ("/sys/fs/cgroup", "memory.max"),
    "memory": ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
}
_FRAMES_PER_CALL = 16
_MOST_FRAMES = 2**31 - 1
_YOUNG_OBJECTS = 30_000_000  # tables live long and hold no garbage, so frequent collection only costs time
_WORTH_COLLECTING = 1_000_000

_lock = threading.Lock()
_needs: dict[int, tuple[int, Context]] = {}  # of each thread in a run: its frames, and its host's context
_saved = (0, (0, 0, 0))
_blocks = 0  # how many Python held after `collect_dropped` last collected


def _need(need: tuple[int, Context] | None) -> tuple[int, Context] | None:
    """Replace this thread's need, and return the old one. Threads share one limit, so the greatest counts."""
    global _saved
    thread = threading.get_ident()
    with _lock:
        if not _needs:
            _saved = sys.getrecursionlimit(), gc.get_threshold()
            gc.set_threshold(_YOUNG_OBJECTS if _saved[1][0] else 0, 20, 100)
        old = _needs.pop(thread, None)
        if need:
            _needs[thread] = need
        frames = _saved[0]
        for wanted, _ in _needs.values():
            if wanted > frames:
                frames = wanted
        sys.setrecursionlimit(frames if frames < _MOST_FRAMES else _MOST_FRAMES)
        if not _needs:
            gc.set_threshold(*_saved[1])
    return old


class Room:
    """A context for one run, in which calls of the language may go this deep."""

    def __init__(self, depth: int) -> None:
        self._frames = _FRAMES_PER_CALL * depth + 1_000_000

    def __enter__(self) -> None:
        self._outer = _need((self._frames, copy_context()))

    def __exit__(self, *exception: object) -> None:
        _need(self._outer)


def as_host[Result](function: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Result:
    """Call the embedder's code from inside a run, with its own room to recurse and its own context variables.

    Those hold gmpy2's precision. Any other setting that a run changes must be put back here.
    """
    context = _needs[threading.get_ident()][1]
    ours = _need((_stack_depth() + _saved[0], context))
    try:
        return context.run(function, *arguments, **keywords)
    finally:
        _need(ours)


def _stack_depth() -> int:
    """Python gives it away only in this refusal, and counting a million frames at each call is too slow."""
    try:
        sys.setrecursionlimit(1)
    except RecursionError as refusal:
        return int(str(refusal).partition("depth ")[2].partition(":")[0])
    raise AssertionError("a limit of one frame is always too low")


def collect_dropped() -> None:
    """Free dropped interpreters, if the heap has doubled. They hold cycles, and runs put off Python's own passes."""
    global _blocks
    blocks = sys.getallocatedblocks()
    if 0 < 2 * _blocks < blocks and gc.isenabled():
        gc.collect()
        _blocks = sys.getallocatedblocks()
    else:
        _blocks = min(_blocks or blocks, blocks)


def collect_young() -> bool:
    """Free what cycles of references hold, if many objects have been made since the last time."""
    if worth_it := gc.isenabled() and gc.get_count()[0] > _WORTH_COLLECTING:
        gc.collect(1)
    return worth_it


class Usage(NamedTuple):
    """In bytes. `ulimit -v` caps the first and `ulimit -d` the last."""

    mapped: int
    resident: int
    data: int


def _text(path: str | Path) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def _number_after(label: str, text: str) -> float:
    """Infinite if it is missing, or is a word such as "unlimited"."""
    words = text.partition(label)[2].split(maxsplit=1)
    return int(words[0]) if words and words[0].isdigit() else float("inf")


def usage() -> Usage:
    """Linux tells us. Elsewhere nothing is counted."""
    if pages := _text("/proc/self/statm").split():
        return Usage(*[int(pages[field]) * os.sysconf("SC_PAGE_SIZE") for field in (0, 1, 5)])
    return Usage(0, 0, 0)


def _container_caps() -> Iterator[int]:
    for line in _text("/proc/self/cgroup").splitlines():
        _, controller, group = line.split(":", 2)
        if controller in _CGROUPS:
            root, name = _CGROUPS[controller]
            for folder in (Path(group), *Path(group).parents):
                if (cap := _text(f"{root}{folder}/{name}").strip()).isdigit():
                    yield int(cap)


def spare_memory() -> float:
    """The bytes that a run takes at most unless told otherwise: half of what the machine has free."""
    return _number_after("MemAvailable:", _text("/proc/meminfo")) * 1024 / 2


def permitted_growth(held: Usage) -> tuple[float, float, float]:
    """How far each figure may grow under the process's caps. A quarter is kept back, to stop in."""
    caps = _text("/proc/self/limits")
    return (
        (_number_after("Max address space", caps) - held.mapped) * 3 / 4,
        (min(_container_caps(), default=float("inf")) - held.resident) * 3 / 4,
        (_number_after("Max data size", caps) - held.data) * 3 / 4,
    )
