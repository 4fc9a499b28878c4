"""stock.py DIR MG5_DIR: runs MadGraph's own reweighting, on one core, for each line `NAME EVENTS` of its input.

It reads NAME.card, and leaves the events and the log in the folder NAME.stock. One process serves all, and builds the
sample's matrix elements only once, since that takes much longer than these few events.
"""
import importlib
import logging
import os
import shutil
import sys
from pathlib import Path

sys.path[0] = sys.argv[2]
madevent = importlib.import_module("madgraph.interface.madevent_interface")
stock = importlib.import_module("madgraph.interface.reweight_interface")


class Reweighting(stock.ReweightInterface):
    def create_standalone_directory(self, second=False):
        self.is_built = not (self.second_model or self.second_process) and Path(self.me_dir, "rw_me").exists()
        if self.is_built:
            self.has_standalone_dir = True
        else:
            super().create_standalone_directory(second)

    def compile(self):
        if not self.is_built:
            super().compile()


cases = [line.split() for line in sys.stdin]
sys.stdin = open(os.devnull, encoding="utf-8")
mother = madevent.MadEventCmdShell(os.path.abspath(sys.argv[1]), force_run=True)
mother.options.update(run_mode=0, nb_core=1)
mother.set_run_name("run_01")
for name, events in cases:
    folder = Path(f"{name}.stock").resolve()
    folder.mkdir()
    copy = shutil.copyfile(events, folder / ("in.lhe.gz" if events.endswith(".gz") else "in.lhe"))
    stock.logger.handlers = [logging.FileHandler(folder / "log")]
    stock.logger.setLevel(logging.INFO)
    step = Reweighting(str(copy), mother=mother)
    step.me_dir, step.haspiping = mother.me_dir, False
    step.import_command_file(f"{name}.card")
    step.do_quit("")
