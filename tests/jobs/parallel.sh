#!/usr/bin/env bash
# Launches and makes that run at once, in two directories, and share one empty cache of kernels.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
unset MAKEFLAGS
check "pp>tt is attached" prepared first 'generate p p > t t~' || finish
set_run_card first nevents=200 && cp -a first second
export XDG_CACHE_HOME=$scratch/cache
cache=$XDG_CACHE_HOME/madwarp/kernels

# at_once FUNCTION ARGUMENT...: one call for each argument, from an empty cache, which they fill.
at_once() {
    local argument job jobs=() status=0
    rm -rf "$cache"
    for argument in "${@:2}"; do
        "$1" "$argument" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || status=1; done
    ((status == 0)) && ls "$cache"/*
}

# On two cores MadGraph builds both P directories at once.
launch_on_two_cores() {
    "$1/bin/generate_events" -f shared --multicore --nb_core=2 </dev/null &&
        (($(count_events "$1/Events/shared/unweighted_events.lhe.gz") == 200)) &&
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "$1/Events/shared/madwarp.log"
}

make_on_two_cores() {
    make --silent --jobs=2 --directory="$1" madevent
}

check "two launches share the cache" at_once launch_on_two_cores first second || finish
check "and give the same events" same_events {first,second}/Events/shared/unweighted_events.lhe.gz
check "stock's programs are linked" link_both first
rm -r {first,second}/{lib/madwarp/kernels,SubProcesses/P*/madevent}
check "four makes share it" at_once make_on_two_cores {first,second}/SubProcesses/P*/
check "and their programs give stock's events" all_same_as_stock first
finish
