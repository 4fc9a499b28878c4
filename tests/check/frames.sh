#!/usr/bin/env bash
# Recycled code lacks the amplitudes that vanish in the frame of its jobs, so `madwarp check` compares it there.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph

# MadGraph 2.9 drops those amplitudes by default. 3.5.7 asks an empty routine for
# their list, and so drops none until that call is mended.
launched_with_zeroamp() {
    generated process 'generate u g > e+ e- u' &&
        sed -i 's/CALL PRINT_ZERO_AMP1/CALL PRINT_ZERO_AMP_1/' process/SubProcesses/P1_qg_llq/auto_dsig.f &&
        set_run_card process nevents=100 iseed=1 use_syst=False hel_zeroamp=True && launch process
}

# differs_in_frame DIR FRAME_ID: shows that the directory's recycled code does depend on the frame.
differs_in_frame() {
    sed -i "s/FRAME_ID = .*/FRAME_ID = $2/" "$1/Source/run_card.inc" &&
        exits 1 '^#   matrix element at point' madwarp check "$1" --backend reference
}

check "u g > e+ e- u is launched" from_cache collision launched_with_zeroamp || finish
check "it agrees" agrees collision
check "but would not in the leptons' frame" differs_in_frame collision 24
finish
