#!/usr/bin/env bash
# With the Fortran's matrix element, whole launches and gridpacks write stock's files.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/launches.sh"

wanted long "whole launches give stock's files" || finish
need_madgraph
unset MAKEFLAGS

# paired DIR COMMAND...
paired() {
    generated "$@" && set_run_card "$1" nevents=300 global_flag=-O0 && make_pair "$1"
}

check "Drell-Yan with a jet is generated" paired jets 'generate u u~ > e+ e-' 'add process u u~ > e+ e- g' || finish
check "under MLM" launches_alike jets merged 'ickkw=1 xqcut=20'
check "with event_norm=sum" launches_alike jets summed event_norm=sum

falls_short() {
    both_run jets 'event_norm=average nevents=50000' 'survey short' 'combine_events' 'store_events' && same_run jets short &&
        (($(count_events jets.ours/Events/short/unweighted_events.lhe.gz) < 50000))
}
check "a run that falls short of its events" falls_short

runs_twice() {
    both_run jets nevents=300 'multi_run 2 twice -f' && same_file jets.{stock,ours}/Events/twice/unweighted_events.lhe.gz &&
        same_run jets twice_1
}
check "multi_run" runs_twice

scans() {
    sed -Ei.kept 's/^( *23 )\S+( # MZ)/\1scan:[85,95]\2/' jets.{stock,ours}/Cards/param_card.dat &&
        both_run jets '' 'generate_events scan_01 -f' && same_run jets scan_01 && same_run jets scan_02 &&
        mv jets.stock/Cards/param_card.dat{.kept,} && mv jets.ours/Cards/param_card.dat{.kept,}
}
check "a scan" scans
check "a gridpack" gridpacks_alike jets

check "an interference is generated" paired quarks 'generate u u~ > u u~ QCD^2==2' || finish
has_negative_weights() {
    launches_alike quarks signed use_syst=False &&
        gzip -cd quarks.ours/Events/signed/unweighted_events.lhe.gz | awk '/^<event/ { getline; found += $3 < 0 } END { exit !found }'
}
check "with negative weights" has_negative_weights
check "with a bias" launches_alike quarks biased bias_module=ptj_bias

check "processes with over 80 channels are generated" paired many 'generate e+ e- > e+ e- u u~ a / z h' \
    'add process e+ e- > e+ e- t t~ a / z h' || finish
has_many_channels() {
    PYTHONPATH=$srcdir/tests/lib/seeded both_run many 'nevents=20 hel_recycling=False' \
        'survey chunked --points=40 --iterations=1' combine_events store_events &&
        same_run many chunked && grep -q many.stock seeded_children && ! grep many.ours seeded_children
}
check "with stock's children seeded" has_many_channels
finish
