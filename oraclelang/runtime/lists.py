"""Immutable lists whose append, slice, update and hash do not copy.

A short, shallow list is a tuple, which Python handles fastest. Any other is a `Long`: a window on a store
that many lists share. Which form a list takes depends only on its contents, so the two never need comparing.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from oraclelang.limits import check_length
from oraclelang.runtime.nesting import Compound, Value

SHORT = 32
_BASE = 0x1D2B5C7E9F3A4681
_MODULUS = (1 << 61) - 1


class _Store:
    """Items, and the polynomial hash of each prefix that has been asked for.

    An update takes the items for a new store and leaves a note on how to undo it. The old store rebuilds
    its items from such notes only if it is read again.
    """

    __slots__ = ("hashes", "items", "undo")

    def __init__(self, items: list[Value], hashes: list[int]) -> None:
        self.items: list[Value] | None = items
        self.hashes = hashes
        self.undo: Any = None

    def restored(self) -> list[Value]:
        notes, store = [], self
        while store.items is None:
            store, *note = store.undo
            notes.append(note)
        items = store.items.copy()
        for index, value, length in reversed(notes):
            items[index] = value
            del items[length:]
        self.items, self.undo = items, None
        return items


class Long(Compound):
    __slots__ = ("start", "stop", "store")

    def __init__(self, store: _Store, start: int, stop: int) -> None:
        self.store = store
        self.start = start
        self.stop = stop
        self._hash = None

    @property
    def buffer(self) -> list[Value]:
        return self.store.items or self.store.restored()

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, index: int) -> Value:
        """The caller has checked that the index is in range."""
        store = self.store
        return (store.items or store.restored())[index + (self.start if index >= 0 else self.stop)]

    def __iter__(self) -> Any:
        return iter(self.buffer[self.start : self.stop])

    def parts(self) -> tuple[Value, ...]:
        return tuple(self)

    def rebuilt(self, parts: tuple[Value, ...]) -> Value:
        return pack(parts)

    def digest(self) -> int:
        hashes = self.store.hashes
        running = hashes[-1]
        for item in self.buffer[len(hashes) - 1 : self.stop]:
            running = (running * _BASE + hash(item) + 1) % _MODULUS
            hashes.append(running)
        before = hashes[self.start] * pow(_BASE, len(self), _MODULUS) if self.start else 0
        return (hashes[self.stop] - before) % _MODULUS

    def same(self, other: "Long") -> bool:
        if len(self) != len(other):
            return False
        if self.store is other.store and self.start == other.start:
            return True
        if self._hash is not None and other._hash is not None and self._hash != other._hash:
            return False
        if self.buffer[self.start : self.stop] != other.buffer[other.start : other.stop]:
            return False
        other.store, other.start, other.stop = self.store, self.start, self.stop  # so next time is instant
        return True

    def _own_store(self) -> _Store:
        hashes = [0] if self.start else self.store.hashes[: self.stop + 1]
        return _Store(self.buffer[self.start : self.stop], hashes)

    def extended(self, more: Sequence[Value]) -> "Long":
        buffer, stop = self.buffer, self.stop + len(more)
        if self.stop == len(buffer):
            buffer.extend(more)
        elif buffer[self.stop : stop] != list(more):
            return Long(self._own_store(), 0, len(self)).extended(more)
        return Long(self.store, self.start, stop)

    def updated(self, index: int, value: Value) -> "Long":
        length = len(self)
        old = self.store if length == len(self.buffer) else self._own_store()
        items = old.items or []
        before, items[index] = items[index], value
        del old.hashes[index + 1 :]
        new = Long(_Store(items, old.hashes), 0, length)
        old.items, old.hashes, old.undo = None, [0], (new.store, index, before, length)
        if self._hash is not None:
            change = (hash(value) - hash(before)) * pow(_BASE, length - 1 - index, _MODULUS)
            new._hash = (self._hash + change) % _MODULUS
        return new


LISTS = (tuple, Long)
List = tuple[Value, ...] | Long


def pack(values: Iterable[Value]) -> List:
    items = tuple(values)
    if len(items) > SHORT:
        check_length(len(items))
        return Long(_Store(list(items), [0]), 0, len(items))
    # Tuples do not cache their hashes, so they may be only three deep.
    for item in items:
        if type(item) is tuple:
            for inner in item:
                if type(inner) is tuple and tuple in map(type, inner):
                    deep = Long(_Store(list(items), [0]), 0, len(items))
                    hash(deep)  # now, while its parts' hashes are one step away
                    return deep
    return items


def concatenate(first: List, second: List) -> List:
    length = len(first) + len(second)
    if length <= SHORT and type(first) is tuple and type(second) is tuple:
        return first + second
    check_length(length)
    if not first or not second:
        return first or second
    if type(first) is Long:
        return first.extended(tuple(second))
    return pack([*first, *second])


def window(items: List, bounds: slice) -> List:
    if isinstance(items, tuple):
        return items[bounds]
    start, stop, step = bounds.indices(len(items))
    if step != 1:
        return pack(tuple(items)[bounds])
    if stop - start > SHORT:
        return Long(items.store, items.start + start, items.start + stop)
    return pack(items.buffer[items.start + start : items.start + max(start, stop)])


def replaced(items: List, index: int, value: Value) -> List:
    index %= len(items)
    if type(items) is Long and len(items) > SHORT:
        return items.updated(index, value)
    copy = list(items)
    copy[index] = value
    return pack(copy)
