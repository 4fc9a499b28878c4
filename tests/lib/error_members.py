"""error_members.py CENTRAL COUNT: writes members 1 to COUNT - 1 beside CENTRAL, the file of member 0 of a PDF set.

Each flavour of each member is the central one times a wave in log x of a few per cent, as in a real error set.
"""
import math
import random
import sys
from pathlib import Path
from typing import List, Tuple


def varied(subgrid: List[str], waves: List[Tuple[float, float, float]]) -> List[str]:
    """A subgrid has its x knots, its Q knots, its flavours, and then a line for each x and Q."""
    scales, count = len(subgrid[1].split()), len(subgrid[2].split())
    form = " ".join(["%.8e"] * count)
    lines = subgrid[:3]
    for index, x in enumerate(map(float, subgrid[0].split())):
        factors = [1 + size * math.sin(rate * math.log(x) + phase) for size, rate, phase in waves[:count]]
        rows = subgrid[3 + index * scales:3 + (index + 1) * scales]
        lines += [form % tuple(map(float.__mul__, map(float, row.split()), factors)) for row in rows]
    return lines


def main(central: Path, count: int) -> None:
    subgrids = [text.strip().splitlines() for text in central.read_text("ascii").split("---")[1:-1]]
    draw = random.Random(1)
    for member in range(1, count):
        waves = [(draw.gauss(0, 0.04), draw.uniform(0.1, 1), draw.uniform(0, 6)) for _ in subgrids[0][2].split()]
        lines = ["PdfType: replica", "Format: lhagrid1", "---"]
        for subgrid in subgrids:
            lines += varied(subgrid, waves) + ["---"]
        central.with_name(f"{central.stem[:-4]}{member:04}.dat").write_text("\n".join(lines) + "\n", "ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
