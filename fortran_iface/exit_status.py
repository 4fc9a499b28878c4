"""Gives bin/generate_events and bin/madevent, which exit with 0 after any failed run, the status 1 if madwarp
stopped that run or one of its jobs failed.

`madwarp attach` copies this file to lib/madwarp, and makes those scripts run it first.
"""
import atexit
import os
import sys
from pathlib import Path
from typing import Set, Tuple

TOP = Path(__file__).parents[2]

# Jobs and builds report in the first file. A job without a shared disk cannot, but its status comes back in the second.
SIGNS = {"error": b"madwarp: ", "SubProcesses/P*/G*/results.dat": b"code not correct"}


def failures() -> Set[Tuple[Path, int]]:
    """Each has its time, because some are left from earlier launches."""
    found = set()
    for pattern, sign in SIGNS.items():
        for path in TOP.glob(pattern):
            try:
                if sign in path.read_bytes():
                    found.add((path, path.stat().st_mtime_ns))
            except OSError:
                continue
    return found


def fail_if_stopped(earlier: Set[Tuple[Path, int]]) -> None:
    if failures() - earlier:
        sys.stdout.flush()
        os._exit(1)


# Make calls bin/madevent to treat the cards, which runs no job.
if "treatcards" not in sys.argv:
    atexit.register(fail_if_stopped, failures())
