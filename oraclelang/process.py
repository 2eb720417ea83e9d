"""The two settings of the Python process that a run needs changed. They are put back when no run is left."""

import gc
import sys
import threading

_FRAMES_PER_CALL = 14
_YOUNG_OBJECTS = 5_000_000  # tables live long and hold no garbage, so frequent collection only costs time
_MANY_OBJECTS = 100_000

_lock = threading.Lock()
_runs = 0
_saved = (0, (0, 0, 0))


class Room:
    """A context in which calls of the language may go this deep. Any number of threads may be inside."""

    def __init__(self, depth: int) -> None:
        self._frames = min(_FRAMES_PER_CALL * depth + 1_000_000, 2**31 - 1)

    def __enter__(self) -> None:
        global _runs, _saved
        with _lock:
            limit = sys.getrecursionlimit()
            if _runs == 0:
                _saved = limit, gc.get_threshold()
                gc.set_threshold(_YOUNG_OBJECTS if _saved[1][0] else 0, 20, 100)
            _runs += 1
            if limit < self._frames:
                sys.setrecursionlimit(self._frames)

    def __exit__(self, *exception: object) -> None:
        global _runs
        with _lock:
            _runs -= 1
            if _runs == 0:
                sys.setrecursionlimit(_saved[0])
                if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                    gc.freeze()  # with the next line, this makes them all old without a pass over them
                    gc.unfreeze()
                gc.set_threshold(*_saved[1])
