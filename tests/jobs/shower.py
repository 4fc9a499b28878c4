"""Showers and hadronises shower.lhe with Pythia 8, and counts the events that became many particles."""

import pythia8


def main() -> None:
    pythia = pythia8.Pythia("", False)
    for setting in ("Beams:frameType = 4", "Beams:LHEF = shower.lhe", "Print:quiet = on"):
        pythia.readString(setting)
    if not pythia.init():
        raise SystemExit("Pythia did not accept the file")
    showered = 0
    while pythia.next():
        showered += pythia.event.nFinal() > 50
    print(showered, "events were showered")


main()
