#!/usr/bin/env bash
# With any one of the compiler's passes off, or all of them, results stay those of the Fortran.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"
wanted long "each pass off" || finish

need_madgraph
check "the processes are generated" generated process 'generate g g > t t~ g g @1' \
    'add process u d~ > e+ ve g g @2' 'add process u u~ > u u~ g QCD^2==4 @3' || finish

# The programs print how many operations they took, which tells whether the pass was really off.
flops() { grep -o "$native double.*" check.tap | grep -Eo '[0-9]+ flops' | paste -s; }
changes_work() { echo "$(flops), against $usual" && [[ $(flops) != "$usual" ]]; }

passes=$(madwarp check process --disable-passes '?' 2>&1 | sed -n 's/.*they are //p' | tr -d ' ')
check "the passes are listed" prints , echo "$passes"
check "with every pass" agrees process --points 37
check "lone events get helicity lanes in each subprocess" prints '^[3-9]$' grep -Ec '# +[1-9][0-9]* lone events' <(grep -A 3 "$native double" check.tap)
usual=$(flops)
# A vertex that is not taken apart, or currents that do not merge, cost only time; this is where that shows.
read -r gluons _ leptons _ <<<"$usual"
check "the work is no more than it was" test "$gluons" -lt 268000 -a "$leptons" -lt 22000
for pass in ${passes//,/ } "$passes"; do
    [[ $pass != colour-basis ]] || continue
    check "without $pass" agrees process --points 37 --disable-passes "$pass" &&
        check "which changes the work" changes_work
done

# Only gluons have flows that are sums of others. Parity of a whole process needs every width to be zero.
check "gg>ggg is generated" generated jets 'generate g g > g g g' && set_run_card jets global_flag=-O0 || finish
check "a GPU's kernels give its bits, with parity and few flows" emulation_agrees jets --points 5
usual=$(flops)
for pass in parity colour-basis; do
    check "without $pass" agrees jets --points 5 --disable-passes "$pass" &&
        check "which takes more work" test "$(flops | cut -d ' ' -f 1)" -gt "${usual%% *}"
done

# products_after PASS: the dot products of all flows, in the dump that follows that pass for sde_strategy 1.
products_after() {
    sed -En "/^== after $1( with AMP2)?(, which is off)?\$/,/^\$/p" dumped/passes.txt | grep '^flow' | grep -o '\.c' | wc -l
}
dumps() {
    madwarp compile "$srcdir/examples/top_pairs" --output dumped --backend reference --dump-passes "$@" || return
    for pass in ${passes//,/ }; do
        grep -m 1 -E "^== after $pass( |,|\$)" dumped/passes.txt || return
    done
    before=$(products_after split) after=$(products_after merge)
    echo "merge takes $before products to $after"
}
merges() { dumps && ((0 < after && after < before)); }
does_not_merge() { dumps --disable-passes merge && ((0 < after && after == before)); }
check "each pass has a dump, in which merge is seen to save products" merges
check "unless it is off" does_not_merge

# For the gluons, this layout's queues are too long for the short fields of shared memory.
emulated+=,emulated:events=8:threads=64:passes=64:momenta=recomputed:currents=recomputed
check "a GPU's kernels give the same bits" emulation_agrees process --points 5
check "and without any pass" emulation_agrees process --points 5 --disable-passes "$passes"

# Up and down quarks differ here only in the name of a coupling.
check "p p > a a is generated" generated photons 'generate p p > a a' || finish
one_plan() {
    madwarp compile photons --output kernels --backend reference | grep -c compiled | grep -x 2 &&
        nm kernels/libmadwarp_kernels.a | grep -c ' plan_P' | grep -x 1
}
check "subprocesses of one structure share a plan" one_plan
check "and each has its own couplings" agrees photons
finish
