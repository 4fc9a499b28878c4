"""Compares the events of two LHE files: words and integers must be equal, and reals must agree to 1e-6."""
import gzip
import math
import re
import sys
from pathlib import Path

REAL = re.compile(r"([-+]?\d*\.\d+(?:[Ee][-+]?\d+)?)")


def event_lines(path: str) -> list[str]:
    data = Path(path).read_bytes()
    text = (gzip.decompress(data) if path.endswith(".gz") else data).decode()
    if "<event" not in text:
        sys.exit(f"{path} has no events")
    return text[text.index("<event"):].splitlines()


def agree(first: str, second: str) -> bool:
    ours, theirs = REAL.split(first), REAL.split(second)
    return [word.split() for word in ours[::2]] == [word.split() for word in theirs[::2]] and all(
        math.isclose(float(one), float(other), rel_tol=1e-6) for one, other in zip(ours[1::2], theirs[1::2])
    )


def main(first_path: str, second_path: str) -> None:
    first, second = event_lines(first_path), event_lines(second_path)
    for number, (one, other) in enumerate(zip(first, second), 1):
        if one != other and not agree(one, other):
            sys.exit(f"line {number} of the events differs:\n{one}\n{other}")
    if len(first) != len(second):
        sys.exit(f"the events have {len(first)} and {len(second)} lines")
    print(sum(line.startswith("<event") for line in first), "events are the same")


main(*sys.argv[1:])
