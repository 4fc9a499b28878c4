"""Gives t-channel propagators their widths back. madevent's matrix elements leave them out, and those of MadGraph's own
reweighting keep them, which moves a weight of top quarks by about 1e-4."""
import re
from pathlib import Path
from typing import Dict, Match, Set

from ..launch import Declined

CONTINUATION = r"\n {5}\S"
GAP = rf"(?:{CONTINUATION}| )*"
# A propagator's last arguments are its mass, its width and its result. A width that the model itself lacks is FK_ZERO.
DROPPED_WIDTH = re.compile(rf"(,{GAP}(\w+){GAP},{GAP})ZERO(?={GAP},{GAP}W{GAP}\()", re.IGNORECASE)
# MATRIX starts by raising each of its widths to a share of its particle's mass.
WIDTH_AND_MASS = re.compile(r"MAX\(ABS\((\w+)\),ABS\((\w+)\*SMALL_WIDTH_TREATMENT")
MATRIX_FILE = re.compile(r"matrix\d*(_orig)?\.f$")
RECYCLED_FILE = re.compile(r"template_matrix|matrix\d*_optim")


def with_all_widths(source: str, name: str) -> str:
    widths: Dict[str, Set[str]] = {}
    for width, mass in WIDTH_AND_MASS.findall(re.sub(f"{CONTINUATION}| ", "", source.upper())):
        widths.setdefault(mass, set()).add(width)

    def restored(found: Match[str]) -> str:
        choices = widths.get(found.group(2).upper(), set()) - {"ZERO"}
        if len(choices) != 1:
            raise Declined(f"{name} does not show which width goes with the mass {found.group(2)} in a t-channel")
        return found.group(1) + choices.pop()

    return DROPPED_WIDTH.sub(restored, source)


def write_copy(directory: Path, copy: Path) -> None:
    """The copy has those matrix elements, no recycled code, and links to all other sources."""
    groups = [Path("SubProcesses", name) for name in (directory / "SubProcesses/subproc.mg").read_text().split()]
    folders = [Path(), Path("SubProcesses"), *groups]
    for folder in folders:
        (copy / folder).mkdir()
        for path in (directory / folder).iterdir():
            relative = folder / path.name
            is_source = path.suffix in (".f", ".inc") and not RECYCLED_FILE.match(path.name)
            if folder in groups and MATRIX_FILE.match(path.name):
                (copy / relative).write_text(with_all_widths(path.read_text("latin-1"), str(relative)), "latin-1")
            elif is_source if folder in groups else relative not in folders:
                (copy / relative).symlink_to(path)
