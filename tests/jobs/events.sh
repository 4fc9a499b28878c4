#!/usr/bin/env bash
# One iteration from stock's grid and seed gives stock's events, and the batch's shape never changes a byte.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph

# gives_stock_events NAME 'KEY=VALUE ...' COMMAND...
gives_stock_events() {
    launched "$@" && attach_beside_stock "$1" && all_same_as_stock "$1"
}

# same_at_every_shape GROUP: three iterations, so that the grid adapts.
same_at_every_shape() {
    local channel shape JOB_POINTS='1000 3 3'
    channel=$(leading_channel "$1")
    job "$1" "$channel" madevent usual || return
    for shape in 1x1 3x1 32x10 32x100000; do
        MADWARP_WARP_SIZE=${shape%x*} MADWARP_NB_WARP=${shape#*x} job "$1" "$channel" madevent shaped &&
            grep "warp_size ${shape%x*}, nb_warp ${shape#*x}," "$1/shaped/log.txt" &&
            cmp "$1"/{usual,shaped}/events.lhe && cmp "$1"/{usual,shaped}/ftn26 || return
    done
}

# The log's tallies of subprocesses are compared too.
same_bytes_in_fortran() {
    local channel JOB_POINTS='1000 3 3'
    channel=$(leading_channel "$1")
    job "$1" "$channel" madevent_stock stock &&
        MADWARP_BACKEND=fortran MADWARP_STANDINS=none MADWARP_NB_WARP=200 job "$1" "$channel" madevent ours &&
        grep -E '^madwarp: 0 matrix .* [1-9][0-9]* batches' "$1/ours/log.txt" &&
        cmp "$1"/{stock,ours}/events.lhe && cmp "$1"/{stock,ours}/ftn26 &&
        diff <(grep -A2 '^ Relative' "$1/stock/log.txt") <(grep -A2 '^ Relative' "$1/ours/log.txt")
}

# launches_both_ways DIR: by bin/generate_events and by mg5_aMC, on kernels, and with stock's cross-section.
launches_both_ways() {
    local run
    unset MAKEFLAGS
    launch "$1" direct && run_madgraph "launch $1 -n through" 0 >"$1.log" 2>&1
    for run in direct through; do
        count_events "$1/Events/$run/unweighted_events.lhe.gz" &&
            grep -Em1 '^madwarp: [0-9]{3,} matrix elements on kernels' "$1/Events/$run/madwarp.log" || return
        gzip -cd "$1"/Events/{run_01,"$run"}/unweighted_events.lhe.gz |
            awk '/^<init>/ { n++; getline; while ((getline) && !/^</) { sum[n] += $1; variance += $2 ^ 2 } }
                 END { print sum[1], sum[2], sqrt(variance); exit !(n == 2 && (sum[1] - sum[2]) ^ 2 < 16 * variance) }' ||
            return
    done
}

check "gg>tt gives stock's events" gives_stock_events ggtt '' 'generate g g > t t~'
rm -f ggtt/SubProcesses/P*/G2/ftn2[56] # as a launch does once it has refined a channel
check "check --events agrees" prints "^ok .*channel 2 gives stock's events$" madwarp check --events ggtt
times_jobs() {
    madwarp bench --jobs --json ggtt | jq -e 'last | .group == "all" and .points > 1000 and .speed_up > 0'
}
check "bench --jobs times whole jobs" times_jobs

check "pp>ttj, with mirrors, gives stock's events" gives_stock_events ppttj '' 'generate p p > t t~ j'
check "pp>e+e- with 0 and 1 jets under MLM gives stock's events" \
    gives_stock_events dy01 use_syst=True 'generate p p > e+ e-' 'add process p p > e+ e- j'
for group in ppttj/SubProcesses/P1_gq_ttxq dy01/SubProcesses/P2_gq_llq; do
    check "${group##*/}: every shape gives the same bytes" same_at_every_shape $group
    check "${group##*/}: the driver alone gives stock's bytes" same_bytes_in_fortran $group
done

if wanted long "more processes, g g > t t~ g g among them"; then
    check "e+e->mu+mu- gives stock's events" gives_stock_events eemm '' 'generate e+ e- > mu+ mu-'
    check "gg>ttg gives stock's events" gives_stock_events ggttg '' 'generate g g > t t~ g'
    check "pp>e+e-j gives stock's events" gives_stock_events ppeej '' 'generate p p > e+ e- j'
    check "gg>ttgg gives stock's events" gives_stock_events ggttgg '' 'generate g g > t t~ g g'
    # A launch leaves this channel to its mirror image, so it has no grid yet.
    JOB_POINTS='2000 3 3' job ggttgg/SubProcesses/P1_gg_ttxgg 104 madevent_stock G104
    check "gg>ttgg, channel 104, has stock's colours" same_as_stock ggttgg/SubProcesses/P1_gg_ttxgg 104
    check "a decay chain gives stock's events" gives_stock_events chain '' 'generate u u~ > t t~, t > b e+ ve'
    check "a decay gives stock's events" gives_stock_events decay '' 'generate t > b e+ ve'
    check "an interference gives stock's events" gives_stock_events interference '' 'generate u u~ > u u~ QCD^2==2'
fi
if wanted all "their whole launches"; then
    for name in eemm ggtt ggttg ppttj ppeej dy01 ggttgg; do
        check "$name is launched both ways" launches_both_ways $name
    done
fi
finish
