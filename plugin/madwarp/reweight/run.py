"""Reweights one event file: hands the card's points to madwarp-events, and reports what it finds."""
import math
from pathlib import Path
from typing import Any, Callable, List, NamedTuple, Tuple

from ..launch import Declined
from .card import IDENTICAL_RULES, SUMMED, Card
from .points import Z_MASS, Point, Points
from .sample import Sample, starting
from .site import Site, Stopped
from .theories import Theories

HALF_TRANSVERSE_MASS = 3
# A point whose weights leave less than this share of the sample's statistical power gets a warning.
LEAST_POWER = 0.1


class Sums(NamedTuple):
    """As in events/reweight/pass.h."""
    weights: float
    magnitudes: float
    squares: float
    ratios: float
    squared_ratios: float
    zeros: float

    @property
    def effective_events(self) -> float:
        return self.magnitudes ** 2 / self.squares if self.squares else 0


class Reweighting:
    def __init__(self, site: Site, events: Path, card_path: Path) -> None:
        """Does all that can be declined before any event is read, the cheapest first."""
        if site.backend == "fortran":
            raise Declined("madwarp_backend is fortran")
        self.site, self.events = site, events
        card = Card(card_path, site.module("extended_cmd").Cmd.split_arg, site.warn)
        self.rules = card.rules
        # MadGraph 2 takes identical particles in the order of the file.
        if not hasattr(site.module("lhe_parser").Event, "get_all_momenta"):
            self.rules = self.rules._replace(identical="first")
        self.sample = Sample(site, events, keeps_weights=self.rules.output == "default")
        self.frame = sorted(set(self.sample.setting("me_frame", [1, 2])))
        is_one_particle = len(self.frame) == 1 and self.frame[0] > self.incoming_count
        processes = [*starting(self.sample.commands, "generate", "add process"),
                     *(process for request in card.requests for process in request.theory.processes)]
        if is_one_particle and "{" in "".join(processes):
            raise Declined("me_frame is that of one particle, in which a polarisation has no axis")
        self.theories = Theories(site, self.sample.commands)
        maker = Points(site, self.sample, self.theories)
        self.own, self.points = maker.own(), maker.all(card.requests)
        if is_one_particle:
            site.warn("weights are summed over helicities, since me_frame leaves one particle at rest, with no axis for its own")
            self.points = [point._replace(helicities=SUMMED) for point in self.points]
        self.table: List[str] = []
        self.sum_of_weights = 0.0

    @property
    def incoming_count(self) -> int:
        return len(starting(self.sample.commands, "generate", "add process")[0].partition(">")[0].split())

    def scale_line(self) -> str:
        """MadGraph gives an event with new momenta a new scale, and the strong coupling there."""
        choice, value = self.sample.setting("dynamical_scale_choice", -1), self.sample.own_card.get_value
        has_other_rule = choice == -1 or self.sample.setting("fixed_ren_scale", False)
        if has_other_rule and any(point.masses != self.own.masses for point in self.points):
            self.site.warn("as in MadGraph, an event with a new mass takes its strong coupling at "
                           f"{'HT/2' if choice == -1 else 'the dynamical scale'}, which the sample did not")
        return (f"scale {HALF_TRANSVERSE_MASS if choice == -1 else choice} "
                f"{value('sminputs', 3, 0.13)} {value('mass', 23, Z_MASS)} {value('mass', 5, 0) or 4.7} {value('mass', 4, 0) or 1.4}")

    def job(self, points: List[Point]) -> str:
        rules, writes_events = self.rules, self.rules.output != "default"
        lines = [f"rules {IDENTICAL_RULES.index(rules.identical)} {rules.keeps_order:d} {rules.uses_process:d} {writes_events:d}",
                 " ".join(["frame", *map(str, self.frame if self.frame != [1, 2] else [])])]
        lines += [self.scale_line()] if writes_events else []
        for built in self.theories.built.values():
            lines += [f"theory {len(built.module.parameters) + 1}", *(f"module {path}" for path in built.copies),
                      *built.module.subprocesses]
        for point in (self.own, *points):
            lines += [f"point {point.theory} {point.helicities} {point.allows_missing:d} {point.name}",
                      " ".join(["parameters", *map(repr, point.parameters)]),
                      " ".join(["masses", *(f"{code} {mass!r}" for code, mass in point.masses.items())])]
        return "\n".join(lines) + "\n"

    def run_pass(self, points: List[Point], header: str, output: Path) -> Tuple[int, Sums]:
        """Returns the number of events, and the sums at the last point."""
        site = self.site
        for name, text in (("job", self.job(points)), ("header", header)):
            (site.scratch / name).write_text(text, "utf-8", "surrogateescape")
        first, *rest = site.run_events(["reweight", str(site.cores), site.backend, str(site.scratch / "job"),
                                        str(site.scratch / "header"), str(self.events), str(output)]).splitlines()
        count, first_ambiguous, backend = first.split()
        site.say(f"{count} events are reweighted on {backend}, into {output}")
        if int(first_ambiguous) and any(point.helicities != SUMMED for point in points):
            site.warn(f"event {first_ambiguous} has identical particles with different mothers, so from there on, and at "
                      "all later points, weights are summed over helicities")
        has_polarised_beams = any(self.sample.setting(f"polbeam{beam}", 0) or self.sample.setting(f"pdlabel{beam}", "") == "eva"
                                  for beam in (1, 2))
        if has_polarised_beams and (int(first_ambiguous) or any(point.helicities == SUMMED for point in points)):
            site.warn("as in MadGraph, a sum over helicities leaves out the beams' polarisation, so these weights are not right")
        own, *others = (Sums(*map(float, line.split())) for line in rest)
        for point, sums in zip(points, others):
            self.add_row(point.name, sums, own, int(count))
        return int(count), others[-1]

    @property
    def is_averaged(self) -> bool:
        """Whether the cross-section is the weights' mean, and not their sum."""
        return self.sample.setting("event_norm", "average") in ("average", "bias")

    def add_row(self, name: str, sums: Sums, own: Sums, count: int) -> None:
        """The error is MadGraph's own estimate."""
        norm = count if self.is_averaged else 1
        cross_section, error = self.sample.cross_section
        mean = sums.ratios / count
        spread = math.sqrt(max(sums.squared_ratios / count - mean ** 2, 0) / math.sqrt(count))
        self.table.append(f"{name} : {sums.weights / norm} +- {spread * cross_section + mean * error} pb")
        self.sum_of_weights = own.weights / norm
        if sums.effective_events < LEAST_POWER * own.effective_events:
            self.site.warn(f"the weights of {name} are too spread to trust: its {count} events count as "
                           f"{sums.effective_events:.0f}. Generate a sample nearer to that point")

    def add_weights(self, output: Path) -> None:
        self.run_pass(self.points, self.sample.header(), output)

    def write_events(self, weighted: Callable[[str], Path], unweighted: Callable[[str], Path]) -> None:
        """For `change output`. Each function gives the file for a point's name."""
        for point in self.points:
            count, sums = self.run_pass([point], self.sample.header(only=point.name), weighted(point.name))
            if self.rules.output == "unweight":
                self.unweight(weighted(point.name), unweighted(point.name), count if self.is_averaged else 1, sums)
            elif sums.zeros and self.is_averaged:
                self.site.warn(f"as in MadGraph, {weighted(point.name)} leaves out the {sums.zeros:.0f} events whose weight "
                               f"is 0. Its cross-section is the sum of its weights over {count}, and not their mean")

    def unweight(self, weighted: Path, output: Path, norm: int, sums: Sums) -> None:
        """MadGraph's own Python does it, and takes the cross-section for the sum of what it is given. Its get_banner()
        would need the installation."""
        def reweighting(event: Any) -> float:
            return float(event.wgt) / norm

        if not sums.magnitudes:
            raise Stopped(f"every weight is 0, so there is nothing to unweight into {output}")
        site, draft = self.site, self.site.scratch / "unweighted.lhe"
        events = site.module("lhe_parser").EventFile(str(weighted))
        events.get_banner = lambda: site.module("banner").Banner(events.banner)
        if self.is_averaged:
            events.written_weight = sums.magnitudes / norm
        count = events.unweight(str(draft), reweighting, normalization="average" if self.is_averaged else "sum")
        site.run_events(["copy", str(draft), str(output)])
        site.say(f"{count} of them are unweighted, into {output}")

    def summary(self) -> List[str]:
        cross_section, error = self.sample.cross_section
        return [f"Original cross-section: {cross_section} +- {error} pb (cross-section from sum of weights: {self.sum_of_weights})",
                "Computed cross-section:", *sorted(self.table)]
