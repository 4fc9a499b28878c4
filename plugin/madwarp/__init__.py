"""The part of madwarp that runs inside MadGraph's Python. It replaces a few steps of a launch, and passes everything
else through. `madwarp attach` copies it to lib/madwarp/plugin."""
from types import ModuleType

from . import build, cards, combine, gridpack, header, recycling, systematics, timing
from .host import Host
from .reweight import step as reweighting

STEPS = (build, cards, combine, gridpack, header, recycling, reweighting, systematics)


def install(interface: ModuleType) -> None:
    """`interface` is madevent_interface, of a directory or of an installation."""
    host = Host(interface)
    for step in STEPS:
        step.install(host)
    # These come last, and so run first: they tell the others which directory is being launched.
    timing.install(host)
