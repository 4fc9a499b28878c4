#!/usr/bin/env bash
# run_cards give madwarp the settings that MadGraph's own parser finds in them.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"

need_madgraph
check "gg>tt is generated" generated process 'generate g g > t t~' || finish

compare() {
    python3 -O "$srcdir/tests/jobs/run_cards.py" process "$@"
}
check "cards as people write them are read as MadGraph reads them, and survive its rewriting" compare
finish
