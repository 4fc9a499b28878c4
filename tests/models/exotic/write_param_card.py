"""A launch runs this in the directory's bin/internal/ufomodel, and takes the card that it leaves as the default."""

import shutil
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    shutil.copyfile(here.parents[2] / "Cards/param_card_default.dat", here / "param_card.dat")
