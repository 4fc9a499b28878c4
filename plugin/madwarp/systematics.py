"""Systematics in C. MadGraph's do_systematics still finds the run, makes its checks and fetches the PDF sets. It is
made to take its path for one core, which ends in a single call, and madwarp-events answers that on all cores."""
import sys
from typing import Any, Callable, List, TextIO

from .host import Host, replaced
from .launch import Launch

EVENT_METHODS = ("parse", "assign_scale_line", "parse_reweight", "parse_lo_weight", "get_et_scale", "get_ht_scale",
                 "get_sqrts_scale", "__str__")
RELIES_ON = ("systematics", "banner.Banner.write", "banner.RunCard.get_pdf_id", "lhe_parser.Particle.parse",
             "lhe_parser.Particle.__str__", *(f"lhe_parser.Event.{name}" for name in EVENT_METHODS))


def do_systematics(present: Launch, stock: Any, command: Any, line: str) -> Any:
    options = [f"--nb_core={present.cores}", f"--lhapdf_config={command.options['lhapdf']}"]
    calls: List[List[str]] = []

    def call_systematics(arguments: List[str], log: Callable[[str], None], result: TextIO) -> None:
        calls.append(arguments)
        to_file = [] if result is sys.stdout else [f"--result={result.name}"]
        log(present.run(["systematics", *arguments, *options, *to_file]))

    # LHAPDF's Python module is not needed, so whether it loads is not asked.
    with replaced(vars(present.host.module("misc")), import_python_lhapdf=lambda config: True), \
            replaced(vars(present.host.module("systematics")), call_systematics=call_systematics), \
            replaced(command.options, run_mode=0, nb_core=1):
        outcome = stock(command, line)
    if not calls:
        present.note("step systematics: skipped by MadGraph's own checks, and no weight was added")
    return outcome


def install(host: Host) -> None:
    host.replace("systematics", "common_run_interface.CommonRunCmd.do_systematics", do_systematics, RELIES_ON)
