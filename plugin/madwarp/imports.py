"""Calls a function as soon as a module has been imported, since the plugin is loaded before MadGraph's own modules."""
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Optional, Sequence

Action = Callable[[ModuleType], None]


class Watcher:
    def __init__(self, name: str, action: Action) -> None:
        self.name, self.action = name, action

    def find_spec(self, name: str, path: Optional[Sequence[str]], _: Optional[ModuleType] = None
                  ) -> Optional[importlib.machinery.ModuleSpec]:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name.split(".")[-1] == self.name else None
        if spec is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                self.action(module)

            loader.exec_module = execute_and_act
        return spec


def after_import(name: str, action: Action) -> None:
    """`name` is the module's own, in whichever package."""
    sys.meta_path.insert(0, Watcher(name, action))


def load_package(folder: Path, name: str) -> Any:
    if name not in sys.modules:
        spec: Any = importlib.util.spec_from_file_location(name, folder / "__init__.py")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
