"""MadGraph's modules, and the replacing of their functions."""
import contextlib
import functools
import importlib
import importlib.util
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Tuple

from . import known, launch
from .launch import Declined, Launch

# Called as wrapper(launch, stock, *args, **kwargs), where `stock` is the function that it replaces.
Wrapper = Callable[..., Any]

# An installation keeps in several packages what a directory has in `internal`.
PACKAGES = ("madgraph.various", "madgraph.madevent", "madgraph.interface", "madgraph.iolibs")


@contextlib.contextmanager
def replaced(table: Dict[str, Any], **values: Any) -> Iterator[None]:
    """For a while, in a command's options or in vars() of a module."""
    before = {key: table[key] for key in values}
    table.update(values)
    try:
        yield
    finally:
        table.update(before)


class Host:
    """Names are those of a module and of what it holds, such as lhe_parser.MultiEventFile.unweight."""

    def __init__(self, interface: ModuleType) -> None:
        self.interface = interface
        self.relied_on: List[str] = []
        self.digests: Dict[str, str] = {}

    def module(self, name: str) -> Any:
        if name == "madevent_interface":
            return self.interface
        # A directory's own interface takes the installation's modules too, if it can import them.
        for package in ("internal",) if getattr(self.interface, "MADEVENT") else PACKAGES:
            if importlib.util.find_spec(f"{package}.{name}"):
                return importlib.import_module(f"{package}.{name}")
        return None

    def find(self, name: str) -> Any:
        """None if this release lacks it."""
        first, *rest = name.split(".")
        return functools.reduce(lambda owner, part: getattr(owner, part, None), rest, self.module(first))

    def line_for(self, name: str, directory: Path) -> str:
        """The line that known.txt would have. A name with a slash is that of a script in the directory."""
        if "/" in name:
            script = directory / name
            return f"{name} {known.digest_of_text(script.read_text('utf-8', 'replace')) if script.exists() else 'absent'}"
        if name not in self.digests:
            found = self.find(name)
            self.digests[name] = "absent" if found is None else known.digest(found)
        return f"{name} {self.digests[name]}"

    def require_known(self, names: Sequence[str], directory: Path) -> None:
        for name in names:
            if self.line_for(name, directory) not in known.lines():
                raise Declined(f"{name} is edited or of an unknown release")

    def owner_of(self, target: str) -> Tuple[Any, str]:
        owner, _, name = target.rpartition(".")
        return self.find(owner), name

    def wrap(self, target: str, wrapper: Callable[..., Any]) -> None:
        """Calls wrapper(stock, *args, **kwargs) in the target's place, for any directory."""
        owner, name = self.owner_of(target)
        stock = getattr(owner, name, None)
        # A script may import madevent_interface under two names, which share the other modules.
        mark = (__name__, wrapper.__module__, wrapper.__qualname__)
        marks: Tuple[Any, ...] = getattr(stock, "madwarp_marks", ())
        if stock is None or (mark in marks and name in vars(owner)):
            return

        @functools.wraps(stock)
        def wrapped(*args: Any, **kwargs: Any) -> Any:
            return wrapper(stock, *args, **kwargs)

        setattr(wrapped, "madwarp_marks", marks + (mark,))
        is_static = isinstance(vars(owner).get(name), staticmethod)
        setattr(owner, name, staticmethod(wrapped) if is_static else wrapped)

    def observe(self, target: str, wrapper: Wrapper) -> None:
        """For a wrapper that always calls `stock`, and so is safe whatever that does."""
        @functools.wraps(wrapper)
        def if_attached(stock: Any, *args: Any, **kwargs: Any) -> Any:
            present = launch.present()
            return wrapper(present, stock, *args, **kwargs) if present else stock(*args, **kwargs)

        self.wrap(target, if_attached)

    def replace(self, step: str, target: str, wrapper: Wrapper, relies_on: Sequence[str] = (),
                when: Optional[Callable[..., bool]] = None) -> None:
        """The wrapper runs if madwarp_standins has the step, and the target and all that it relies on are known. Where
        the target serves other purposes too, when(launch, *args, **kwargs) picks out the calls, and the log names the
        wrapper."""
        names = [target, *relies_on]
        self.relied_on += names
        title = wrapper.__name__ if when else target.rpartition(".")[2]

        @functools.wraps(wrapper)
        def if_safe(present: Launch, stock: Any, *args: Any, **kwargs: Any) -> Any:
            if (not when or when(present, *args, **kwargs)) and present.wants(step):
                try:
                    self.require_known(names, present.directory)
                    result = wrapper(present, stock, *args, **kwargs)
                    present.note(f"step {step}: {title} by madwarp")
                    return result
                except Declined as reason:
                    present.warn(f"step {step}: MadGraph's own {title} runs: {reason}")
            return stock(*args, **kwargs)

        self.observe(target, if_safe)
