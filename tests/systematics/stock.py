"""stock.py DIR MG5_DIR: runs a directory's own systematics for each line `NAME INPUT OPTION...` of its input.

It leaves NAME.stock.lhe and NAME.stock.log. One process serves all, since MadGraph is slow to start.
"""
import importlib
import sys

sys.path[0] = f"{sys.argv[1]}/bin"
systematics = importlib.import_module("internal.systematics")
# Without a proton beam, it takes alpha_s from the installation.
sys.path.append(sys.argv[2])
for name, events, *options in map(str.split, sys.stdin):
    with open(f"{name}.stock.log", "w", encoding="utf-8") as log:
        systematics.call_systematics([events, f"{name}.stock.lhe", *options], result=log)
