"""Compiles the P directories side by side, and keeps what MadGraph's helicity recycler writes in the user's cache."""
import contextlib
import hashlib
import inspect
import os
import re
import subprocess
import tempfile
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Optional

from .host import Host
from .launch import Launch

SEAL_LENGTH = 64

# With its two files, these decide what a recycler writes.
RECYCLER_SETTINGS = ("good_elements", "bad_amps", "bad_amps_perhel", "hel_filt", "amp_splt", "amp_filt", "gauge")

# Each output of a process declares the widths in another order, which changes nothing.
WIDTHS = re.compile(rb"^( {6}(?:DOUBLE PRECISION|SAVE) FK_)\w+ *\n(?:\1\w+ *\n)+(?=\n* {6}[A-Z])",
                    re.MULTILINE | re.IGNORECASE)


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


def entry_path(key: str) -> Path:
    """The cache and its format are those of cli/cache/store.h."""
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "madwarp", "recycled", key)


def seal_of(key: str, contents: bytes) -> bytes:
    return hashlib.sha256(key.encode() + contents).hexdigest().encode()


def take(key: str) -> Optional[bytes]:
    try:
        entry = entry_path(key).read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(entry_path(key))
    contents = entry[:-SEAL_LENGTH]
    return contents if entry[-SEAL_LENGTH:] == seal_of(key, contents) else None


def put(key: str, contents: bytes) -> None:
    """A cache that cannot be written only costs time."""
    path = entry_path(key)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(prefix=f"{key}.", dir=path.parent, delete=False) as draft:
            draft.write(contents + seal_of(key, contents))
        os.replace(draft.name, path)


def with_widths_sorted(path: str) -> bytes:
    return WIDTHS.sub(lambda run: b"".join(sorted(run.group().splitlines(keepends=True))), Path(path).read_bytes())


def running_code(code: Any) -> Any:
    """Of a function, of a class or of a module, apart from where it stands. Its file may have changed since it was
    imported, and another plugin may have patched it."""
    if isinstance(code, types.CodeType):
        return code.co_code, code.co_names, [running_code(constant) for constant in code.co_consts]
    if isinstance(code, types.FunctionType):
        return running_code(inspect.unwrap(code).__code__)
    if isinstance(code, (classmethod, staticmethod)):
        return running_code(code.__func__)
    if isinstance(code, (type, types.ModuleType)):
        kinds = (types.FunctionType, classmethod, staticmethod, *([] if isinstance(code, type) else [type]))
        return [(name, running_code(member)) for name, member in vars(code).items() if isinstance(member, kinds)]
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
                   *(getattr(recycler, name, None) for name in RECYCLER_SETTINGS),
                   with_widths_sorted(recycler.input_file), with_widths_sorted(recycler.template_file)]
    key = hashlib.sha256(repr(ingredients).encode()).hexdigest()
    output, entry = Path(recycler.output_file), take(key)
    if entry is None:
        stock(recycler)
        put(key, b"%d\n" % getattr(externals, "max_wav_num", 0) + output.read_bytes())
        return
    count, _, text = entry.partition(b"\n")
    output.write_bytes(text)
    externals.max_wav_num = int(count)
    present.note("step build: recycled code is taken from the cache")


def install(host: Host) -> None:
    host.replace("build", "gen_ximprove.gensym.get_helicity", find_helicities)
    host.replace("build", "gen_ximprove.gensym.launch", start_survey)
    host.replace("build", "hel_recycle.HelicityRecycler.generate_output_file", recycle, relies_on=["hel_recycle"])
