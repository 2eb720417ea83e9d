"""Times each interface, backend and library module at one size and at ten times that size. Prints Markdown."""

import argparse
import sys
import tempfile
from pathlib import Path

from jobs import JOBS, Job
from timing import ORACLELANG, Timing, timed


def measured(job: Job, n: int, timeout: float) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job")
        path.write_text(job.written(n), encoding="utf-8")
        commands = {"repl": [ORACLELANG], "python": [sys.executable, "-"]}
        with path.open() as text:
            return timed(commands.get(job.through, [ORACLELANG, *job.through.split(), "-"]), timeout, text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="time only the jobs with this in their name")
    parser.add_argument("--timeout", type=float, default=60, help="seconds")
    arguments = parser.parse_args()
    print("| job | n | seconds | MiB | seconds at 10n | MiB at 10n |")
    print("|---|--:|--:|--:|--:|--:|")
    failed = False
    for job in (job for job in JOBS if arguments.word in job.name):
        timings = [measured(job, n, arguments.timeout) for n in (job.size, 10 * job.size)]
        cells = [f"{t.seconds:.2f}{' (FAILED)' * (t.output is None)} | {t.mebibytes:.0f}" for t in timings]
        print(f"| {job.name} | {job.size:,} | {' | '.join(cells)} |", flush=True)
        failed = failed or any(timing.output is None for timing in timings)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
