"""The step `combine`: from the jobs' event files to the run's. Given the same jobs and seed, the events are stock's."""
import json
import os
from typing import Any, Dict, List, NamedTuple, Sequence, TextIO

from . import merging, unweighting
from .host import Host, replaced
from .launch import Declined, Launch
from .unweighting import LAUNCH_COMBINING, PARSING, RELIED_ON

SUM_OF_JOBS = "combine_runs.CombineRuns.sum_multichannel"


class Job(NamedTuple):
    path: str
    home: str
    weight: float
    target: TextIO
    copy_events: Any


def set_job_aside(present: Launch, stock: Any, runs: Any, target: Any, path: str, weight: float) -> int:
    """MadGraph calls this for each job of a split channel that it keeps, and later releases then remove their
    folders. The count is only for its debugging log."""
    kept = os.path.join(os.path.dirname(target.name), os.path.basename(os.path.dirname(path)) + ".lhe")
    os.replace(path, kept)
    runs.madwarp_jobs.append(Job(kept, path, weight, target, stock))
    return 0


def join_jobs(present: Launch, stock: Any, runs: Any, channel: str) -> None:
    """One program joins all the jobs of a channel, which get the same weight."""
    jobs: List[Job] = []
    runs.madwarp_jobs = jobs
    stock(runs, channel)
    if not jobs:
        return
    with jobs[0].target as target:
        try:
            present.run(["join", "1", target.name, runs.get_fortran_str(jobs[0].weight), *(job.path for job in jobs)])
        except Declined as reason:
            present.warn(f"step combine: MadGraph's own copy_events runs: {reason}")
            for job in jobs:
                job.copy_events(runs, target, job.path, job.weight)
        except BaseException:
            # These are still the only copies of the events.
            for job in jobs:
                os.makedirs(os.path.dirname(job.home), exist_ok=True)
                os.replace(job.path, job.home)
            raise
    for job in jobs:
        if os.path.isdir(os.path.dirname(job.home)):
            os.replace(job.path, job.home)
        else:
            os.remove(job.path)


class ChunksInTurn:
    """Takes the place of the pool that would unweight each chunk of channels in an unseeded Python child."""

    def __init__(self, command: Any) -> None:
        self.command = command

    def submit(self, program: str, arguments: Sequence[str], **options: Any) -> None:
        line = " ".join(arguments[list(arguments).index("combine_events_partial") + 1:])
        *_, cross_section = self.command.do_combine_events_partial(line, preprocess_only=True)
        if cross_section:
            self.command.do_combine_events_partial(line)

    def wait(self, *args: Any) -> None:
        """Every chunk is done by now."""


def combine_events(present: Launch, stock: Any, command: Any, *args: Any, **kwargs: Any) -> Any:
    """The chunks are always those of one core, and draw in turn from the launch's own random numbers."""
    unweighting.lent_cores[present] = present.cores
    try:
        with replaced(vars(present.host.module("cluster")), MultiCore=lambda **options: ChunksInTurn(command)), \
                replaced(command.options, nb_core=1):
            return stock(command, *args, **kwargs)
    finally:
        del unweighting.lent_cores[present]


def correct_bias(present: Launch, stock: Any, command: Any) -> None:
    """Divides each weight by its bias. The cross-sections then follow from the weights."""
    path = os.path.join(command.me_dir, "Events", command.run_name, "unweighted_events.lhe.gz")
    norm = command.run_card["event_norm"] if "event_norm" in command.run_card else "sum"
    if norm == "unity":
        raise Declined(f"event_norm is {norm}")
    totals = json.loads(present.run(["sum-unbiased", path]))
    if not totals["events"]:
        return
    sums: Dict[int, float] = dict(totals["sums"])
    divisor = totals["events"] if norm == "average" else 1
    banner = present.host.module("banner").Banner(present.host.module("lhe_parser").EventFile(path).banner)
    banner.modify_init_cross({process: total / divisor for process, total in sums.items()})
    banner.set_lha_strategy(-4)
    present.run(["unbias", unweighting.threads(present), path, path], unweighting.header_of(banner))
    command.results.current["cross"] = sum(sums.values()) / divisor
    command.results.current["error"] = 0


def install(host: Host) -> None:
    unweighting.install(host)
    merging.install(host)
    host.replace("combine", "combine_runs.CombineRuns.copy_events", set_job_aside, relies_on=[SUM_OF_JOBS])
    host.observe(SUM_OF_JOBS, join_jobs)
    host.replace("combine", LAUNCH_COMBINING, combine_events, relies_on=RELIED_ON)
    host.replace("combine", "madevent_interface.MadEventCmd.correct_bias", correct_bias,
                 relies_on=[*PARSING, "lhe_parser.Event.parse_reweight"])
