"""The header of the event file that is reweighted: how its events were generated, and the names of its weights."""
import gzip
import io
import os
import re
import zlib
from pathlib import Path
from typing import Any, Dict, List

from ..launch import Declined
from .site import Site, Stopped

GROUP = re.compile(r"""<weightgroup name=['"]mg_reweighting['"][^>]*>(.*?)</weightgroup>""", re.IGNORECASE | re.DOTALL)
WEIGHT = re.compile(r"""<weight id=['"]([^'"]+)['"][^>]*>(.*?)</weight>""", re.IGNORECASE | re.DOTALL)
# What `change output` writes.
OWN_GROUP = re.compile(r"""<weightgroup name=['"]main['"]""")
NUMBERED = re.compile(r"rwgt_(\d+)(_\w+)?$")
# The options of mg5_aMC that change a matrix element, with their defaults.
OPTIONS = {"complex_mass_scheme": "false", "gauge": "unitary", "zerowidth_tchannel": "true", "default_unset_couplings": "99"}


def commands_of(proc_card: str) -> List[str]:
    lines = (line.partition("#")[0] for line in proc_card.replace("\\\n", "").splitlines())
    return [" ".join(command.split()) for line in lines for command in line.split(";") if command.strip()]


def starting(commands: List[str], *starts: str) -> List[str]:
    """What follows those words in each command that has them."""
    return [command[len(start) + 1:] for command in commands for start in starts if command.startswith(f"{start} ")]


def physics_of(commands: List[str]) -> Dict[str, Any]:
    """All in a proc_card that decides the matrix elements. A model goes by its folder's name, wherever that is."""
    models = [os.path.basename(model.split()[0].rstrip("/")) for model in starting(commands, "import model", "add model")]
    options = {words[0]: words[1].lower() for words in map(str.split, starting(commands, "set")) if len(words) > 1}
    return {"model": models or ["sm"], "processes": starting(commands, "generate", "add process"),
            "multiparticles": sorted(starting(commands, "define")),
            **{key: options.get(key, default) for key, default in OPTIONS.items()}}


def header_of(path: Path) -> str:
    lines = []
    if path.exists() and not path.is_file():
        raise Declined(f"cannot read {path}: it is not a regular file")
    try:
        with open(path, "rb") as raw:
            is_compressed = raw.read(2) == b"\x1f\x8b"
        opener: Any = gzip.open if is_compressed else open
        with opener(path, "rt", encoding="utf-8", errors="surrogateescape") as file:
            for line in file:
                lines.append(line)
                if "</init>" in line or re.match(r"\s*<event\b", line):
                    return "".join(lines) + "\n"
    except (OSError, EOFError, zlib.error) as error:
        raise Declined(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    raise Declined(f"{path} is no event file, or is cut short in its header")


def cross_section_in(init: str) -> List[float]:
    """With its error. As in MadGraph, they are those of the last process."""
    rows = [line.split() for line in init.splitlines()]
    return [float(word) for word in ([["0", "0"]] + [row for row in rows if len(row) == 4])[-1][:2]]


def number_of(name: str) -> int:
    found = NUMBERED.match(name)
    return int(found.group(1)) if found else 0


class Sample:
    def __init__(self, site: Site, path: Path, keeps_weights: bool) -> None:
        self.banner = site.module("banner").Banner(header_of(path))
        for tag, title in (("slha", "param_card"), ("mg5proccard", "proc_card"), ("mgruncard", "run_card"), ("init", "<init>")):
            if tag not in self.banner:
                raise Declined(f"the header of {path} has no {title} of MadGraph's")
        if "madspin" in self.banner:
            raise Declined(f"{path} has been through MadSpin: reweight the events before it")
        if "initrwgt" in self.banner and OWN_GROUP.search(self.banner["initrwgt"]):
            raise Stopped(f"{path} comes from `change output`, and its header has the param_card of the first sample: "
                          "reweight that sample")
        self.commands = commands_of(self.banner["mg5proccard"])
        own = physics_of(commands_of((site.directory / "Cards/proc_card_mg5.dat").read_text("utf-8", "surrogateescape")))
        for key, value in physics_of(self.commands).items():
            if value != own[key]:
                raise Declined(f"{path} is not of this directory's process: it has the {key} {value}, and not {own[key]}")
        self.param_card: str = self.banner["slha"]
        try:
            self.own_card = site.module("check_param_card").ParamCard(self.param_card.splitlines())
            self.run_card = self.banner.charge_card("run_card")
            self.cross_section = cross_section_in(self.banner["init"])
        # MadGraph's parsers raise anything.
        except Exception as error:
            raise Declined(f"the header of {path} is damaged: {' '.join(str(error).split())}") from error

        text = self.banner["initrwgt"] if keeps_weights and "initrwgt" in self.banner else ""
        self.other_groups = GROUP.sub("", text)
        self.weights: Dict[str, str] = dict(WEIGHT.findall("".join(GROUP.findall(text))))
        self.last_number = max(map(number_of, self.weights), default=0)

    def setting(self, key: str, default: Any) -> Any:
        return self.run_card[key] if key in self.run_card else default

    def declare(self, name: str, description: str) -> str:
        """Returns the name, which is the next free rwgt_N if none is given."""
        name = name or f"rwgt_{self.last_number + 1}"
        if name in dict(WEIGHT.findall(self.other_groups)) or (name.isdigit() and declared_name(name) in self.weights):
            raise Stopped(f"the name `{name}` would be confused with another weight of the file: choose another")
        self.last_number = max(self.last_number, number_of(declared_name(name)))
        self.weights.pop(declared_name(name), None)
        self.weights[declared_name(name)] = description.replace("&", "&amp;").replace("<", "&lt;")
        return name

    def header(self, only: str = "") -> str:
        """With all weights that have been declared, or for a file whose events have `only` as their own."""
        names = [declared_name(only)] if only else self.weights
        attributes = "name='main'" if only else "name='mg_reweighting' weight_name_strategy='includeIdInWeightName'"
        lines = [self.other_groups, f"<weightgroup {attributes}>",
                 *(f"<weight id='{name}'>{self.weights[name]}</weight>" for name in names), "</weightgroup>\n"]
        self.banner["initrwgt"] = re.sub("\n+", "\n", "\n".join(lines))
        text = io.StringIO()
        self.banner.write(text, close_tag=False)
        return text.getvalue()


def declared_name(name: str) -> str:
    """MadGraph's header, but not its events, puts this before a name that is a number."""
    return f"rwgt_{name}" if name.isdigit() else name
