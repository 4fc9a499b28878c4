#!/usr/bin/env bash
# g g > t t~ g g g, whose 120 colour flows and 1240 diagrams take paths that no smaller process does.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

wanted long "the values of g g > t t~ g g g" || finish
need_madgraph
check "gg>ttggg is generated" generated heavy 'generate g g > t t~ g g g' && set_run_card heavy global_flag=-O0 || finish
check "its kernels agree with its Fortran, in every precision" agrees heavy --points 8 --precision double,mixed,single
check "a GPU's kernels give the same bits" emulation_agrees heavy --points 2
finish
