"""Ctrl-C for a session that goes on afterwards, and so must not be left with anything half made."""

import signal
import threading
from collections.abc import Callable


class Interruption:
    """Inside this context, Ctrl-C waits for the engine's next pause. A second one does not wait.

    Once the work is stopping, further presses are ignored, so that they cannot cut short the tidying up.
    """

    def __init__(self, progress: Callable[[], None] | None) -> None:
        self._progress = progress
        self._pressed = self._stopping = False
        on_main_thread = threading.current_thread() is threading.main_thread()
        self._ours = on_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def __enter__(self) -> Callable[[], None]:
        """Gives what to pass to an interpreter as `progress`."""
        if self._ours:
            signal.signal(signal.SIGINT, self._press)
        return self._pause

    def __exit__(self, *exception: object) -> None:
        if self._ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        self._stop_if_pressed()

    def _press(self, *_: object) -> None:
        self._stop_if_pressed()
        self._pressed = True

    def _pause(self) -> None:
        self._stop_if_pressed()
        if self._progress:
            self._progress()

    def _stop_if_pressed(self) -> None:
        if self._pressed and not self._stopping:
            self._stopping = True
            raise KeyboardInterrupt
