"""What `madwarp reweight` runs, once it has read its options. MadGraph's modules are the directory's own."""
import importlib
import logging
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, Optional, Sequence

from ..launch import Declined, call_events, manifest_of
from .run import Reweighting
from .site import Site, Stopped, Tools

BAD_INPUT_STATUS = 2
INTERRUPTED_STATUS = 130


def internal(name: str) -> Any:
    try:
        return importlib.import_module(f"internal.{name}")
    except ImportError as error:
        raise Declined(f"the directory's bin/internal does not load under {sys.executable}: {error}") from error


def configured(directory: Path, key: str) -> Optional[str]:
    path = directory / "Cards/me5_configuration.txt"
    values = re.findall(rf"^\s*{key}\s*=([^#\n]*)", path.read_text("utf-8", "surrogateescape") if path.exists() else "", re.MULTILINE)
    return values[-1].strip() if values and values[-1].strip() not in ("", "None") else None


def site_of(directory: Path, scratch: Path, tools: Tools, program: str, backend: str, cores: int) -> Site:
    def run_events(arguments: Sequence[str]) -> str:
        done = call_events(Path(program), arguments)
        if done.returncode != 0:
            raise Declined(done.stderr.strip() or f"madwarp-events ended with status {done.returncode}")
        return done.stdout

    def compute_widths(path: str) -> None:
        internal("madevent_interface").MadEventCmdShell(str(directory), force_run=True).check_param_card(path)

    said = set()

    def warn(text: str) -> None:
        if text not in said:
            said.add(text)
            print(f"madwarp: warning: {text}", file=sys.stderr)

    # A directory keeps a module only if it was attached by a release that reweights, and then builds it by itself.
    home, madgraph = directory / "lib/madwarp", configured(directory, "mg5_path")
    keeps_module = (home / "plugin/reweight").exists()
    return Site(directory=directory, scratch=scratch, home=home if keeps_module else None,
                tools=Tools.of(home, manifest_of(directory).get("static") == "true") if keeps_module else tools,
                madgraph=directory / madgraph if madgraph else None, cores=cores, backend=backend,
                module=internal, run_events=run_events,
                compute_widths=compute_widths, say=print, warn=warn)


def reweight(site: Site, events: Path, output: Path, card: Path) -> None:
    work = Reweighting(site, events, card)

    def file_for(name: str) -> Path:
        """With several points, out.lhe.gz becomes out_NAME.lhe.gz."""
        stem, dot, rest = output.name.partition(".lhe")
        return output.with_name(f"{stem}_{name}{dot}{rest}") if len(work.points) > 1 else output

    if work.rules.output == "default":
        work.add_weights(output)
    elif any(path.exists() and path.samefile(events) for path in (file_for(point.name) for point in work.points)):
        raise Declined(f"`change output` would replace the events of {events}: name another OUT")
    else:
        work.write_events(file_for if work.rules.output == "2.0" else lambda _: site.scratch / "weighted.lhe", file_for)
    print("\n".join(work.summary()))


def main(command: str, program: str, library: str, backend: str, cores: str, directory: str, events: str, output: str,
         card: str) -> int:
    sys.path.insert(0, os.path.join(directory, "bin"))
    # MadGraph's remarks on the cards of a finished run ask for nothing.
    logging.basicConfig(level=logging.ERROR)
    try:
        with tempfile.TemporaryDirectory(prefix="madwarp-") as scratch:
            site = site_of(Path(directory), Path(scratch), Tools(Path(command), Path(library)), program, backend, int(cores))
            reweight(site, Path(events), Path(output), Path(card))
    except (Declined, Stopped, OSError) as reason:
        print(f"madwarp: {reason}", file=sys.stderr)
        return BAD_INPUT_STATUS
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
