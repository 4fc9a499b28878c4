"""Compares the settings of `madwarp status` with those that DIR's own banner.py reads, on seeded cards.

Usage: run_cards.py DIR. It overwrites DIR's run_card.
"""
import importlib
import json
import logging
import random
import subprocess
import sys
from pathlib import Path

CARDS = 40
COUNTS = ["32", "1d3", "1e2", "64.0", "2k", "4*8", "96/3", "+5", "007"]
VALUES = {
    "vector_size": COUNTS,
    "nb_warp": COUNTS,
    "madwarp_backend": ["auto", "cpp", "cppnone", "fortran"],
    "madwarp_precision": ["double", "mixed", "single"],
    "madwarp_sampling": ["stock", "vector"],
    "madwarp_fallback": ["warn", "error"],
    "madwarp_standins": ["all", "none", "pdf,events", "all,-pdf"],
}
SPACES = ["", " ", "   ", "\t", " \t", "\u00a0"]
COMMENTS = ["", "! 3 = nb_warp", "# error = madwarp_fallback", "!# a = b", "#"]

directory = Path(sys.argv[1])
card = directory / "Cards/run_card.dat"
template = directory / "Cards/run_card_default.dat"
sys.path.insert(0, str(directory / "bin"))
banner = importlib.import_module("internal.banner")
logging.disable(logging.CRITICAL)
draw = random.Random(1)


def any_case(word: str) -> str:
    return draw.choice([str.lower, str.upper, str.title])(word)


def entry(key: str, may_have_type: bool) -> str:
    value = draw.choice(VALUES[key])
    if VALUES[key] is not COUNTS:
        quote = draw.choice(["", "'", '"'])
        value = quote + any_case(value) + quote
    if may_have_type and draw.random() < 0.3:
        key = ("int_" if VALUES[key] is COUNTS else "str_") + key
    words = [draw.choice(["", "", "", "=", "#", "!"]), value, "=", any_case(key), draw.choice(COMMENTS)]
    return "".join(draw.choice(SPACES) + word for word in words)


def write_card() -> None:
    """Each key is there up to three times. None is the first entry, which MadGraph could not always rewrite."""
    lines = template.read_text().splitlines()
    first = next(number for number, line in enumerate(lines) if "= run_tag" in line)
    for key in VALUES:
        count = draw.randrange(4)
        for _ in range(count):
            lines.insert(draw.randint(first + 1, len(lines)), entry(key, count == 1))
    end = draw.choice(["\n", "\r\n", "\r"])
    card.write_bytes((end.join(lines) + draw.choice(["", end])).encode())


def read_by_madgraph() -> dict[str, str]:
    """MadGraph 3.5 keeps a count such as 1d3 as text. It is converted as MadGraph converts its own counts."""
    parsed = banner.RunCard(str(card))
    return {
        key: str(parsed.format_variable(parsed[key], int) if VALUES[key] is COUNTS else parsed[key]).lower()
        for key in VALUES
        if key in parsed
    }


def read_by_madwarp() -> dict[str, str]:
    settings = json.loads(subprocess.check_output(["madwarp", "status", "--json", directory]))["settings"]
    return {key: found["value"].lower() for key, found in settings.items() if found["origin"] != "default"}


def expect(wanted: dict[str, str], what: str) -> None:
    found = read_by_madwarp()
    if found != wanted:
        sys.exit(f"{what}: MadGraph reads {wanted}, and madwarp {found}")


compared = 0
for number in range(CARDS):
    write_card()
    try:
        theirs = read_by_madgraph()
    except banner.InvalidCmd as refusal:
        print(f"MadGraph refuses card {number}: {refusal}")
        continue
    expect(theirs, f"card {number}")
    # A launch rewrites the card in the first way to reset the seed, and in the second after a `set`.
    banner.RunCard(str(card)).write(str(card), template=str(card if number % 2 else template))
    expect(theirs, f"card {number}, rewritten")
    compared += 1
print(f"{compared} cards were compared")
sys.exit(compared < CARDS * 3 // 4)
