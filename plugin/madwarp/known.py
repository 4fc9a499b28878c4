"""Tells MadGraph's own Python from edited Python, or from that of a release that madwarp does not know."""
import hashlib
import inspect
from functools import lru_cache
from pathlib import Path
from typing import Any, FrozenSet


def digest_of_text(text: str) -> str:
    """Blank lines, lines of comment and line ends do not count."""
    lines = (line.rstrip() for line in text.splitlines())
    kept = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return hashlib.sha256(kept.encode("utf-8", "replace")).hexdigest()[:16]


def digest(code: Any) -> str:
    """Of a function, a class or a module. It is empty if the source is not at hand."""
    try:
        return digest_of_text(inspect.getsource(inspect.unwrap(code)))
    except (OSError, TypeError):
        return ""


@lru_cache(maxsize=None)
def lines() -> FrozenSet[str]:
    """Each is a name and a digest."""
    return frozenset(Path(__file__).with_name("known.txt").read_text().splitlines())
