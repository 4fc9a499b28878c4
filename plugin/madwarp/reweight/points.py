"""Turns each `launch` of a reweight_card into points. MadGraph's own dialogue edits the param_card, and its own scan
goes through it."""
import contextlib
import logging
import math
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, List, NamedTuple

from ..launch import Declined
from .card import OWN_UNLESS_AMBIGUOUS, SUMMED, Request, Theory
from .sample import Sample
from .site import Site, Stopped
from .theories import Theories

SCAN = re.compile(r"^(decay)?[\s\d]*scan", re.IGNORECASE | re.MULTILINE)
AUTOMATIC_WIDTH = re.compile(r"^\s*decay\s+\S+\s+auto", re.IGNORECASE | re.MULTILINE)
Z_MASS = 91.188


class Point(NamedTuple):
    name: str
    theory: int
    helicities: int
    allows_missing: bool
    parameters: List[float]
    masses: Dict[int, float]


class Listener(logging.Handler):
    def __init__(self, hear: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self.hear = hear

    def emit(self, record: logging.LogRecord) -> None:
        self.hear(" ".join(str(record.msg).split()))


@contextlib.contextmanager
def only_warnings(logger: logging.Logger, hear: Callable[[str], None]) -> Iterator[None]:
    before = logger.handlers, logger.propagate, logger.level
    logger.handlers, logger.propagate = [Listener(hear)], False
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.handlers, logger.propagate = before[:2]
        logger.setLevel(before[2])


def entry_in(card: Any, block: str, indices: List[int]) -> Any:
    return card[block].param_dict.get(tuple(indices)) if block in card else None


def number_in(cards: List[Any], block: str, indices: List[int]) -> float:
    """From the first card that has it. MadGraph writes the scale of loop models into no card."""
    for card in cards:
        entry = entry_in(card, block, indices)
        if entry is not None:
            if isinstance(entry.value, str) or not math.isfinite(entry.value):
                raise Declined(f"`{block} {' '.join(map(str, indices))}` is {entry.value}, which is no number")
            return float(entry.value)
    if block != "loop":
        raise Declined(f"the param_card has no `{block} {' '.join(map(str, indices))}`")
    return Z_MASS


class Points:
    def __init__(self, site: Site, sample: Sample, theories: Theories) -> None:
        self.site, self.sample, self.theories = site, sample, theories
        self.cards = site.module("check_param_card")
        self.interface = site.module("common_run_interface")
        self.dialogues: Dict[Theory, Any] = {}

    def parse(self, text: str) -> Any:
        return self.cards.ParamCard(text.splitlines())

    def dialogue(self, theory: Theory) -> Any:
        """It takes the parameters' names from the theory's default card."""
        if theory not in self.dialogues:
            folder = Path(tempfile.mkdtemp(dir=self.site.scratch), "Cards")
            folder.mkdir()
            shutil.copyfile(self.theories[theory].directory / "Cards/param_card_default.dat", folder / "param_card_default.dat")
            (folder / "param_card.dat").write_text(self.sample.param_card, "utf-8", "surrogateescape")
            self.dialogues[theory] = self.interface.AskforEditCard("", cards=["param_card.dat"], pwd=str(folder.parent),
                                                                   write_file=False)
        return self.dialogues[theory]

    def point(self, name: str, request: Request, card: Any) -> Point:
        built = self.theories[request.theory]
        cards = [card, self.dialogue(request.theory).param_card_default]
        codes = [entry.lhacode[0] for entry in card["mass"]] if "mass" in card else []
        masses = {code: number_in(cards, "mass", [code]) for code in codes}
        parameters = [float(self.sample.setting("bwcutoff", 15))]
        for block, indices in built.module.parameters:
            value = number_in(cards, block, indices)
            # As in madevent, the width of a Majorana particle takes the sign of its mass.
            parameters.append(-abs(value) if block == "decay" and masses.get(indices[0], 0) < 0 else value)
        return Point(name, built.number, request.helicities, request.allows_missing, parameters, masses)

    def own(self) -> Point:
        return self.point("the sample", Request(), self.sample.own_card)

    def whole_card(self, request: Request, path: str) -> Any:
        """Only another model's parameters, which the sample lacks too, may come from their defaults."""
        card = self.parse(Path(path).read_text("utf-8-sig", "surrogateescape"))
        for block, indices in self.theories[request.theory].module.parameters:
            if entry_in(card, block, indices) is None and entry_in(self.sample.own_card, block, indices) is not None:
                raise Stopped(f"{path} has no `{block} {' '.join(map(str, indices))}`: a param_card must be whole")
        return card

    def edited(self, request: Request) -> str:
        """The card's text, in which MadGraph has rounded each number to seven digits."""
        dialogue = self.dialogue(request.theory)
        dialogue.param_card = self.parse(self.sample.param_card)
        for number, edit in request.edits:
            def warn(text: str, line: int = number) -> None:
                self.site.warn(f"line {line} of the reweight_card: {text}")

            with only_warnings(self.interface.logger, warn):
                if edit.startswith("set "):
                    dialogue.do_set(edit[len("set "):])
                elif self.interface.CommonRunCmd.detect_card_type(edit) == "param_card.dat":
                    dialogue.param_card = self.whole_card(request, edit)
                else:
                    raise Declined(f"{edit} is no param_card")
        return str(dialogue.param_card.write())

    def with_widths(self, request: Request, text: str) -> str:
        if not AUTOMATIC_WIDTH.search(text):
            return text
        if request.theory.model:
            raise Declined("madwarp computes no automatic width in another model")
        path = self.site.scratch / "param_card.dat"
        path.write_text(text, "utf-8", "surrogateescape")
        self.site.compute_widths(str(path))
        return path.read_text("utf-8", "surrogateescape")

    def description(self, request: Request, text: str, card: Any) -> str:
        """For the header, in MadGraph's form."""
        processes = "".join(f"\n change process  {process}" for process in request.theory.processes)
        if request.info:
            return request.info
        if request.theory.model:
            return f"change model {request.theory.model}{processes}\n{text}"
        differences = str(self.sample.own_card.create_diff(card))
        if not differences and not processes:
            self.site.warn("a point has the sample's own parameters")
        if re.search("^set param_card sminputs 3 ", differences, re.MULTILINE):
            self.site.warn("a point's strong coupling has no effect: each event keeps its own")
        return f"{processes}\n{differences}" if processes else differences

    def of(self, request: Request) -> Iterator[Point]:
        """It declares them in the sample's header too."""
        text = self.edited(request)
        is_scan = SCAN.search(text)
        scan = self.cards.ParamCardIterator(text) if is_scan else None
        if scan is not None:
            scan.logging = False
        for place, text in enumerate([text] if scan is None else [card.write() for card in scan]):
            text = self.with_widths(request, text)
            card = self.parse(text)
            name = f"{request.name}_{place}" if is_scan and request.name else request.name
            point = self.point(self.sample.declare(name, self.description(request, text, card)), request, card)
            yield point._replace(helicities=OWN_UNLESS_AMBIGUOUS) if place and point.helicities != SUMMED else point

    def all(self, requests: List[Request]) -> List[Point]:
        """A later point takes the place of an earlier one of its name."""
        points: Dict[str, Point] = {}
        for number, request in enumerate(requests, 1):
            self.dialogue(request.theory)
            try:
                for point in self.of(request):
                    if points.pop(point.name, None):
                        self.site.warn(f"two points are named {point.name}, and only the last is kept")
                    points[point.name] = point
            except Stopped:
                raise
            # MadGraph's parsers raise anything, and a scan is the user's own Python.
            except Exception as error:
                cause = f"its param_card lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
                raise Declined(f"launch {number} of the reweight_card: {cause}") from error
        if not points:
            raise Declined("the reweight_card's scans have no point")
        return list(points.values())
