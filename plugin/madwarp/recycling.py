"""Keeps what MadGraph's helicity recycler writes in the user's cache, and gives it tables for what it would search."""
import functools
import hashlib
import inspect
import subprocess
import types
from pathlib import Path
from typing import Any, Dict, List, Optional, Sequence, Set

from .host import Host, replaced
from .launch import Declined, Launch

# With its two files, these decide what a recycler writes.
SETTINGS = ("good_elements", "bad_amps", "bad_amps_perhel", "hel_filt", "amp_splt", "amp_filt", "gauge")


class Wavefunctions:
    """In the place of the recycler's DAG. A wavefunction's old name is its place in the original W."""

    def __init__(self) -> None:
        self.external_wavs: List[Any] = []
        self.internal_wavs: List[Any] = []
        self.living: Dict[str, List[Any]] = {}
        self.legs: Dict[Any, Set[Any]] = {}
        self.states: Any = None
        self.states_with: Dict[Any, int] = {}

    def store_wav(self, wavefunction: Any, legs: Sequence[Any] = ()) -> None:
        is_external = wavefunction.nature == "external"
        (self.external_wavs if is_external else self.internal_wavs).append(wavefunction)
        self.legs[wavefunction] = {wavefunction} if is_external else set(legs)
        self.living.setdefault(wavefunction.old_name, []).append(wavefunction)

    def dependencies(self, old_name: str) -> List[Any]:
        return list(self.living.get(old_name, ()))

    def kill_old(self, old_name: str) -> None:
        if old_name in self.living:
            self.living[old_name] = []

    def old_names(self) -> Set[str]:
        return set(self.living)

    def share_state(self, legs: Set[Any], states: List[List[Any]]) -> bool:
        """A state is a list of external wavefunctions, and has one bit in the mask of each."""
        if states is not self.states:
            self.states, self.states_with = states, {}
            for place, state in enumerate(states):
                for leg in state:
                    self.states_with[leg] = self.states_with.get(leg, 0) | 1 << place
        shared = -1
        for leg in legs:
            shared &= self.states_with.get(leg, 0)
        return bool(legs and shared)


def write_with_tables(module: Any, stock: Any, recycler: Any) -> None:
    """The same bytes. Most of the recycler's time would go to walking lists, once for each amplitude and helicity."""
    vanishing = set(recycler.bad_amps_perhel)
    rows: Dict[Any, int] = {}

    def is_needed(kind: Any, inputs: Sequence[Any], graph: Wavefunctions, diagram: Optional[int] = None, *_: Any) -> bool:
        legs = kind.ext_deps = set().union(*(graph.legs[wavefunction] for wavefunction in inputs))
        if not graph.share_state(legs, module.External.good_wav_combs):
            return False
        if not diagram or not vanishing:
            return True
        helicities = tuple(leg.hel for leg in sorted(legs, key=lambda leg: int(leg.mg)))
        if helicities not in rows:
            rows[helicities] = recycler.all_hel.index(helicities) + 1
        return (rows[helicities], diagram) not in vanishing

    split = functools.lru_cache(maxsize=16)(module.get_arguments)
    objects, searching = module.MathsObject, vars(module.MathsObject)["good_helicity"]
    recycler.dag, objects.good_helicity = Wavefunctions(), classmethod(is_needed)
    try:
        with replaced(vars(module), get_arguments=lambda line: list(split(line))):
            stock(recycler)
    finally:
        objects.good_helicity = searching


def running_code(code: Any) -> Any:
    """Of a function, of a class or of a module, apart from where it stands. Its file may have changed since it was
    imported."""
    if isinstance(code, types.CodeType):
        return code.co_code, code.co_names, [running_code(constant) for constant in code.co_consts]
    if isinstance(code, types.FunctionType):
        return running_code(inspect.unwrap(code).__code__)
    if isinstance(code, (classmethod, staticmethod)):
        return running_code(code.__func__)
    if isinstance(code, (type, types.ModuleType)):
        kinds = (types.FunctionType, classmethod, staticmethod, *([] if isinstance(code, type) else [type]))
        return [(name, running_code(member)) for name, member in sorted(vars(code).items()) if isinstance(member, kinds)]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code


def recycle(present: Launch, stock: Any, recycler: Any) -> None:
    """From 3.5 one count of wavefunctions lasts from each file to the next: an entry's first line has it."""
    if not recycler.good_elements:
        stock(recycler)
        return
    module = present.host.module("hel_recycle")
    externals = module.External
    ingredients = [present.host.line_for("hel_recycle", present.directory), running_code(module),
                   running_code(type(recycler)), getattr(externals, "max_wav_num", 0),
                   *(getattr(recycler, name, None) for name in SETTINGS)]
    names = [hashlib.sha256(repr(ingredients).encode()).hexdigest(), recycler.input_file, recycler.template_file]

    def ask_cache(action: str, given: bytes = b"") -> bytes:
        done = subprocess.run([str(present.home / "madwarp"), "recycled", action, *names], input=given, check=False,
                              capture_output=True)
        return done.stdout if done.returncode == 0 else b""

    try:
        count, _, text = ask_cache("take").partition(b"\n")
    except OSError as error:
        raise Declined(f"lib/madwarp/madwarp does not start here: {error.strerror}") from error
    output = Path(recycler.output_file)
    if text:
        output.write_bytes(text)
        externals.max_wav_num = int(count)
        present.note("step build: recycled code is taken from the cache")
    else:
        write_with_tables(module, stock, recycler)
        ask_cache("put", b"%d\n" % getattr(externals, "max_wav_num", 0) + output.read_bytes())


def install(host: Host) -> None:
    host.replace("build", "hel_recycle.HelicityRecycler.generate_output_file", recycle, relies_on=["hel_recycle"])
