#!/usr/bin/env bash
# Matrix elements and channel weights that vanish, or leave only rounding errors, give what they give in stock.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph

# Colour forbids a gluon and a photon to interfere in one channel. That leaves nothing of u c > u c, and only two
# helicities of u u > u u.
check "an interference is attached" prepared noise 'define q = u c' 'generate q q > q q QCD^2==2' || finish
group=noise/SubProcesses/P1_qq_qq
# Stock's search for live helicities takes minutes here, so there is no recycling. Subprocesses are picked by their PDFs.
# What vanishes is left to the Fortran, so kernels give fewer of the matrix elements than usual.
KERNEL_RATIO=3 check "one that vanishes by colour gives stock's events, and is no fallback" \
    with noise hel_recycling=False mc_grouped_subproc=False ptj=100
check "status names it" prints 'P1_qq_qq_2: its terms cancel' madwarp status noise
check "and not the other subprocess" exits 1 '' grep 'P1_qq_qq_1: its terms' "$group"/ours/log.txt
KERNEL_RATIO=3 JOB_NHEL=1 check "helicities that vanish by colour give stock's events under nhel=1" same_as_stock "$group" 1

# same_channel GROUP CHANNEL: it has stock's events, on kernels. If the survey found it to vanish, it has stock's result.
same_channel() {
    if awk '{ exit !($1 > 1e-20) }' "$1/G$2/results.dat"; then
        same_as_stock "$1" "$2"
    else
        job "$1" "$2" madevent_stock stock && job "$1" "$2" madevent ours && cmp --bytes=60 "$1"/{stock,ours}/results.dat
    fi
}

# every_channel DIR KEY=VALUE...
every_channel() {
    local channel
    with "$@" || return
    for channel in "$1"/SubProcesses/P*/G*; do
        same_channel "${channel%/*}" "${channel##*/G}" || return
    done
}

# Gluons of opposite helicity make no gluon. The Fortran's diagram is exactly zero, and the kernel's is noise.
check "light quarks are attached" prepared quarks 'generate g g > u u~' || finish
check "a channel whose diagram vanishes has stock's result" every_channel quarks sde_strategy=1
check "status names it" prints 'P1_gg_qq_1: it vanishes in a channel' madwarp status quarks
wanted long "more vanishing channels" || finish

JOB_NHEL=1 check "also under nhel=1" every_channel quarks sde_strategy=1 hel_recycling=False nhel=1
check "dijets are attached" prepared jets 'generate p p > j j' || finish
check "each of their channels has stock's result" every_channel jets sde_strategy=1
check "without recycling too, where subprocesses are picked by their PDFs" \
    every_channel jets sde_strategy=1 hel_recycling=False mc_grouped_subproc=False
check "polarised tops are attached, ungrouped" \
    prepared tops 'set group_subprocesses False' 'generate g g > t{L} t~{R}' &&
    check "each of their channels has stock's result" every_channel tops

cancels_in() {
    set_run_card noise "madwarp_precision=$1" && survey noise && prints 'P1_qq_qq_2: its terms cancel' madwarp status noise
}
check "the interference is no fallback in mixed precision" cancels_in mixed
check "nor in single precision" cancels_in single

# A contact term has no channel, and here it alone flips the quarks' helicity.
check "an ungrouped contact interaction is attached" \
    prepared contact 'set group_subprocesses False' 'import model @models@/exotic' 'generate u u~ > t t~ NP=2' || finish
group=contact/SubProcesses/P1_uux_ttx
check "it gives stock's events" with contact
JOB_NHEL=1 check "under nhel=1 stock stops, where every channel's weight is zero" \
    exits 1 'All amp2 are zero' job "$group" 1 madevent_stock stock
JOB_NHEL=1 check "and so does a job on kernels" exits 1 "every channel's weight is zero.*nhel=0" job "$group" 1 madevent ours
finish
