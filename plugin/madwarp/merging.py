"""Merges the runs of multi_run. MadGraph's merge.pl still checks them and makes the header, from their headers alone."""
import glob
import gzip
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, List

from .host import Host, replaced
from .launch import Declined, Launch

SCRIPT = "bin/internal/merge.pl"
PLAIN_PATH = r"[\w/.+,:=@%-]+"


def header_in(path: Path) -> bytes:
    lines = []
    try:
        with gzip.open(path) as file:
            for line in file:
                lines.append(line)
                if b"</init>" in line:
                    return b"".join(lines)
    except (OSError, EOFError) as error:
        raise Declined(f"cannot read {path}: {error}") from error
    raise Declined(f"{path} has no <init> block")


def merge(present: Launch, runs: List[Path], target: Path, banner: Path) -> None:
    present.host.require_known([SCRIPT], present.directory)
    with tempfile.TemporaryDirectory() as folder:
        headers = [Path(folder, f"{number}.lhe") for number in range(len(runs))]
        for header, run in zip(headers, runs):
            header.write_bytes(header_in(run))
        merged = Path(folder, "merged.lhe.gz")
        done = subprocess.run([present.directory / SCRIPT, *headers, merged, banner], capture_output=True, check=False)
        weight = re.search(rb"Unit weight = (\S+)", done.stdout)
        if done.returncode != 0 or not weight:
            raise Declined("it refuses the headers of the runs")
        # Perl prints numbers with 15 digits.
        arguments = ["merge", str(present.cores), str(target), f"{abs(float(weight[1])):.15g}", *map(str, runs)]
        count = present.run(arguments, header_in(merged).decode("utf-8", "surrogateescape"))
    present.say(f"merged {int(count)} events of {len(runs)} runs into {target}")


def multi_run(present: Launch, stock: Any, command: Any, *args: Any, **kwargs: Any) -> Any:
    """MadGraph starts the script through the shell, in the middle of a long command."""
    system, script = os.system, os.path.join(command.me_dir, SCRIPT)

    def system_or_merge(line: str) -> int:
        if not (line.startswith(f"{script} ") and present.wants("combine")):
            return system(line)
        try:
            if not re.fullmatch(rf"{PLAIN_PATH} (?:{PLAIN_PATH}\*)+{PLAIN_PATH} {PLAIN_PATH} {PLAIN_PATH}", line):
                raise Declined("its arguments need a shell")
            _, runs, target, banner = line.split()
            merge(present, [Path(run) for run in sorted(glob.glob(runs))], Path(target), Path(banner))
        except Declined as reason:
            present.warn(f"step combine: MadGraph's own merge.pl runs: {reason}")
            return system(line)
        present.note("step combine: merge.pl by madwarp")
        return 0

    with replaced(vars(os), system=system_or_merge):
        return stock(command, *args, **kwargs)


def install(host: Host) -> None:
    host.relied_on.append(SCRIPT)
    host.observe("madevent_interface.MadEventCmd.do_multi_run", multi_run)
