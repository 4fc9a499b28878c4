"""Compares the events of two LHE files, or all that two jobs have written in their folders: words and integers must
be equal, and reals must agree to 1e-6."""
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


def compare(first: list[str], second: list[str], name: str) -> None:
    for number, (one, other) in enumerate(zip(first, second), 1):
        if one != other and not agree(one, other):
            sys.exit(f"line {number} of {name} differs:\n{one}\n{other}")
    if len(first) != len(second):
        sys.exit(f"{name}: there are {len(first)} and {len(second)} lines")


def written_in(folder: str) -> dict[str, list[str]]:
    """The log and the results hold times, but for the start of the results. The grid magnifies rounding."""
    files = {path.name: path.read_text().splitlines() for path in Path(folder).iterdir()}
    if "results.dat" in files:
        files["results.dat"] = [" ".join(files["results.dat"][0].split()[:7])]
    return {name: lines for name, lines in files.items() if name not in ("log.txt", "ftn26")}


def main(first_path: str, second_path: str) -> None:
    if Path(first_path).is_dir():
        ones, others = written_in(first_path), written_in(second_path)
        compare(sorted(ones), sorted(others), "the list of files")
        for name in ones:
            compare(ones[name], others[name], name)
        return
    first = event_lines(first_path)
    compare(first, event_lines(second_path), "the events")
    print(sum(line.startswith("<event") for line in first), "events are the same")


main(*sys.argv[1:])
