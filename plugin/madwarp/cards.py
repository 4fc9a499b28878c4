"""Makes madwarp's keys known to MadGraph's run_card, so that the launch dialogue's `set` takes them."""
from typing import Any

from .host import Host
from .launch import Launch

DEFAULTS = {
    "madwarp_backend": "auto", "madwarp_precision": "double", "madwarp_sampling": "stock", "madwarp_driver": "madwarp",
    "madwarp_fallback": "warn", "madwarp_standins": "all", "vector_size": "auto", "nb_warp": "auto",
}


def add_keys(_: Launch, stock: Any, card: Any) -> None:
    """A hidden key is written to the card only once it has been set. None goes into the Fortran."""
    stock(card)
    for key, default in DEFAULTS.items():
        if key not in card:
            card.add_param(key, default, hidden=True, include=False)


def install(host: Host) -> None:
    host.observe("banner.RunCardLO.default_setup", add_keys)
