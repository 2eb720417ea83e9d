"""The two settings of the Python process that a run needs changed. They are put back when no run is left."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_FRAMES_PER_CALL = 14
_YOUNG_OBJECTS = 200_000  # tables live long and hold no garbage, so frequent collection only costs time

_lock = threading.Lock()
_runs = 0
_saved = (0, (0, 0, 0))


@contextmanager
def room_for(depth: int) -> Iterator[None]:
    global _runs, _saved
    with _lock:
        if _runs == 0:
            _saved = sys.getrecursionlimit(), gc.get_threshold()
            gc.set_threshold(_YOUNG_OBJECTS if _saved[1][0] else 0, 20, 100)
        _runs += 1
        sys.setrecursionlimit(
            max(sys.getrecursionlimit(), min(_FRAMES_PER_CALL * depth + 1_000_000, 2**31 - 1))
        )
    try:
        yield
    finally:
        with _lock:
            _runs -= 1
            if _runs == 0:
                sys.setrecursionlimit(_saved[0])
                gc.set_threshold(*_saved[1])
