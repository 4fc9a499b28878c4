"""Tells MadGraph's own Python from edited Python, or from that of a release that madwarp does not know."""
import hashlib
import inspect
import re
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, FrozenSet


def digest_of_text(text: str) -> str:
    """Blank lines, lines of comment and line ends do not count."""
    lines = (line.rstrip() for line in text.splitlines())
    kept = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return hashlib.sha256(kept.encode("utf-8", "replace")).hexdigest()[:16]


def without_our_wrappers(code: Any) -> Any:
    return inspect.unwrap(code, stop=lambda outer: getattr(outer, "__globals__", {}).get("__package__") != __package__)


def is_patched(module: ModuleType, source: str) -> bool:
    """Another plugin may replace a function or a method, and the file stays as it is."""
    for name in re.findall(r"^(?:def|class) (\w+)", source, re.MULTILINE):
        defined = getattr(module, name, None)
        for member in vars(defined).values() if isinstance(defined, type) else [defined]:
            function = without_our_wrappers(getattr(member, "__func__", member))
            if getattr(function, "__globals__", vars(module)) is not vars(module):
                return True
    return False


def digest(code: Any) -> str:
    """Of a function, a class or a module. It is empty if the source is not at hand, or is not what runs."""
    inner = without_our_wrappers(code)
    try:
        source = inspect.getsource(getattr(inner, "__code__", inner))
    except (OSError, TypeError):
        return ""
    return "" if isinstance(inner, ModuleType) and is_patched(inner, source) else digest_of_text(source)


@lru_cache(maxsize=None)
def lines() -> FrozenSet[str]:
    """Each is a name and a digest."""
    return frozenset(Path(__file__).with_name("known.txt").read_text().splitlines())
