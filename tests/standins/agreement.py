"""agreement.py FOLDER...: whether vector sampling agrees statistically with stock's.

Each FOLDER holds the jobs stock.1, stock.2 ... and vector.1, vector.2 ... of one channel. With --other, the
vector jobs of each folder are compared with the stock jobs of the next instead, which must not agree.
"""
import math
import sys
from pathlib import Path
from typing import Dict, List, Tuple

Sample = List[Tuple[float, float]]

# For all the comparisons of distributions together.
LEAST_PROBABILITY = 0.005


def observables(event: str) -> Tuple[float, Dict[str, float]]:
    heading, *rows = [line.split() for line in event.strip().splitlines()]
    legs = [[float(word) for word in row[6:10]] for row in rows[: int(heading[0])] if row[1] == "1"]
    first, second = (int(row[0]) for row in rows[:2])
    x, y, z, energy = (sum(column) for column in zip(*legs))
    return abs(float(heading[2])), {
        "flavours": 100 * first + second,
        "scale": float(heading[3]),
        "mass": math.sqrt(energy**2 - x**2 - y**2 - z**2),
        "velocity": z / energy,
        "first pT": math.hypot(*legs[0][:2]),
        "first azimuth": math.atan2(legs[0][1], legs[0][0]),
        "last pT": math.hypot(*legs[-1][:2]),
        "last polar angle": math.atan2(math.hypot(*legs[-1][:2]), legs[-1][2]),
    }


def samples(jobs: List[Path]) -> Dict[str, Sample]:
    found: Dict[str, Sample] = {}
    for job in jobs:
        for event in (job / "events.lhe").read_text().split("<event>")[1:]:
            weight, values = observables(event)
            for name, value in values.items():
                # Beams of fixed energy give values that differ only by rounding.
                found.setdefault(name, []).append((round(value, 4), weight))
    return found


def kolmogorov_smirnov(first: Sample, second: Sample) -> float:
    """The probability of so large a distance, with the effective numbers of weighted events."""
    steps: Dict[float, float] = {}
    inverse_count = 0.0
    for sign, sample in ((1, first), (-1, second)):
        total = sum(weight for _, weight in sample)
        inverse_count += sum((weight / total) ** 2 for _, weight in sample)
        for value, weight in sample:
            steps[value] = steps.get(value, 0) + sign * weight / total
    gap = distance = 0.0
    for value in sorted(steps):
        gap += steps[value]
        distance = max(distance, abs(gap))
    square = distance**2 / inverse_count
    return 1 if square < 0.05 else 2 * sum((-1) ** (k - 1) * math.exp(-2 * k * k * square) for k in range(1, 100))


def cross_sections(jobs: List[Path]) -> Sample:
    words = [(job / "results.dat").read_text().split() for job in jobs]
    return [(float(line[0]), float(line[1])) for line in words]


def mean_and_width(values: List[float]) -> Tuple[float, float]:
    mean = sum(values) / len(values)
    return mean, math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))


def main() -> int:
    folders = [Path(word) for word in sys.argv[1:] if word != "--other"]
    partners = folders[1:] + folders[:1] if "--other" in sys.argv else folders
    pulls: Dict[str, List[float]] = {"stock": [], "vector": []}
    probabilities, shifts = [], []
    for folder, partner in zip(folders, partners):
        jobs = {"stock": sorted(partner.glob("stock.*")), "vector": sorted(folder.glob("vector.*"))}
        results = {kind: cross_sections(found) for kind, found in jobs.items()}
        (reference, spread), (ours, our_spread) = (
            mean_and_width([value for value, _ in results[kind]]) for kind in ("stock", "vector")
        )
        shifts.append((ours - reference) / math.hypot(spread, our_spread) * math.sqrt(len(jobs["stock"])))
        for kind, found in results.items():
            pulls[kind] += [(value - reference) / error for value, error in found]
        stock, vector = samples(jobs["stock"]), samples(jobs["vector"])
        found_here = {name: kolmogorov_smirnov(stock[name], vector[name]) for name in stock}
        probabilities += found_here.values()
        print(f"{folder}: {ours:.5g} pb against {reference:.5g}, {shifts[-1]:+.1f} sigma; {len(vector['mass'])} "
              f"events, least probability {min(found_here.values()):.3f}")

    (mean, width), (stock_mean, stock_width) = mean_and_width(pulls["vector"]), mean_and_width(pulls["stock"])
    count = len(pulls["vector"])
    # Low estimates come with low errors, so even stock's pulls have a mean a little below 0.
    mean_error = stock_width * math.sqrt(2 / count)
    print(f"{count} pulls: mean {mean:+.2f} +- {mean_error:.2f} against stock's {stock_mean:+.2f}, "
          f"width {width:.2f} against stock's {stock_width:.2f}")
    verdicts = {
        "cross-sections": abs(mean - stock_mean) < 3.5 * mean_error and max(map(abs, shifts)) < 4,
        "widths": abs(math.log(width / stock_width)) < 0.05 + 3.5 / math.sqrt(count),
        "distributions": min(probabilities) * len(probabilities) > LEAST_PROBABILITY,
    }
    for name, agree in verdicts.items():
        print(name, "agree" if agree else "differ")
    return not all(verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
