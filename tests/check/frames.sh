#!/usr/bin/env bash
# Recycled code lacks the amplitudes that vanish in the frame of its jobs, so `madwarp check` compares it there.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph

# differs_in_frame DIR FRAME_ID: shows that the directory's recycled code does depend on the frame.
differs_in_frame() {
    sed -i "s/FRAME_ID = .*/FRAME_ID = $2/" "$1/Source/run_card.inc" &&
        exits 1 '^#   matrix element at point' madwarp check "$1" --backend reference
}

check "u g > e+ e- u is launched" launched collision hel_zeroamp=True 'generate u g > e+ e- u' || finish
check "it agrees" agrees collision
check "but would not in the leptons' frame" differs_in_frame collision 24

check "it is launched in the leptons' frame" launched leptons 'hel_zeroamp=True me_frame=[3,4]' 'generate u g > e+ e- u' || finish
check "it agrees" agrees leptons
finish
