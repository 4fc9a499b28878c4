"""The step `reweight`. MadGraph still asks for the card and finds the run."""
import logging
import tempfile
from pathlib import Path
from typing import Any, Optional

from ..host import Host
from ..launch import Declined, Launch, logger, manifest_of
from .module import module_of
from .run import Reweighting
from .site import Site, Stopped, Tools

CARD = "Cards/reweight_card.dat"
# In the installation, where there is one.
STOCK_STEP = "madgraph/interface/reweight_interface.py"
EVENT_METHODS = ("parse", "parse_reweight", "__str__", "get_momenta", "get_all_momenta", "get_helicity", "change_ext_mass",
                 "mass_shuffle")


def installation_of(present: Launch) -> Optional[Path]:
    interface = present.host.interface
    if not interface.MADEVENT:
        return Path(interface.__file__).resolve().parents[2]
    named = present.command.options.get("mg5_path")
    return Path(named).resolve() if named else None


def tools_of(present: Launch) -> Tools:
    return Tools.of(present.home, manifest_of(present.directory).get("static") == "true")


def warn(present: Launch, text: str) -> None:
    present.note(f"step reweight: {text}")
    present.say(text, logging.WARNING)


def site_of(present: Launch, scratch: Path) -> Site:
    return Site(directory=present.directory, scratch=scratch, tools=tools_of(present), home=present.home,
                madgraph=installation_of(present), cores=present.cores, backend=present.setting("madwarp_backend", "auto"),
                module=present.host.module,
                run_events=present.run, compute_widths=present.command.check_param_card, say=present.say,
                warn=lambda text: warn(present, text))


def reweight_run(present: Launch, command: Any, line: str) -> None:
    installation = installation_of(present)
    if installation and (installation / STOCK_STEP).exists():
        present.host.require_known([STOCK_STEP], installation)
    arguments = command.split_arg(line)
    command.check_decay_events(arguments)
    events = Path(arguments[0]).absolute()
    command.update_status("Running Reweighting", level="madspin")
    with tempfile.TemporaryDirectory(prefix="madwarp-") as scratch:
        work = Reweighting(site_of(present, Path(scratch)), events, present.directory / CARD)
        if work.rules.output == "default":
            work.add_weights(events)
        else:
            work.write_events(lambda name: events.with_name(f"rwgt_events_{name}.lhe.gz"), lambda _: events.with_name("events.lhe"))
    for row in work.summary():
        logger.info("%s", row)
    # MadGraph then compresses the run's file, if it is not.
    command.to_store.append("event")


def do_reweight(present: Launch, _: Any, command: Any, line: str) -> None:
    try:
        reweight_run(present, command, line)
    except Stopped as reason:
        raise present.stop(str(reason)) from reason
    except Declined:
        card = getattr(command, "run_card", None) or {}
        if "me_frame" in card and set(card["me_frame"]) != {1, 2}:
            warn(present, "MadGraph's own step ignores me_frame, so its weights by helicity, and all those of a polarised "
                          "process, will be wrong")
        raise


def is_ours(present: Launch, command: Any, line: str) -> bool:
    """Every launch calls the step, which does nothing without its card. The switch may name another plugin."""
    switch = getattr(command, "switch", {}).get("reweight", "ON")
    return (present.directory / CARD).exists() and "--plugin=" not in line and switch in ("ON", "OFF", "Not Avail.")


def ask_first(present: Launch, stock: Any, command: Any, line: str) -> Any:
    """So the question is asked once, whichever step runs."""
    if present.wants("reweight") and "-from_cards" not in line:
        command.keep_cards(["reweight_card.dat"], ignore=["*"])
        command.ask_edit_cards(["reweight_card.dat"], "fixed", plot=False)
        line += " -from_cards"
    return stock(command, line)


def offer_switch(present: Launch, stock: Any, question: Any, *args: Any, **kwargs: Any) -> None:
    """MadGraph offers it only with f2py."""
    stock(question, *args, **kwargs)
    if present.wants("reweight"):
        question.available_module.add("reweight")


def pack_module(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    """The card may come later, when there is no compiler."""
    if present.wants("reweight"):
        try:
            with tempfile.TemporaryDirectory(prefix="madwarp-") as scratch:
                module_of(present.directory, tools_of(present), "auto", present.home, Path(scratch))
        except Declined as reason:
            present.warn(f"step reweight: the gridpack can reweight only with MadGraph's own step: {reason}")
    return stock(*args, **kwargs)


def install(host: Host) -> None:
    target = "common_run_interface.CommonRunCmd.do_reweight"
    host.replace("reweight", target, do_reweight, [f"lhe_parser.Event.{name}" for name in EVENT_METHODS], when=is_ours)
    host.observe(target, ask_first)
    host.observe("madevent_interface.AskRun.check_available_module", offer_switch)
    host.observe("madevent_interface.MadEventCmd.do_create_gridpack", pack_module)
