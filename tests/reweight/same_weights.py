"""same_weights.py OURS STOCK: whether two event files or tables are the same text but for empty lines, with every real
equal to 1e-6. In a particle's line, that is 1e-6 of its energy."""
import gzip
import re
import sys
from itertools import zip_longest
from typing import List

REAL = re.compile(r"([-+]?\d+\.\d+(?:[eE][-+]\d+)?)")
PARTICLE_REALS, ENERGY = 7, 3


def lines_of(path: str) -> List[str]:
    with gzip.open(path, "rt", encoding="utf-8") if path.endswith(".gz") else open(path, encoding="utf-8") as file:
        # MadGraph's own header is no XML if a process has `<=`, and it takes the mark off the release's number.
        return [line.replace("&lt;", "<").lstrip("#") for line in file if line.strip()]


def difference(one: str, other: str) -> float:
    ours, theirs = REAL.split(one), REAL.split(other)
    if ours[::2] != theirs[::2]:
        return float("inf")
    pairs = [(float(first), float(second)) for first, second in zip(ours[1::2], theirs[1::2])]
    floor = pairs[ENERGY][0] if len(pairs) == PARTICLE_REALS else 0
    return max(abs(first - second) / max(abs(first), abs(second), floor, 1e-300) for first, second in pairs)


def main(one: str, other: str) -> None:
    pairs = list(zip_longest(lines_of(one), lines_of(other), fillvalue=""))
    if not pairs:
        sys.exit("both files are empty")
    found = [(difference(*pair), number, *pair) for number, pair in enumerate(pairs, 1) if pair[0] != pair[1]]
    wrong = [entry for entry in found if not entry[0] <= 1e-6]
    for _, number, ours, theirs in wrong[:5]:
        print(f"line {number} differs:\n{one}: {ours!r}\n{other}: {theirs!r}")
    print(f"{len(wrong)} of {len(pairs)} lines differ; the largest difference is {max(found, default=[0])[0]:.2g}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(*sys.argv[1:])
