#!/usr/bin/env bash
# A gridpack that was made in an attached directory, on machines that have less than the one that made it.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
unset MAKEFLAGS
chmod a+x "$scratch"

make_gridpack() {
    generated process 'generate g g > t t~' && madwarp attach process &&
        set_run_card process gridpack=True iseed=1 use_syst=False && launch process
    mkdir pack && tar -xzf process/run_01_gridpack.tar.gz -C pack &&
        link_both process && cp process/SubProcesses/P1_gg_ttx/madevent_stock . && rm -rf process
}

# A PATH with no compiler, no make and no madwarp.
make_bare_path() {
    mkdir bare && ln -s /usr/bin/* bare &&
        rm -f bare/{*gcc*,cc,*g++*,c++,*clang*,*fortran*,f77,f95,make,*make,ld,*-ld,madwarp}
}

# generates FOLDER SEED [COMMAND...]: runs the gridpack there, under that command.
generates() {
    mkdir -p "$1" && chmod a+w "$1" && (cd "$1" && PATH=$scratch/bare "${@:3}" "$scratch/pack/run.sh" 200 "$2") &&
        (($(count_events "$1/events.lhe.gz") == 200)) &&
        grep -E '^madwarp: [0-9]{3,} matrix elements on kernels' "$1/madwarp.log"
}

# newest_versions PROGRAM...: of each library whose symbols have versions, the newest that is asked for.
newest_versions() {
    objdump -p "$@" | grep -Eo '\b(GLIBC|GFORTRAN|GCC)_[0-9.]+' | sort -ruV | sort -s -u -t_ -k1,1
}

# needs_none PATTERN: its libraries are all found, and none matches.
needs_none() {
    ldd "$group"/madevent >needed && grep 'libc\.so' needed && ! grep -E "not found|$1" needed
}

group=pack/madevent/SubProcesses/P1_gg_ttx
check "a gridpack is made" make_gridpack && make_bare_path || finish
check "it needs no GLib" needs_none glib-2
check "it asks for no newer libraries than stock" \
    diff <(newest_versions madevent_stock) <(newest_versions madevent_stock "$group"/madevent pack/madevent/lib/madwarp/*.so*)
check "it runs without a compiler, and keeps a record beside its events" generates pack 7
events_in() { gzip -cd "$1" | sed -n '/^<init>/,$p'; }
same_without_plugin() {
    grep 'step gridpack: restore_grids by madwarp' pack/madwarp.log && grep 'step gridpack: run_jobs by madwarp' pack/madwarp.log &&
        events_in pack/events.lhe.gz >ours.lhe && MADWARP_STANDINS=all,-gridpack,-combine generates pack 7 &&
        ! grep '^madwarp: step' pack/madwarp.log && events_in pack/events.lhe.gz | cmp - ours.lhe
}
check "MadGraph's own scripts and combining give the same events as the plugin" same_without_plugin
cleaned_status() {
    cp -a pack cleaned && (cd cleaned/madevent && bin/clean4grid)
    [[ ! -e cleaned/${group#pack/}/matrix1_orig.f ]] && madwarp status cleaned/madevent >said &&
        grep 'P1_gg_ttx was linked with madwarp, and its sources were cleaned' said &&
        madwarp status --json cleaned/madevent | jq -e '.subprocesses == [] and .last_run.on_kernels > 100'
}
check "status reports on it, once its sources are cleaned" cleaned_status
MADWARP_BACKEND=cppnone MADWARP_PRECISION=single check "it runs with other settings" generates pack 8
check "and has their kernels" grep 'backend cppnone, precision single' pack/madwarp.log

# A job looks for the card only after some seconds on the processor. Batches of one event take them sooner.
goes_on_without_card() {
    local waited status=1
    mkdir "$group"/long && printf '%s\n' '10000000 1 1' 0.001 2 1 0 2 >"$group"/long/input || return
    (cd "$group"/long && TMPDIR=$PWD MADWARP_WARP_SIZE=1 MADWARP_NB_WARP=1 exec ../madevent <input >log.txt 2>&1) &
    for ((waited = 0; status != 0 && waited < 600; waited++)); do
        sleep 1
        kill -0 $! || return
        ! grep 'going on with cpp.* alone' "$group"/long/log.txt || status=0
    done
    sleep 1
    kill $! && return "$status"
}
for gpu in cuda hip; do
    grep -q "WITH_${gpu^^} 1" "$builddir/config.h" && [[ ! -e /dev/nvidiactl && ! -e /dev/kfd ]] ||
        { skip "a gridpack for $gpu without its card" "this needs that backend, and no card" && continue; }
    check "it holds kernels for $gpu" grep -aq "codelets_${gpu}_double" "$group"/madevent
    check "and needs no library of the GPU's" needs_none 'libcuda|libamdhip'
    check "a job that asks for the missing card stops" \
        exits 1 "stopped: backend $gpu" env -C pack MADWARP_BACKEND=$gpu ./run.sh 200 10
    wanted all "a long job without its card" && check "a long job goes on without it" goes_on_without_card
    break
done

stops_visibly() {
    rm -f pack/events.lhe.gz
    (cd pack && MADWARP_BACKEND=nothing exits 1 'madwarp: stopped' ./run.sh 200 9) && [[ ! -e pack/events.lhe.gz ]]
}
check "a job that is stopped fails run.sh, and leaves no events" stops_visibly
check "the next run is not held up by it" generates pack 9

dies_visibly() {
    mv "$group"/madevent kept && printf '#!/bin/sh\nexit 3\n' >"$group"/madevent && chmod +x "$group"/madevent &&
        (cd pack && exits 1 'madwarp: stopped: the run has failed' ./run.sh 200 9)
    local status=$?
    mv kept "$group"/madevent && return "$status"
}
check "so does a job that dies" dies_visibly

# madevent finds that number by the name that it was called by.
has_process_number() {
    gzip -cd "$1/events.lhe.gz" | awk 'first { wrong += $2 != 1; events++ } { first = /^<event/ } END { exit wrong || !events }'
}
long_name=$(printf 'long%.0s' {1..40})
in_odd_place() {
    local place="a blank/$long_name/$long_name"
    mkdir -p "$place" && cp -a pack/. "$place" && (cd "$place" && ./run.sh 200 10) && has_process_number "$place"
}
check "events keep their process number under a long path with a blank" in_odd_place

# Modes do not stop root.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
runs_read_only() {
    local before first second
    rm -f pack/madevent/{error,RunWeb}
    (cd pack/madevent && bin/internal/restore_data default) && chmod -R a+rX,a-w pack || return
    before=$(fingerprint pack)
    generates first 11 "${unprivileged[@]}" &
    first=$!
    generates second 12 "${unprivileged[@]}" &
    second=$!
    wait "$first" && wait "$second" && [[ $(fingerprint pack) == "$before" ]]
}
check "it runs read-only, twice at once" runs_read_only
check "and runs each job once" diff <(grep '^job ' first/madwarp.log | sort) <(grep '^job ' first/madwarp.log | sort -u)
read_only_from_afar() {
    mkdir -p "$long_name/$long_name" && cp -a pack "$long_name/$long_name" && mkdir -m 777 third &&
        (cd third && "${unprivileged[@]}" "../$long_name/$long_name/pack/run.sh" 200 13) && has_process_number third
}
check "and keeps the process number from a long path" read_only_from_afar
chmod -R u+w pack "$long_name"

runs_on_nehalem() {
    printf '%s\n' '#!/bin/sh' 'exec qemu-x86_64 -cpu Nehalem ../madevent' >"$group"/emulated && chmod +x "$group"/emulated &&
        JOB_POINTS='300 1 1' job "$group" 2 emulated old && grep 'backend cppsse4' "$group"/old/log.txt &&
        ran_on_kernels "$group"/old/log.txt && JOB_POINTS='300 1 1' job "$group" 2 madevent new &&
        same_events "$group"/{old,new}/events.lhe
}
if [[ $(uname -m) == x86_64 ]]; then
    need_packages qemu-user
    check "it runs on a Nehalem" runs_on_nehalem
else
    skip "a run on a Nehalem" "this needs x86-64"
fi
finish
