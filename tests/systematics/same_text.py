"""same_text.py ONE OTHER: whether two files, compressed or not, are the same text with every real equal to 1e-6."""
import gzip
import math
import re
import sys
from itertools import zip_longest
from typing import List

REAL = re.compile(r"([-+]?\d+\.\d+(?:[eE][-+]\d+)?)")


def lines_of(path: str) -> List[str]:
    with gzip.open(path, "rt", encoding="utf-8") if path.endswith(".gz") else open(path, encoding="utf-8") as file:
        return list(file)


def agree(one: str, other: str) -> bool:
    ours, theirs = REAL.split(one), REAL.split(other)
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(first), float(second), rel_tol=1e-6) for first, second in zip(ours[1::2], theirs[1::2]))


def main(one: str, other: str) -> None:
    pairs = list(zip_longest(lines_of(one), lines_of(other), fillvalue=""))
    if not pairs:
        sys.exit("both files are empty")
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours != theirs and not agree(ours, theirs):
            sys.exit(f"line {number} differs:\n{one}: {ours!r}\n{other}: {theirs!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
