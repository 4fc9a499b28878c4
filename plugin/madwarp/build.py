"""Compiles the P directories side by side, and tells their links where the jobs will run."""
import contextlib
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .host import Host
from .launch import Launch


def compile_ahead(present: Launch, target: str) -> None:
    """Makes only objects, for which no P directory writes outside itself. MadGraph's own make follows, links, and
    reports any error."""
    top = present.directory / "SubProcesses"
    groups = (top / "subproc.mg").read_text().split()
    at_once = min(present.cores, len(groups))
    if at_once < 2:
        return

    def make(group: str) -> None:
        with contextlib.suppress(OSError):
            subprocess.run(["make", f"-j{present.cores // at_once}", target], cwd=top / group, check=False,
                           stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    # A last round that would leave cores idle is better spent by MadGraph, which gives one directory all of them.
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(make, groups[:len(groups) - len(groups) % at_once]))
    present.note(f"step build: {at_once} P directories are compiled side by side")


def find_helicities(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    compile_ahead(present, "madwarp_helicity_objects")
    return stock(*args, **kwargs)


def start_survey(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
    compile_ahead(present, "madwarp_objects")
    return stock(*args, **kwargs)


def say_where_jobs_run(_: Launch, stock: Any, command: Any, *args: Any, **kwargs: Any) -> Any:
    """Jobs that stay on this machine need kernels for its processor alone. The link cannot tell that by itself."""
    os.environ["MADWARP_NODES"] = "cluster" if int(command.cluster_mode) == 1 else "here"
    try:
        return stock(command, *args, **kwargs)
    finally:
        os.environ.pop("MADWARP_NODES", None)


def install(host: Host) -> None:
    host.observe("madevent_interface.MadEventCmd.compile", say_where_jobs_run)
    host.replace("build", "gen_ximprove.gensym.get_helicity", find_helicities)
    host.replace("build", "gen_ximprove.gensym.launch", start_survey)
