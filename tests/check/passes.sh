#!/usr/bin/env bash
# With any one of the compiler's passes off, or all of them, results stay those of the Fortran.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
check "the processes are generated" generated process 'generate g g > t t~ g g @1' \
    'add process u d~ > e+ ve g g @2' 'add process u u~ > u u~ g QCD^2==4 @3' || finish

# The programs print how many operations they took, which tells whether the pass was really off.
flops() { grep -o "$native double.*" check.tap | grep -Eo '[0-9]+ flops' | paste -s; }
changes_work() { echo "$(flops), against $usual" && [[ $(flops) != "$usual" ]]; }

passes=$(madwarp check process --disable-passes '?' 2>&1 | sed -n 's/.*they are //p' | tr -d ' ')
check "the passes are listed" prints , echo "$passes"
check "with every pass" agrees process --points 37
usual=$(flops)
for pass in ${passes//,/ } "$passes"; do
    check "without $pass" agrees process --points 37 --disable-passes "$pass" &&
        check "which changes the work" changes_work
done
finish
