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
check "a gridpack" gridpacks_alike jets

check "an interference is generated" paired quarks 'generate u u~ > u u~ QCD^2==2' 'add process u u~ > d d~ QED^2==4' || finish
has_both_signs() {
    launches_alike quarks signed use_syst=False && gzip -cd quarks.ours/Events/signed/unweighted_events.lhe.gz |
        awk '/^<event/ { getline; signs[$3 < 0] } END { exit !(0 in signs && 1 in signs) }'
}
check "with negative weights" has_both_signs
check "with a bias" launches_alike quarks biased 'bias_module=ptj_bias'

scans() {
    sed -Ei 's/^( *23 )\S+( # MZ)/\1scan:[85,95]\2/' quarks.{stock,ours}/Cards/param_card.dat &&
        both_run quarks '' 'generate_events scan_01 -f' && same_run quarks scan_01 && same_run quarks scan_02
}
check "a scan" scans

# In a launch, stock's chunks are unweighted by unseeded children. In a gridpack they have its seed.
many_channels() {
    paired leptons 'generate e+ e- > mu+ mu- ta+ ta- a' &&
        both_run leptons gridpack=True 'survey many --points=300 --iterations=3 --accuracy=1' 'combine_events' \
            'store_events' 'create_gridpack' &&
        gridpacks_run_alike leptons many 30 && channels=(leptons.ours.pack/madevent/SubProcesses/P*/G*/default_results.dat) &&
        ((${#channels[@]} > 80))
}
check "a gridpack of over 80 channels" many_channels
finish
