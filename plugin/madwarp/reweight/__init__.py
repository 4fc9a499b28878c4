"""Reweighting, for a launch (step.py) and for `madwarp reweight` (command.py). The Python turns the card into points,
and has a module built for each theory. madwarp-events then goes through the file."""
