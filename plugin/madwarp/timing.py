"""Follows the commands of a launch: says which directory each is for, and measures where the time goes."""
import contextlib
import os
import threading
import time
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, List, Optional

from . import launch
from .host import Host
from .launch import Launch

# The methods of MadEventCmd in which the plugin acts, and the step that each counts as.
COMMANDS = {
    "do_generate_events": "other", "do_multi_run": "other", "do_calculate_decay_widths": "other", "do_edit_cards": "other",
    "do_treatcards": "source", "configure_directory": "source", "do_survey": "survey", "do_refine": "refine",
    "do_combine_events": "combine", "do_store_events": "store", "do_systematics": "systematics",
    "do_reweight": "reweight", "do_decay_events": "madspin", "do_pythia8": "shower", "do_create_gridpack": "gridpack",
}
GRIDPACK_COMMANDS = {"launch": "other", "refine4grid": "refine", "do_combine_events": "combine"}
# Every launch calls these steps, which do nothing without their cards.
CARDS = {"reweight": "reweight_card.dat", "madspin": "madspin_card.dat", "shower": "pythia8_card.dat"}
# What a survey does before it submits a P directory's jobs.
BUILDING = ("gen_ximprove.gensym.get_helicity", "gen_ximprove.gensym.launch")


def cpu_seconds() -> float:
    """A child counts once it has ended."""
    return sum(os.times()[:4])


class Clock:
    """A step's time leaves out that of the steps inside it."""

    def __init__(self) -> None:
        self.steps: Dict[str, Dict[str, float]] = {}
        self.running: List[str] = []
        self.cpu, self.wall = cpu_seconds(), time.monotonic()

    def charge(self) -> None:
        cpu, wall = cpu_seconds(), time.monotonic()
        if self.running:
            total = self.steps.setdefault(self.running[-1], {"cpu": 0, "wall": 0})
            total["cpu"] += cpu - self.cpu
            total["wall"] += wall - self.wall
        self.cpu, self.wall = cpu, wall

    @contextlib.contextmanager
    def timing(self, step: str) -> Iterator[None]:
        self.charge()
        self.running.append(step)
        try:
            yield
        finally:
            self.charge()
            self.running.pop()

    def hand_over(self, to: Launch) -> None:
        self.charge()
        steps = {step: {key: round(value, 3) for key, value in total.items()} for step, total in self.steps.items()}
        self.steps.clear()
        to.write_notes({"format": 1, "steps": steps})


clock = Clock()


def open_launch(host: Host, command: Any) -> Optional[Launch]:
    """In one mg5_aMC, each release of madwarp serves the directories that it attached."""
    manifest = launch.manifest_of(Path(command.me_dir))
    is_ours = bool(manifest) and manifest.get("build") == launch.manifest_of(Path(__file__).parents[3]).get("build")
    return Launch(host, command, manifest) if is_ours else None


@contextlib.contextmanager
def entering(host: Host, command: Any) -> Iterator[Optional[Launch]]:
    outer = launch.present()
    if outer and outer.command is command:
        yield outer
        return
    own = open_launch(host, command)
    launch.stack.append(own)
    try:
        yield own
    except Exception as error:
        # This gives run.sh its status.
        if own and own.is_gridpack:
            own.note(f"stopped: the run has failed with {type(error).__name__}, and has written no events")
        raise
    finally:
        launch.stack.pop()
        if own and (own.is_gridpack or set(clock.steps) - {"other", "source"}):
            clock.hand_over(own)
        if own:
            clock.steps.clear()


def as_step(host: Host, step: str) -> Callable[..., Any]:
    def run_step(stock: Any, command: Any, *args: Any, **kwargs: Any) -> Any:
        if threading.current_thread() is not threading.main_thread():
            return stock(command, *args, **kwargs)
        with entering(host, command) as present:
            if not present:
                return stock(command, *args, **kwargs)
            is_idle = step in CARDS and not (present.directory / "Cards" / CARDS[step]).exists()
            with clock.timing("other" if is_idle else step):
                return stock(command, *args, **kwargs)

    return run_step


def end_run(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    """Each run of a multi_run has a log of its own."""
    result = stock(*args, **kwargs)
    clock.hand_over(present)
    present.run_name = None
    return result


def start_run(present: Launch, stock: Any, command: Any, name: str, *args: Any, **kwargs: Any) -> Any:
    """Each point of a scan is a run, with a log of its own. Builds learn its name from the environment."""
    if command.run_name not in (None, name) and set(clock.steps) - {"other", "source"}:
        clock.hand_over(present)
    os.environ["MADWARP_RUN"] = present.run_name = name
    return stock(command, name, *args, **kwargs)


def build(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    steps = [step for step in ("build", "combine", "systematics", "reweight") if present.wants(step)]
    present.say(f"version {present.version} runs the jobs" + (f", and the steps {', '.join(steps)}" if steps else "")
                + ". `madwarp status` tells more.")
    if threading.current_thread() is not threading.main_thread():
        return stock(*args, **kwargs)
    with clock.timing("build"):
        return stock(*args, **kwargs)


def install(host: Host) -> None:
    for name in BUILDING:
        host.observe(name, build)
    host.observe("madevent_interface.MadEventCmd.set_run_name", start_run)
    host.observe("madevent_interface.MadEventCmd.do_generate_events", end_run)
    for owner, commands in (("MadEventCmd", COMMANDS), ("GridPackCmd", GRIDPACK_COMMANDS)):
        for name, step in commands.items():
            host.wrap(f"madevent_interface.{owner}.{name}", as_step(host, step))
