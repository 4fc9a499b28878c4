"""Seeded event files in the form that madevent's jobs write."""
import math
import random
from pathlib import Path


def fortran(value, decimals, exponent_digits=2):
    """Ew.d"""
    digits, exponent = f"{abs(value):.{decimals - 1}e}".split("e")
    sign = "-" if math.copysign(1, value) < 0 else " "
    return f"{sign}0.{digits.replace('.', '')}E{int(exponent) + 1 if value else 0:+0{exponent_digits + 1}d}"


def particle(draw, code, status, mothers, mass):
    momentum = [draw.choice([0.0, -0.0]) if status < 0 and axis < 2 else draw.gauss(0, 1) * 10 ** draw.uniform(-14, 4)
                for axis in range(3)]
    reals = [*momentum, math.sqrt(mass ** 2 + sum(part ** 2 for part in momentum)), mass]
    return (f"{code:11d}{status:5d}{mothers[0]:5d}{mothers[1]:5d}{draw.choice([0, 501]):5d}{draw.choice([0, 502]):5d}"
            + "".join(f" {fortran(real, 11)}" for real in reals) + f" 0.{draw.choice([-1, 0, 1]):3d}.")


def event(draw, weight, process, incoming=(21, 21), tags=False, bias=False):
    rows = [particle(draw, code, -1, (0, 0), 173.0 * (code == 6)) for code in incoming]
    rows += [particle(draw, code, 1, (1, len(incoming)), 80.419) for code in (24, -1000006)]
    lines = ["<event>", f"{len(rows):2d}{process:5d} {fortran(weight, 7, 3)} {fortran(draw.uniform(50, 900), 7)}"
             f" {fortran(0.007546771, 7)} {fortran(draw.uniform(0.1, 0.12), 7)}", *rows]
    if bias:
        lines += ["<rwgt>", f"<wgt id='bias'>{fortran(10 ** draw.uniform(-2, 3), 7)}</wgt>", "</rwgt>"]
    if tags:
        lines += ['<scales pt_clust_3="13000.00000" pt_clust_4="47.11000"></scales>', "# 5 2 comment", "<mgrwt>",
                  "<rscale>  2 0.18E+03</rscale>   ", '  <pdfrwt beam="1">  1       21 0.1E-01 0.2E+03</pdfrwt>', "</mgrwt>"]
    return "\n".join([*lines, "</event>\n"])


def write_job(folder, seed, count, process=1, negative=0.0, heavy=0.05, tail=20, cross_section=None, **contents):
    """As after a job's own unweighting, most weights are equal, and the share `heavy` is larger, by a
    factor whose distribution falls with the power `tail`."""
    draw = random.Random(seed)
    unit = draw.uniform(0.5, 2) / 100
    weights = [unit * (draw.paretovariate(tail) if draw.random() < heavy else 1) * (-1 if draw.random() < negative else 1)
               for _ in range(count)]
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "events.lhe").write_text("".join(event(draw, weight, process, **contents) for weight in weights))
    scale = cross_section / sum(weights) if cross_section else draw.uniform(0.95, 1.05)
    total, absolute = scale * sum(weights), scale * sum(map(abs, weights))
    Path(folder, "results.dat").write_text(
        f"{absolute:.5e} {absolute / 90:.5e} 0.0 1000 {count} 1 {count} 10.0 {unit:.5e} {total:.5e} 0.1 0.1 0\n"
        f"1 {total:.5e} {absolute / 90:.5e} 1.0 {unit:.5e} {absolute:.5e}\n")
