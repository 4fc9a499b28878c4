"""Builds a directory's module: the shared object with its kernels and its model's Fortran that madwarp-events opens.
An attached directory keeps it in lib/madwarp/reweight, and so a gridpack needs no compiler."""
import contextlib
import hashlib
import json
import os
import re
import shlex
import tarfile
import tempfile
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional, Tuple

from ..launch import Declined
from .site import Tools, output_of
from .widths import write_copy

# What MadGraph's own step would write anew, and so take without its edits.
MATRIX_SOURCES = ("SubProcesses/P*/matrix*.f", "SubProcesses/P*/template_matrix*.f", "Source/DHELAS/*.f",
                  "Source/MODEL/couplings*.f", "Source/MODEL/model_functions.f", "Source/MODEL/intparam_definition.inc")
OTHER_SOURCES = ("SubProcesses/P*/leshouche.inc", "SubProcesses/P*/mirrorprocs.inc", "Source/MODEL/coupl.inc",
                 "Source/MODEL/input.inc", "Source/vector.inc", "Cards/ident_card.dat", "lib/madwarp/attachment.ini")
ARCHIVE = "madevent.tar.gz"
ANY_PROCESSOR = "any"


class Module(NamedTuple):
    path: Path
    parameters: List[Tuple[str, List[int]]]  # the block and the indices of each, in the order that it takes them
    subprocesses: List[str]  # lines for events/reweight/job.h


def files_of(directory: Path, patterns: Tuple[str, ...]) -> List[Path]:
    """Each launch writes the recycled code again."""
    return sorted(path for pattern in patterns for path in directory.glob(pattern) if not path.name.endswith("_optim.f"))


def checksum_of_sources(directory: Path) -> str:
    checksum = hashlib.sha256()
    for path in files_of(directory, MATRIX_SOURCES + OTHER_SOURCES):
        checksum.update(os.fsencode(path.relative_to(directory)) + b"\0" + path.read_bytes() + b"\0")
    return checksum.hexdigest()


def target_of(backend: str) -> str:
    """Outside a gridpack, kernels are built for one backend of this processor."""
    features = re.search("^(flags|Features).*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{backend} {hashlib.sha256(features.group().encode()).hexdigest() if features else ''}"


def code_of(source: bytes) -> List[bytes]:
    """Comments, blanks, letter case and line ends do not count."""
    lines = (b"".join(line.lower().split()) for line in source.splitlines() if line[:1] not in b"cC*!")
    return [line for line in lines if line and not line.startswith(b"!")]


def find_edit(directory: Path) -> str:
    """MadGraph's `output` leaves a copy of all that it wrote."""
    own = {str(path.relative_to(directory)) for path in files_of(directory, MATRIX_SOURCES)}
    try:
        with tarfile.open(directory / ARCHIVE, "r|gz") as archive:
            for member in archive:
                first = archive.extractfile(member) if member.isfile() and member.name in own else None
                if first and code_of(first.read()) == code_of((directory / member.name).read_bytes()):
                    own.discard(member.name)
    except (OSError, tarfile.TarError) as error:
        raise Declined(f"{ARCHIVE}, which shows whether the matrix elements are edited, cannot be read: "
                       f"{getattr(error, 'strerror', None) or error}") from error
    return f"{min(own)} is edited" if own else ""


def data_statements(path: Path) -> str:
    return re.sub(r"\n {5}\S| ", "", path.read_text("utf-8", "replace").upper()) if path.exists() else ""


def describe_subprocess(directory: Path, name: str, group: str, number: str = "1") -> List[str]:
    folder = directory / "SubProcesses" / group
    rows = re.findall(rf"^DATA\(IDUP\(I,\d+,{number}\),I=1,\d+\)/([-\d,]+)/", data_statements(folder / "leshouche.inc"),
                      re.MULTILINE)
    mirrors = re.findall(r"\.(TRUE|FALSE)\.", data_statements(folder / "mirrorprocs.inc"))
    process = re.match(r"P(\d+)_", group)
    if not rows or not process:
        raise Declined(f"SubProcesses/{group}/leshouche.inc does not list the flavours of {name}")
    is_mirrored = mirrors[int(number) - 1:int(number)] == ["TRUE"]
    return [f"subprocess {process.group(1)} {is_mirrored:d} {name}", *(f"flavours {row.replace(',', ' ')}" for row in rows)]


def fortran_compiler(directory: Path) -> List[str]:
    named = re.search(r"^DEFAULT_F_COMPILER *= *(\S.*)", (directory / "Source/make_opts").read_text("utf-8", "replace"),
                      re.MULTILINE)
    return shlex.split(os.environ.get("FC") or (named.group(1) if named else "gfortran"))


def link(directory: Path, tools: Tools, names: List[str], folder: Path) -> None:
    """The first of the values is the run_card's bwcutoff."""
    model = directory / "Source/MODEL"
    (folder / "card.inc").write_text("".join(f"      {name} = madwarp_values({place})\n" for place, name in enumerate(names, 2)))
    sources = [*sorted(model.glob("couplings*.f")), model / "model_functions.f"]
    (folder / "model.f").write_bytes(b"\n".join(path.read_bytes() for path in sources))
    has_vectors = "vecid" in (model / "couplings.f").read_text("utf-8", "replace").lower()
    output_of([*fortran_compiler(directory), "-O", "-w", "-fPIC", "-shared", "-pipe", "-ffixed-line-length-132", "-I.",
               f"-I{model}", f"-DVECTOR={has_vectors:d}", "-o", "module.so", Path(__file__).with_name("model.F"),
               "model.f", "-Wl,-Bsymbolic,--no-undefined,--allow-shlib-undefined,--strip-debug,--no-as-needed,--whole-archive",
               "libmadwarp_kernels.a", tools.library, "-Wl,--no-whole-archive,--as-needed", "-ldl", "-lpthread",
               "-Wl,-rpath,$ORIGIN/.."],
              folder, "the model does not build")


def build(directory: Path, tools: Tools, backend: str, folder: Path) -> Dict[str, Any]:
    """Leaves module.so in `folder`, and returns its description."""
    if (directory / "Source/RUNNING").exists():
        raise Declined("the model has running parameters")
    edit = find_edit(directory)
    if edit:
        return {"refusal": edit, "target": ANY_PROCESSOR}
    write_copy(directory, folder / "copy")
    kind, *listing = output_of([tools.command, "reweight-kernels", f"--backend={backend}", f"--output={folder}", "--",
                                folder / "copy"], folder, "there are no kernels").splitlines()
    entries = [line.split() for line in (directory / "Cards/ident_card.dat").read_text("utf-8", "replace").splitlines()]
    entries = [words for words in entries if len(words) >= 3 and all(re.match(r"-?\d+$", word) for word in words[1:-1])]
    link(directory, tools, [words[-1] for words in entries], folder)
    return {"target": ANY_PROCESSOR if kind == "portable" else target_of(backend),
            "parameters": [(words[0].lower(), list(map(int, words[1:-1]))) for words in entries],
            "subprocesses": [line for entry in listing for line in describe_subprocess(directory, *entry.split())]}


def checksum_of_module(folder: Path) -> str:
    path = folder / "module.so"
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""


def opened(folder: Path, description: Dict[str, Any]) -> Module:
    if "refusal" in description:
        raise Declined(description["refusal"])
    return Module(folder / "module.so", description["parameters"], description["subprocesses"])


def module_of(directory: Path, tools: Tools, backend: str, home: Optional[Path], scratch: Path) -> Module:
    """The one that `home` keeps, while it is up to date. A new one goes there too if it can, and else under `scratch`."""
    is_cleaned = not (directory / "Source/MODEL/couplings.f").exists()
    sources = checksum_of_sources(directory)
    kept = home and home / "reweight/module.json"
    if kept:
        with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
            description = json.loads(kept.read_text())
            is_current = description["sources"] == sources and description["target"] in (ANY_PROCESSOR, target_of(backend))
            is_whole = "refusal" in description or description.get("module") == checksum_of_module(kept.parent)
            if is_cleaned and not is_whole:
                raise Declined(f"{kept.with_name('module.so')} is damaged: unpack the gridpack again")
            if is_whole and (is_cleaned or is_current):
                return opened(kept.parent, description)
    if not home or not kept or not os.access(home, os.W_OK):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        # A module finds the run time in the folder above its own.
        if not (scratch / tools.library.name).exists():
            (scratch / tools.library.name).symlink_to(tools.library)
        return opened(folder, build(directory, tools, backend, folder))
    with tempfile.TemporaryDirectory(prefix="building-", dir=home) as draft:
        description = {**build(directory, tools, backend, Path(draft)), "sources": sources,
                       "module": checksum_of_module(Path(draft))}
        Path(draft, kept.name).write_text(json.dumps(description))
        kept.parent.mkdir(exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            kept.unlink()
        for made in filter(Path.exists, (Path(draft, "module.so"), Path(draft, kept.name))):
            made.replace(kept.with_name(made.name))
    return opened(kept.parent, description)
