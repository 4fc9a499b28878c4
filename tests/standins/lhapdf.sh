#!/usr/bin/env bash
# The `pdf` stand-in in front of LHAPDF. That comes from conda-forge, so this is among the slow cases.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/standins/common.sh"

wanted long "stand-ins with LHAPDF" || finish
need_madgraph
. "$srcdir/tests/lib/downstream.sh"
export LHAPDF_DATA_PATH=$PWD/pdfs LD_LIBRARY_PATH=$PWD/libraries
unset MAKEFLAGS

prepare() {
    mkdir libraries && ln -s "$tools"/lib/lib{LHAPDF,stdc++}.so* libraries && make_pdf_set &&
        generated process 'generate p p > e+ e- j' &&
        set_run_card process nevents=100 iseed=1 use_syst=False pdlabel=lhapdf lhaid=247000 &&
        echo "lhapdf = $tools/bin/lhapdf-config" >>process/Cards/me5_configuration.txt &&
        launch process && attach_beside_stock process
}

# same_with_lhapdf GROUP
same_with_lhapdf() {
    local channel
    channel=$(leading_channel "$1")
    job "$1" "$channel" madevent_stock stock && job "$1" "$channel" madevent ours && grep -q LHAPDF "$1/ours/log.txt" &&
        same_bytes "$1/stock" "$1/ours" && served "$1/ours" | grep -w pdf &&
        grep -E 'LHAPDF gave all flavours of [0-9]{4,} points' "$1/ours/log.txt"
}

check "a directory is launched with LHAPDF, and attached" prepare || finish
for group in process/SubProcesses/P*; do
    check "${group##*/} gives stock's bytes" same_with_lhapdf "$group"
done

check "all flavours at once are stock's, inside and outside the grid" probe "$group"
finish
