"""The directory and the module of each theory: the sample's own, and one that MadGraph writes for `change model` and
`change process`."""
import os
import shutil
import sys
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional

from ..launch import Declined
from .card import Theory
from .module import ARCHIVE, Module, module_of
from .sample import OPTIONS, starting
from .site import Site, output_of

# Every proc_card has these. MadGraph defines them by itself for each model that has their particles.
USUAL_MULTIPARTICLES = ("p = g u c d s u~ c~ d~ s~", "j = g u c d s u~ c~ d~ s~", "l+ = e+ mu+", "l- = e- mu-",
                        "vl = ve vm vt", "vl~ = ve~ vm~ vt~")
MOST_THREADS = 32


class Built(NamedTuple):
    number: int  # in the job
    directory: Path
    module: Module
    copies: List[Path]  # of the module, itself first


def located(model: str) -> str:
    """MadGraph runs in another folder. A restriction follows the model's path after a hyphen."""
    name, *options = model.split()
    is_here = any(os.path.isfile(os.path.join(path, "particles.py")) for path in (name, name.rpartition("-")[0] or name))
    return " ".join([os.path.abspath(name) if is_here else name, *options])


def script_for(theory: Theory, commands: List[str]) -> List[str]:
    """`commands` are the sample's."""
    options = [option for option in starting(commands, "set") if option.split()[0] in (*OPTIONS, "ignore_six_quark_processes")]
    model = theory.model or ["sm", *starting(commands, "import model")][-1]
    added = [] if theory.model else starting(commands, "add model")
    definitions = [text for text in starting(commands, "define") if text not in USUAL_MULTIPARTICLES]
    processes = theory.processes or starting(commands, "generate", "add process")
    return ["set automatic_html_opening False --no_save", *(f"set {option}" for option in options),
            f"import model {located(model)}", *(f"add model {located(other)}" for other in added),
            *(f"define {text}" for text in definitions), f"generate {processes[0]}",
            *(f"add process {process}" for process in processes[1:]), "output madevent process -nojpeg"]


class Theories:
    def __init__(self, site: Site, commands: List[str]) -> None:
        self.site, self.commands = site, commands
        self.built: Dict[Theory, Built] = {}
        self.add(Theory(), site.directory, site.home)

    def add(self, theory: Theory, directory: Path, home: Optional[Path]) -> None:
        """Each thread needs COMMON blocks of its own, and so a copy of the module. One thread keeps a GPU busy."""
        site, number = self.site, len(self.built)
        module = module_of(directory, site.tools, site.backend, home, site.scratch)
        threads = 1 if site.backend in ("cuda", "hip") else min(site.cores, MOST_THREADS)
        copies = [shutil.copyfile(module.path, site.scratch / f"module{number}_{thread}.so") for thread in range(1, threads)]
        self.built[theory] = Built(number, directory, module, [module.path, *copies])

    def generate(self, theory: Theory) -> Path:
        site = self.site
        if not site.madgraph or not (site.madgraph / "bin/mg5_aMC").exists():
            raise Declined("another model or process needs MadGraph: set mg5_path in Cards/me5_configuration.txt")
        site.say("MadGraph writes a directory for the other model or process")
        folder = site.scratch / f"theory{len(self.built)}"
        folder.mkdir()
        (folder / "commands").write_text("\n".join(script_for(theory, self.commands)) + "\n", "utf-8", "surrogateescape")
        output_of([sys.executable, site.madgraph / "bin/mg5_aMC", "commands"], folder,
                  "MadGraph does not generate the other model or process", f"process/{ARCHIVE}")
        return folder / "process"

    def __getitem__(self, theory: Theory) -> Built:
        if theory not in self.built:
            self.add(theory, self.generate(theory), None)
        return self.built[theory]
