"""One command of MadGraph's at work in an attached directory: its settings, its log, and the program that it calls."""
import configparser
import contextlib
import json
import logging
import os
import subprocess
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Sequence

DECLINED_STATUS = 3
MISSING_LIBRARY_STATUS = 127
STANDARD_ERROR = 2
SUMMARY_MARK = "madwarp-summary: "

logger = logging.getLogger("madevent.stdout")


class Declined(Exception):
    """Nothing has been changed, and MadGraph's own step is to run. The text says why."""


def manifest_of(top: Path) -> Dict[str, str]:
    """Empty if the directory is not attached."""
    parser = configparser.ConfigParser(interpolation=None)
    if (top / "lib/madwarp/madwarp.mk").exists():
        parser.read(top / "lib/madwarp/attachment.ini", encoding="utf-8")
    return dict(parser["attach"]) if parser.has_section("attach") else {}


def call_events(program: Path, arguments: Sequence[str], given: str = "") -> "subprocess.CompletedProcess[str]":
    """Takes what madwarp-events prints, but lends it the console for its progress."""
    with open(os.dup(STANDARD_ERROR), "wb") as console:
        return subprocess.run([str(program), *arguments], input=given, capture_output=True, encoding="utf-8",
                              errors="surrogateescape", check=False, pass_fds=[console.fileno()],
                              env={**os.environ, "MADWARP_CONSOLE": str(console.fileno())})


class Launch:
    def __init__(self, host: Any, command: Any, manifest: Dict[str, str]) -> None:
        self.host = host
        self.command = command
        self.directory = Path(command.me_dir).resolve()
        self.home = self.directory / "lib/madwarp"
        self.version = manifest["version"]
        # While MadGraph works on the run that it has named. MadSpin gives the command another name.
        self.run_name: Optional[str] = None
        self.notes: List[str] = []
        self.said: List[str] = []

    @property
    def is_gridpack(self) -> bool:
        return isinstance(self.command, self.host.interface.GridPackCmd)

    @property
    def cores(self) -> int:
        """More than one in MadGraph's multicore mode, and in a gridpack that is run with -p."""
        if self.is_gridpack:
            return max(int(getattr(self.command, "nprocs", 1)), 1)
        options = self.command.options
        return max(int(options["nb_core"] or os.cpu_count() or 1), 1) if int(options["run_mode"]) == 2 else 1

    def setting(self, key: str, default: str) -> str:
        """As it was written. Every build checks the spelling."""
        card = getattr(self.command, "run_card", None) or {}
        text = os.environ.get(key.upper()) or (str(card[key]) if key in card else default)
        return text.strip().strip("'\"").lower()

    def wants(self, step: str) -> bool:
        """A list such as `all,-combine` is read from left to right. One that starts with a minus starts from all."""
        words = [word.strip() for word in self.setting("madwarp_standins", "all").split(",")]
        deciding = [word for word in words if word in ("all", "none", step, f"-{step}")]
        return deciding[-1] in ("all", step) if deciding else words[0].startswith("-")

    @property
    def log(self) -> Optional[Path]:
        """A gridpack's run.sh names it."""
        if "MADWARP_RECORD" in os.environ:
            return Path(os.environ["MADWARP_RECORD"])
        run: Optional[str] = self.run_name or getattr(self.command, "run_name", None)
        return self.directory / "Events" / run / "madwarp.log" if run else None

    def summaries(self) -> Iterator[Dict[str, Any]]:
        """What the run's builds and jobs have reported so far."""
        text = self.log.read_text("utf-8", "replace") if self.log and self.log.exists() else ""
        for line in text.splitlines():
            if line.startswith(SUMMARY_MARK):
                with contextlib.suppress(ValueError):
                    yield json.loads(line[len(SUMMARY_MARK):])

    def note(self, text: str) -> None:
        """For the run's log, once."""
        if text not in self.notes:
            self.notes.append(text)

    def say(self, text: str, level: int = logging.INFO) -> None:
        """For the console, once."""
        if text not in self.said:
            self.said.append(text)
            logger.log(level, "madwarp: %s", text)

    def warn(self, text: str) -> None:
        self.note(text)
        self.say(text)

    def write_notes(self, summary: Dict[str, Any]) -> None:
        """Failing to write the log is no reason to stop a launch."""
        lines = ["launch", *(f"madwarp: {text}" for text in self.notes), SUMMARY_MARK + json.dumps(summary), ""]
        self.notes.clear()
        with contextlib.suppress(OSError), open(self.log or os.devnull, "a", encoding="utf-8") as log:
            log.write("\n".join(lines))

    def stop(self, text: str) -> Exception:
        """The error to raise. The scripts then exit with status 1, as after a job that was stopped."""
        self.note(f"stopped: {text}")
        with contextlib.suppress(OSError):
            (self.directory / "error").write_text(f"madwarp: {text}\n", encoding="utf-8")
        error: Exception = self.command.InvalidCmd(f"madwarp: {text}")
        return error

    def run(self, arguments: Sequence[str], given: str = "") -> str:
        """Runs madwarp-events with `given` as its input, and returns its output."""
        try:
            done = call_events(self.home / "madwarp-events", arguments, given)
        except OSError as error:
            raise Declined(f"lib/madwarp/madwarp-events does not start here: {error.strerror}") from error
        if done.returncode in (DECLINED_STATUS, MISSING_LIBRARY_STATUS):
            raise Declined(done.stderr.strip())
        if done.returncode != 0:
            raise self.stop(done.stderr.strip() or f"madwarp-events ended with status {done.returncode}")
        return done.stdout


# A launch may start another, as for an automatic width. None stands for one that is not ours.
stack: List[Optional[Launch]] = []


def present() -> Optional[Launch]:
    return stack[-1] if stack else None
