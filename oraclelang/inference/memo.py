"""The store of remembered records, and the three reasons to forget some."""

from typing import Any

from oraclelang.inference.records import FIRST_NAME_BIT, Record


class Memo:
    def __init__(self) -> None:
        self.records: dict[Any, Any] = {}
        self.partial: list[Record] = []  # good for one pass of exploration only
        self.volatile = 0  # the names that have been rebound after use
        self._fragile: list[Record] = []  # every record that rests on one of those
        self._next_bit = FIRST_NAME_BIT

    def new_bit(self) -> int:
        self._next_bit *= 2
        return self._next_bit // 2

    def finished(self, record: Record, partial: int) -> None:
        if partial:
            self.partial.append(record)
        if record.marks & self.volatile:
            self._fragile.append(record)

    def forget(self, record: Record) -> None:
        if self.records.get(record.key) is record:
            del self.records[record.key]

    def forget_users_of(self, bit: int, again: bool) -> None:
        """A name is being bound, perhaps `again`. Only the first two times cost a look at every record."""
        suspects = self._fragile if bit & self.volatile else list(self.records.values())
        self.volatile |= bit * again
        self._fragile = []
        for record in suspects:
            if record.marks & bit:
                self.forget(record)
            elif record.marks & self.volatile:
                self._fragile.append(record)

    def roll_back(self, size: int) -> None:
        """Forget all that was learnt since there were this many records."""
        while len(self.records) > size:
            self.records.popitem()
        self.partial.clear()
