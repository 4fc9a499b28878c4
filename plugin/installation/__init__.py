"""What `madwarp plugin` puts into a MadGraph installation: `output madwarp`, and a `launch` that uses the plugin of
the attached directory itself. bin/mg5_aMC imports it."""
import configparser
import logging
import shutil
import subprocess
from pathlib import Path
from types import ModuleType
from typing import Any

from .imports import after_import, load_package

logger = logging.getLogger("madgraph")


def madwarp_command() -> str:
    """The one that installed this, or else the one on PATH."""
    installer = Path(__file__).with_name("command").read_text(encoding="utf-8", errors="surrogateescape")
    return shutil.which(installer) or "madwarp"


def add_output_format(master_interface: ModuleType) -> None:
    stock = master_interface.Switcher.do_output

    def do_output(self: Any, line: str, *args: Any, **kwargs: Any) -> Any:
        format_name, *rest = line.split(None, 1) or [""]
        if format_name != "madwarp":
            return stock(self, line, *args, **kwargs)
        result = stock(self, " ".join(["madevent", *rest]), *args, **kwargs)
        try:
            done = subprocess.run([madwarp_command(), "attach", "--", self._done_export[0]], stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", check=False)
        except OSError as error:
            raise self.InvalidCmd(f"madwarp does not start ({error.strerror}): install it, and run `madwarp plugin` again")
        if done.returncode != 0:
            raise self.InvalidCmd(f"The directory is written, but not attached. {done.stdout.strip()}")
        logger.info("%s", done.stdout.rstrip())
        return result

    master_interface.Switcher.do_output = do_output


def use_plugins_of_directories(interface: ModuleType) -> None:
    stock = interface.MadEventCmd.__init__

    def initialise(self: Any, *args: Any, **kwargs: Any) -> None:
        stock(self, *args, **kwargs)
        home = Path(self.me_dir, "lib", "madwarp")
        manifest = configparser.ConfigParser(interpolation=None)
        manifest.read(home / "attachment.ini", encoding="utf-8")
        if (home / "plugin" / "__init__.py").exists():
            load_package(home / "plugin", "madwarp_" + manifest.get("attach", "build")).install(interface)
        elif manifest.has_section("attach"):
            logger.warning("madwarp: only the jobs are sped up in %s: run `madwarp attach` there again", self.me_dir)

    interface.MadEventCmd.__init__ = initialise


after_import("master_interface", add_output_format)
after_import("madevent_interface", use_plugins_of_directories)
