"""Says in the event file's header how madwarp made its events, since experiments keep nothing but that file.

The lines go into MGGenerationInfo. MadGraph's tools would drop a tag of our own whenever they rewrite a header.
"""
import html
from typing import Any, List

from .host import Host
from .launch import Launch


def description(present: Launch) -> List[str]:
    """Jobs know best, but those without a shared disk cannot report, and then the builds must do."""
    summaries = list(present.summaries())
    witnesses = [summary for summary in summaries if "matrix_elements" in summary] or summaries
    facts = [f"version {present.version}"]
    for key in ("precision", "sampling"):
        values = sorted({summary[key] for summary in witnesses if key in summary})
        facts.append(f"{key} {' and '.join(values) or 'not known'}")
    fallbacks = {remark["text"] for summary in summaries for remark in summary.get("remarks", [])
                 if remark["kind"] == "fallback"}
    return [", ".join(facts), *(f"fallback: {text}" for text in sorted(fallbacks))]


def add_description(present: Launch, stock: Any, banner: Any, *args: Any, **kwargs: Any) -> None:
    """MadSpin scales every number that ends a line here, so each ends with a full stop."""
    stock(banner, *args, **kwargs)
    for line in description(present):
        banner["MGGenerationInfo"] += f"#  madwarp: {html.escape(' '.join(line.split()), quote=False)}.\n"


def install(host: Host) -> None:
    host.observe("banner.Banner.add_generation_info", add_description)
