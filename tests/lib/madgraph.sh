# shellcheck shell=bash
# Real directories for shell tests. Source it after tap.sh:
#
#     need_madgraph
#     check "gg>tt is generated" generated ggtt 'generate g g > t t~' || finish
#
# Directories are made once and kept under XDG_CACHE_HOME/madwarp/tests, keyed by all that went into them. A
# test always gets a copy of its own.

: "${srcdir:?source tap.sh first}"
directory_cache=${XDG_CACHE_HOME:-$HOME/.cache}/madwarp/tests

# Sets $madgraph, or ends the test: as skipped, or as failed where CI=true.
need_madgraph() {
    madgraph=$("$srcdir/scripts/find-madgraph" 2>find-madgraph.log) ||
        unavailable "cases that need MadGraph" "$(tail -n 1 find-madgraph.log)"
}

# run_madgraph COMMAND...: runs MadGraph's commands in the present folder. Its status tells nothing.
run_madgraph() {
    printf '%s\n' 'set automatic_html_opening False' 'set run_mode 0' 'set nb_core 1' "$@" >commands.mg5
    python3 "$madgraph" commands.mg5 </dev/null
}

# set_run_card DIR KEY=VALUE...: replaces each key's line, or adds one.
set_run_card() {
    local card=$1/Cards/run_card.dat setting
    [[ -z $(tail -c 1 "$card") ]] || echo >>"$card" # 2.9 leaves its last line open
    for setting in "${@:2}"; do
        sed -Ei "/^[^#!]*=[[:space:]]*${setting%%=*}([[:space:]!#]|\$)/Id" "$card"
        echo " ${setting#*=} = ${setting%%=*}" >>"$card"
    done
}

# count_events FILE: the events in an LHE file, compressed or not.
count_events() {
    gzip -cdf "$1" | grep -c '^<event'
}

# launch DIR [RUN_NAME]: a whole launch on one core, which fails unless it leaves events.
launch() {
    local run=${2:-run_01}
    "$1/bin/generate_events" -f "$run" --multicore --nb_core=1 </dev/null || return
    count_events "$1/Events/$run/unweighted_events.lhe.gz"
}

# from_cache DESTINATION MAKER ARGUMENT...: copies the folder `process` that MAKER leaves in an empty folder.
from_cache() {
    local key entry
    key=$({
        printf '%s\n' "$madgraph" "${@:2}"
        cat "${madgraph%/bin/*}/VERSION"
        [[ $* != *@models@* ]] || find "$srcdir/tests/models" -name '*.py' -print0 | sort -z | xargs -0 cat
    } | sha256sum)
    entry=$directory_cache/${key:0:20}
    mkdir -p "$directory_cache"
    (
        flock 9
        [[ ! -e $entry/complete ]] || exit 0
        rm -rf "$entry" && mkdir "$entry" && cd "$entry" || exit
        "${@:2}" >log 2>&1 9>&- && touch complete && exit
        cat log
        exit 1
    ) 9>"$entry.lock" && cp -a "$entry/process" "$1"
}

make_generated() {
    # MadGraph writes into a model's folder, so it gets a copy.
    [[ $* != *@models@* ]] || { cp -R "$srcdir/tests/models" models && chmod -R u+w models; } || return
    run_madgraph "${@//@models@/$PWD/models}" 'output process -nojpeg'
    [[ -s process/SubProcesses/subproc.mg && -e process/Cards/run_card.dat ]]
}

make_launched() {
    local settings
    read -ra settings <<<"$1"
    generated process "${@:2}" &&
        set_run_card process nevents=200 iseed=1 use_syst=False "${settings[@]}" &&
        launch process
}

# generated DESTINATION COMMAND...: what MadGraph writes after these commands, which stop short of `output`.
# In a command, @models@ stands for tests/models.
generated() {
    from_cache "$1" make_generated "${@:2}"
}

# launched DESTINATION 'KEY=VALUE ...' COMMAND...: the same after one stock launch, run_01, with those run_card
# settings on top of nevents=200, iseed=1 and use_syst=False.
launched() {
    from_cache "$1" make_launched "${@:2}"
}
