"""What reweighting needs from its caller, which is a launch or `madwarp reweight`."""
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

from ..launch import Declined

COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Stopped(Exception):
    """For input from which MadGraph's own step would make wrong weights, so that it is no fallback."""


@dataclass
class Tools:
    command: Path  # madwarp
    library: Path  # the run time, shared or static

    @staticmethod
    def of(home: Path, is_static: bool) -> "Tools":
        """An attached directory's own."""
        return Tools(home / "madwarp", home / ("libmadwarp.a" if is_static else "libmadwarp.so.0"))


@dataclass
class Site:
    directory: Path
    scratch: Path
    tools: Tools
    home: Optional[Path]  # lib/madwarp, if the directory keeps its module there
    madgraph: Optional[Path]  # the installation
    cores: int
    backend: str
    module: Callable[[str], Any]  # one of MadGraph's, by its own name
    run_events: Callable[[Sequence[str]], str]  # madwarp-events
    compute_widths: Callable[[str], None]  # those that are Auto, in the param_card at that path
    say: Callable[[str], None]
    warn: Callable[[str], None]


def output_of(command: Sequence[Any], folder: Path, purpose: str, product: str = ".") -> str:
    """`purpose` starts the message if the command fails, or leaves no `product` in the folder."""
    try:
        done = subprocess.run(list(map(str, command)), cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        raise Declined(f"{purpose}: {command[0]} does not start: {error.strerror}") from error
    if done.returncode != 0 or not (folder / product).exists():
        last_lines = " ".join(COLOUR.sub("", done.stderr).strip().splitlines()[-5:])
        raise Declined(f"{purpose}: {last_lines.replace('madwarp: ', '', 1)}")
    return done.stdout
