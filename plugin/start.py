"""What a directory's scripts run first. It loads the plugin, where their Python is 3.7 or later.

Those scripts exit with 0 after any failed run, and start themselves again under `python -O`. So this also gives them the
status 1 if madwarp stopped the run or one of its jobs failed, and repeats which speed-ups were off: the first job says
that, but on a cluster it has no console.

`madwarp attach` copies this file to lib/madwarp. Its Python may be 2.7, so the types are in comments.
"""
import atexit
import glob
import os
import re
import sys

TOP = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))

# Jobs and builds report in the first file. A job without a shared disk cannot, but its status comes back in the second.
SIGNS = {"error": b"madwarp: ", "SubProcesses/P*/G*/results.dat": b"code not correct"}


def failures():
    # type: () -> set[tuple[str, float]]
    """Each has its time, because some are left from earlier launches."""
    found = set()
    top_without_wildcards = re.sub(r"([*?[])", r"[\1]", TOP)
    for pattern, sign in SIGNS.items():
        for path in glob.glob(os.path.join(top_without_wildcards, pattern)):
            try:
                with open(path, "rb") as report:
                    if sign in report.read():
                        found.add((path, os.path.getmtime(path)))
            except EnvironmentError:
                continue
    return found


def notices():
    # type: () -> set[tuple[str, float]]
    paths = [os.path.join(TOP, "lib", "madwarp", name) for name in ("notice", "notice.shown")]
    return set((path, os.path.getmtime(path)) for path in paths if os.path.exists(path))


def repeat_notices(earlier):
    # type: (set[tuple[str, float]]) -> None
    for path, _ in sorted(notices() - earlier):
        with open(path, "rb") as notice:
            os.write(2, notice.read())
        os.remove(path)


def fail_if_stopped(earlier):
    # type: (set[tuple[str, float]]) -> None
    if failures() - earlier:
        sys.stdout.flush()
        os._exit(1)


def load_plugin():
    # type: () -> None
    """The package itself waits for MadGraph's modules, which the first of the two processes never imports."""
    folder = os.path.join(TOP, "lib", "madwarp", "plugin")
    if sys.version_info < (3, 7) or not os.path.exists(os.path.join(folder, "__init__.py")):
        return
    import pathlib
    import runpy
    imports = runpy.run_path(os.path.join(folder, "imports.py"))
    imports["after_import"]("madevent_interface", lambda interface:
                            imports["load_package"](pathlib.Path(folder), "madwarp_plugin").install(interface))


# Make calls bin/madevent to treat the cards, which runs no job.
if "treatcards" not in sys.argv:
    load_plugin()
    # A gridpack's run.sh gives the status, and gridrun must end in its own way to unlock the directory.
    if os.path.basename(sys.argv[0]) != "gridrun":
        atexit.register(fail_if_stopped, failures())
        atexit.register(repeat_notices, notices())
