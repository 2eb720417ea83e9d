"""The time and peak memory of a whole process."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, NamedTuple

ORACLELANG = str(Path(sys.executable).with_name("oraclelang"))
# Every side keeps its bytecode, as an installed package does.
_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Timing(NamedTuple):
    seconds: float
    mebibytes: float
    output: str | None  # None if it failed


def timed(command: list[str], timeout: float, given: IO[str] | None = None) -> Timing:
    start = time.perf_counter()
    streams = {"stdin": given, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, env=_ENVIRONMENT, **streams) as process:
        alarm = threading.Timer(timeout, process.kill)
        alarm.start()
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        alarm.cancel()
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Timing(seconds, usage.ru_maxrss / unit, None if status else output)
