"""Reads a reweight_card: its `change` lines, and for each `launch` the lines that edit the param_card."""
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Callable, List, NamedTuple, Optional, Tuple

from ..launch import Declined

# In the order of events/reweight/job.h.
IDENTICAL_RULES = ("average", "max", "crash", "first")
SUMMED, OWN_UNTIL_AMBIGUOUS, OWN_UNLESS_AMBIGUOUS = range(3)

# These choose among the ways of NLO, or say where and on how many cores MadGraph's own step works.
WITHOUT_EFFECT = ("mode", "soft_threshold", "multicore", "rwgt_dir")
# The examples in MadGraph's own card end a `set` with the second kind.
COMMENT = re.compile(r"#.*|(?<=[\d\]])\s+!(?!=)[^'\"]*$")
LAUNCH_OPTION = re.compile("--rwgt_(name|info)=")
TRUE, FALSE = ("true", ".true.", "t", "1", "on", "yes"), ("false", ".false.", "f", "0", "off", "no", "none")


class Theory(NamedTuple):
    """What differs from the sample's model and processes."""
    model: str = ""
    processes: Tuple[str, ...] = ()


class Rules(NamedTuple):
    """They hold for the whole card."""
    output: str = "default"
    identical: str = "average"
    keeps_order: bool = False
    uses_process: bool = False


@dataclass
class Request:
    """One `launch`, which is one point or a scan."""
    theory: Theory = Theory()
    helicities: int = OWN_UNTIL_AMBIGUOUS
    allows_missing: bool = False
    name: str = ""
    info: str = ""
    edits: List[Tuple[int, str]] = field(default_factory=list)  # each line's number, and a `set` or a path


def logical(text: str) -> bool:
    if text.lower() not in TRUE + FALSE:
        raise Declined(f"`{text}` is neither True nor False")
    return text.lower() in TRUE


def one_of(text: str, choices: Tuple[str, ...]) -> str:
    if text.lower() not in choices:
        raise Declined(f"`{text}` is none of {', '.join(choices)}")
    return text.lower()


class Card:
    def __init__(self, path: Path, split: Callable[[str], List[str]], warn: Callable[[str], None]) -> None:
        """`split` is MadGraph's, which keeps what is in quotes together."""
        self.split, self.warn = split, warn
        self.rules = Rules()
        self.requests: List[Request] = []
        self.next = Request()
        self.editing: Optional[Request] = None
        try:
            lines = path.read_text("utf-8-sig", "surrogateescape").splitlines()
        except OSError as error:
            raise Declined(f"cannot read {path}: {error.strerror}") from error
        for number, line in enumerate(lines, 1):
            try:
                self.read(number, COMMENT.sub("", line).strip())
            except Declined as reason:
                raise Declined(f"{path}, line {number}: {reason}") from reason
        if not self.requests:
            raise Declined(f"{path} has no `launch`")

    def read(self, number: int, line: str) -> None:
        if not line:
            return
        command, *rest = line.split()
        command = command.lower()
        path = os.path.expanduser(os.path.expandvars(line))
        if command == "set" or os.path.isfile(path):
            # A card may leave out the `launch` before them.
            (self.editing or self.launch([])).edits.append((number, " ".join(["set", *rest]) if command == "set" else path))
        elif ";" in line or line.endswith("\\"):
            raise Declined("madwarp takes one whole command on each line")
        elif command in ("done", "0"):
            self.editing = None
        elif command == "launch":
            self.launch(self.split(re.sub(r"\s*=\s*", "=", os.path.expandvars(line)))[1:])
        elif command == "change" and len(rest) >= 2:
            self.editing = None
            self.change(rest[0].lower(), self.split(os.path.expandvars(line))[2:])
        else:
            raise Declined(f"`{line}` is no file, and no command that madwarp takes")

    def launch(self, words: List[str]) -> Request:
        options = dict(re.sub("['\"]", "", word[2:]).split("=", 1) for word in words if LAUNCH_OPTION.match(word))
        others = " ".join(word for word in words if not LAUNCH_OPTION.match(word))
        if "--keep_card" in words:
            raise Declined("madwarp does not take `launch --keep_card`")
        if others:
            self.warn(f"`{others}` is ignored: `launch` takes --rwgt_name=NAME and --rwgt_info=\"TEXT\"")
        name = options.get("rwgt_name", "")
        if re.search(r"[<>&/\x00-\x1f]", name) or name != name.strip():
            raise Declined(f"the name `{name}` cannot stand in an event file: leave out any of < > & /")
        # As in MadGraph, a description holds until the next one.
        self.next.info = options.get("rwgt_info") or self.next.info
        self.editing = replace(self.next, name=name, edits=[])
        self.requests.append(self.editing)
        if self.next.helicities != SUMMED:
            self.next.helicities = OWN_UNLESS_AMBIGUOUS
        return self.editing

    def change(self, key: str, words: List[str]) -> None:
        rules, theory = self.rules, self.next.theory
        if key == "model":
            self.next.theory = theory._replace(model=" ".join(words))
        elif key == "process" and "[" not in "".join(words):
            earlier = theory.processes if words[-1] == "--add" else ()
            self.next.theory = theory._replace(processes=(*earlier, " ".join(word for word in words if word != "--add")))
        elif key == "helicity":
            self.next.helicities = OWN_UNTIL_AMBIGUOUS if logical(words[0]) else SUMMED
        elif key == "allow_missing_finalstate":
            self.next.allows_missing = logical(words[0])
        elif key == "output":
            rules = rules._replace(output=one_of(words[0], ("default", "2.0", "unweight")))
        elif key == "identical_particle_in_prod_and_decay":
            rules = rules._replace(identical=one_of(words[0], IDENTICAL_RULES[:3]))
        elif key == "keep_ordering":
            rules = rules._replace(keeps_order=logical(words[0]))
        elif key == "use_eventid":
            rules = rules._replace(uses_process=logical(words[0]))
        elif key == "rwgt_dir" and Path(words[0], "rw_me/rwgt.pkl").exists():
            raise Declined(f"{words[0]} holds matrix elements that MadGraph has stored, which need not be the directory's")
        elif key not in WITHOUT_EFFECT and not (key == "systematics" and words[0].lower() in ("none", "off")):
            raise Declined(f"madwarp does not take `change {key} {' '.join(words)}`")
        if self.requests and rules != self.rules:
            raise Declined(f"madwarp takes `change {key}` only before the first `launch`")
        self.rules = rules
