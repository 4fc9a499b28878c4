"""Gives bin/generate_events, which exits with 0 after any failed run, the status 1 if madwarp stopped that run.

`madwarp attach` copies this file to lib/madwarp, and makes that script run it first.
"""
import atexit
import os
import sys
from pathlib import Path

# Jobs and builds report here. It may be left from an earlier launch.
REPORT = Path(__file__).parents[2] / "error"


def time_of_report() -> int:
    return REPORT.stat().st_mtime_ns if REPORT.exists() else 0


def fail_if_stopped(time_before: int) -> None:
    if time_of_report() not in (0, time_before) and b"madwarp: " in REPORT.read_bytes():
        sys.stdout.flush()
        os._exit(1)


atexit.register(fail_if_stopped, time_of_report())
