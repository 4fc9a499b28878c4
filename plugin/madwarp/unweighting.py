"""Unweights the channels' files into one. MadGraph's own Python still makes the header."""
import contextlib
import importlib
import inspect
import io
import json
import logging
import math
import os
import random
from typing import Any, Dict, Iterator, List, Optional, Sequence, Tuple

from .host import Host
from .launch import Declined, Launch

LAUNCH_COMBINING = "madevent_interface.MadEventCmd.do_combine_events"
CALLERS = [LAUNCH_COMBINING, f"{LAUNCH_COMBINING}_partial", "madevent_interface.GridPackCmd.do_combine_events"]
PARSING = [f"lhe_parser.{name}" for name in (
    "EventFile.__init__", "EventFile.next", "EventFile.next_event", "Event.__init__", "Event.parse",
    "Event.assign_scale_line", "Event.assign_mother", "Event.__str__", "Particle.parse", "Particle.__str__")]
CHOOSING = [f"lhe_parser.{name}" for name in (
    "EventFile.unweight", "MultiEventFile.next", "MultiEventFile.initialize_unweighting", "MultiEventFile.seek")]
TARGET = "lhe_parser.MultiEventFile.unweight"
RELIED_ON = [TARGET, *CALLERS, *PARSING, *CHOOSING]

logger = logging.getLogger("madgraph.lhe_parser")

# The cores of the launch, while its own option is set to one.
lent_cores: Dict[Launch, int] = {}


def threads(present: Launch) -> str:
    return str(lent_cores.get(present, present.cores))


def header_of(banner: Any) -> str:
    text = io.StringIO()
    banner.write(text, close_tag=False)
    return text.getvalue()


def is_central_weight(function: Any) -> bool:
    """Whether it is `lambda event: event.wgt`."""
    code, central = getattr(function, "__code__", None), (lambda event: event.wgt).__code__
    return code is not None and (code.co_code, code.co_names) == (central.co_code, central.co_names)


def normalise(norm: str, cross_section: float, target: float) -> Tuple[float, int]:
    """Each event's weight, and the Les Houches code for what weights mean."""
    choices = {"average": (cross_section, 4), "sum": (cross_section / target, 3), "unit": (1.0, 3)}
    if norm not in choices:
        raise Declined(f"event_norm is {norm}")
    return choices[norm]


def output_path(path: str) -> str:
    """A chunk is read once and removed, so it is not compressed. MadGraph looks for it under both names."""
    if not (os.path.basename(path).startswith("partials") and path.endswith(".lhe.gz")):
        return path
    with contextlib.suppress(FileNotFoundError):
        os.remove(path)
    return path[:-len(".gz")]


def totals_of(present: Launch, files: Sequence[Any]) -> List[Any]:
    return [json.loads(line) for line in present.run(["sum", *(file.path for file in files)]).splitlines()]


def mixes_packages(banner: Any) -> bool:
    """True where a directory's scripts can import `madgraph` too, as through PYTHONPATH."""
    try:
        return not isinstance(banner, importlib.import_module("internal.banner").Banner)
    except ImportError:
        return False


def take_cross_sections_from_events(present: Launch, pool: Any) -> None:
    """That is what MadGraph does with a header whose class it does not recognise."""
    sums: Dict[int, float] = {}
    for totals, cross_section in zip(totals_of(present, pool.files), pool.across):
        if not totals["absolute"]:
            raise Declined("a channel has a cross-section, but no event with a weight")
        for process, total in totals["sums"]:
            sums[process] = sums.get(process, 0) + total * (cross_section / totals["absolute"])
    pool.banner.modify_init_cross(sums, allow_zero=True)
    pool.banner["unweight"] = "unweighted by <lambda>"


@contextlib.contextmanager
def draws_undone_if_declined() -> Iterator[None]:
    state = random.getstate()
    try:
        yield
    except Declined:
        random.setstate(state)
        raise


def unweight(present: Launch, stock: Any, pool: Any, outputpath: Optional[str], get_wgt: Any, event_target: float = 0,
             trunc_error: float = 0, normalization: str = "average", log_level: int = logging.INFO,
             proc_charac: Any = None, **others: Any) -> float:
    if (others or not outputpath or not is_central_weight(get_wgt) or pool.eventgroup or not pool.parsefile
            or not hasattr(pool.banner, "set_lha_strategy") or not pool.banner):
        raise Declined("it is not called as combine_events calls it")
    if not (pool.files and all(0 < number < math.inf for number in [event_target, *pool.across])):
        raise Declined("there are no events to choose, or a cross-section is not a positive number")
    weight, strategy = normalise(normalization, sum(pool.across), event_target)
    keeps_words = "parse_momenta" in inspect.signature(present.host.find("lhe_parser.Event.parse")).parameters
    arguments = ["combine", threads(present), output_path(outputpath), "words" if keeps_words else "columns",
                 str(event_target), str(trunc_error), str(weight), "keep" if strategy == 4 else "spread"]
    for file, cross_section in zip(pool.files, pool.across):
        arguments += [file.path, str(cross_section)]

    with draws_undone_if_declined():
        # For a decay, or a beam without a PDF, this draws an event to see what comes in.
        pool.define_init_banner(weight, strategy, proc_charac=proc_charac or None)
        if mixes_packages(pool.banner):
            take_cross_sections_from_events(present, pool)
        pool.banner.set_lha_strategy(strategy if pool.banner.get_lha_strategy() > 0 else -strategy)
        version, state, next_gaussian = random.getstate()
        result = json.loads(present.run(arguments, " ".join(map(str, state)) + "\n" + header_of(pool.banner)))
    random.setstate((version, tuple(result["state"]), next_gaussian))

    accepted: int = result["accepted"]
    pool.written_weight, pool.max_wgt = weight, result["ceiling"]
    logger.log(log_level, "%d of %d events were accepted in try %d, with %.2g%% of the cross-section truncated",
               accepted, result["candidates"], result["tries"], 100 * result["truncated"])
    if accepted < event_target and log_level >= logging.DEBUG:
        logger.log(log_level + 10, "only %d of %d events could be unweighted", accepted, event_target)
    return min(event_target, accepted)


def count_events(present: Launch, stock: Any, pool: Any) -> None:
    """MadGraph counts the events of every file before it draws one, unless the file knows its length."""
    if pool.eventgroup or not pool.parsefile:
        raise Declined("it is not called as combine_events calls it")
    uncounted = [file for file in pool.files if not hasattr(file, "len")]
    if uncounted:
        for file, totals in zip(uncounted, totals_of(present, uncounted)):
            file.len = totals["events"]
            file.seek(0)
    stock(pool)


def install(host: Host) -> None:
    host.replace("combine", TARGET, unweight, relies_on=RELIED_ON)
    host.replace("combine", "lhe_parser.MultiEventFile.configure", count_events, relies_on=["lhe_parser.EventFile.__len__"])
