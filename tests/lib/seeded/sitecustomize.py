"""From 80 channels MadGraph unweights in child processes that have no seed. With this folder on PYTHONPATH, each child
takes over its parent's random numbers and hands them back. The file `seeded_children` gains a line for each."""
import pickle
import random
import subprocess
from pathlib import Path

CHILD = """import atexit, pickle, random, runpy, sys
sys.argv, path = sys.argv[2:], sys.argv[1]
random.setstate(pickle.load(open(path, "rb")))
atexit.register(lambda: open(path, "wb").write(pickle.dumps(random.getstate())))
runpy.run_path(sys.argv[0], run_name="__main__")
"""
STATE, TALLY = Path("random_state").resolve(), Path("seeded_children").resolve()


def run_child(program, arguments):
    STATE.write_bytes(pickle.dumps(random.getstate()))
    subprocess.run([program, "-c", CHILD, str(STATE), *arguments], check=True, stdout=subprocess.DEVNULL)
    random.setstate(pickle.loads(STATE.read_bytes()))
    with TALLY.open("a") as tally:
        print(*arguments, file=tally)


class SeededPopen(subprocess.Popen):
    def __init__(self, args, *more, **options):
        if isinstance(args, list) and args[2:3] == ["combine_events_partial"]:
            run_child(args[0], args[1:])
            args = ["true"]
        super().__init__(args, *more, **options)


subprocess.Popen = SeededPopen
