"""mutate.py GROUP SEED NUMBER: makes one edit in the sources of a P directory, and keeps the file as FILE.unedited.

It prints the file, the speed-ups that must not survive the edit, and a description. Successive numbers go through all
the routines of routines.txt in a shuffled order, each time with another kind of edit.
"""
import random
import re
import shutil
import sys
from pathlib import Path

KINDS = ["factor", "veto", "saved value", "WRITE", "constant"]
# About one point in twenty, at the LHC.
RARE = "IF (MUTANT_RARE())"
DECLARATIONS = ["LOGICAL MUTANT_RARE", "DOUBLE PRECISION MUTANT_LAST", "DATA MUTANT_LAST/0D0/"]
REAL = re.compile(r"(?<![\w.])\d+\.?\d*d[-+]?\d+")


def statements(lines):
    """The first line, the line after the last, and the text of each, in lower case and without blanks."""
    found = []
    for number, line in enumerate(lines):
        line = line.split("!")[0].rstrip().expandtabs(6)
        if not line or line[0] in "cC*":
            continue
        text = line[6:].lower().replace(" ", "")
        if line[5] in " 0":
            found.append([number, number + 1, line[:5].strip() + text])
        else:
            found[-1][1:] = number + 1, found[-1][2] + text
    return found


def routine(lines, name):
    every = statements(lines)
    first = next(i for i, (_, _, text) in enumerate(every) if re.match(rf"(?!end)[\w*]*(subroutine|function){name}(\(|$)", text))
    last = next(i for i in range(first, len(every)) if re.fullmatch(r"\d*end((subroutine|function)\w*)?", every[i][2]))
    return every[first:last]


def declared(body, types):
    lists = [re.sub(rf"^({types})(\*\d+|\(kind=\w+\))?(function)?", "", text) for _, _, text in body if re.match(types, text)]
    return {name for text in lists for name in re.findall(r"\w+", re.sub(r"\([^()]*\)", "", text))}


def edits(kind, body, lines):
    """Each is the number of a line, and what takes its place."""
    numbers = declared(body, "doubleprecision|real|complex|doublecomplex")
    logicals = declared(body, "logical")
    # With arguments, one of these is a statement function.
    scalars = {name for name in numbers if not any(f"{name}(" in text for _, _, text in body if "=" not in text)}
    for first, after, text in body:
        target = re.match(r"((?!if\(|do\w+=[^(]*,)([a-z]\w*)(\([^=:]*\))?)=", text)
        if text.startswith(("call", "write")) and kind == "WRITE":
            yield first, ["      WRITE(77,*) 'here'", lines[first]]
        if not target or (target[3] and target[2] in scalars):
            continue
        variable, is_number = target[1], target[2] in numbers
        added = {
            "factor": [f"{RARE} {variable}=1.5D0*{variable}"] * is_number,
            "veto": [f"{RARE} {variable}=0D0"] * is_number + [f"{RARE} {variable}=.FALSE."] * (target[2] in logicals),
            "saved value": [f"{variable}={variable}*(1D0+1D-4*MUTANT_LAST)", f"MUTANT_LAST=SIN(DBLE({variable}))"] * is_number,
            "WRITE": [f"WRITE(77,*) {variable}"],
        }.get(kind)
        if added:
            yield after - 1, [lines[after - 1]] + ["      " + statement for statement in added]
        for number in range(first, after) if kind == "constant" else ():
            line = lines[number].split("!")[0].lower()
            if line[:1] not in "c*" and REAL.search(line):
                yield number, [REAL.sub(lambda old: f"{1.001 * float(old[0].replace('d', 'e')) or 1e-9:.9e}".replace("e", "d"), line, 1)]


def main(group, seed, number):
    table = [line.split() for line in Path(__file__).with_name("routines.txt").read_text().splitlines() if line[:1] not in "#"]
    random.Random(seed).shuffle(table)
    turn, row = divmod(int(number), len(table))
    file, name, *reliant = table[row]
    path = Path(group, file).resolve()
    lines = path.read_text(encoding="latin-1").splitlines()
    body = routine(lines, name)
    # A routine may have no place for a kind, such as no constant.
    for shift in range(len(KINDS)):
        kind = KINDS[(row + 2 * turn + shift) % len(KINDS)]
        if choices := list(edits(kind, body, lines)):
            break
    place, replacement = random.Random(f"{seed} {number}").choice(choices)
    lines[place:place + 1] = replacement
    head = max(after for _, after, text in body if text == body[0][2] or re.match(r"(implicit|use(?!\w*=))", text))
    lines[head:head] = ["      " + text for text in DECLARATIONS if text.split()[-1][:11] in "".join(replacement)]
    shutil.copy(path, f"{path}.unedited")
    path.write_text("\n".join(lines) + "\n", encoding="latin-1")
    print(path, " ".join(reliant), f"{kind} in {name.upper()}, at line {place + 1}", sep="\n")


main(*sys.argv[1:])
