#!/usr/bin/env bash
# Whole launches of an attached directory, as a user makes them.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"

need_madgraph
unset MAKEFLAGS
check "gg>tt is launched by stock" launched process '' 'generate g g > t t~' || finish
group=SubProcesses/P1_gg_ttx

events_of() {
    gzip -cd "$1/unweighted_events.lhe.gz" | sed -n '/^<init>/,$p'
}

# relaunch DIR RUN [KEY=VALUE...]: with stock's seed, which a launch takes out of the card.
relaunch() {
    set_run_card "$1" iseed=1 "${@:3}" && prints '^200$' launch "$1" "$2"
}

# same_bytes RUN RUN
same_bytes() {
    cmp <(events_of "$1") <(events_of "$2")
}

# cross_sections_agree RUN RUN: within three times the error.
cross_sections_agree() {
    paste <(events_of "$1" | sed -n 3p) <(events_of "$2" | sed -n 3p) |
        awk '{ print; exit !($1 > 0 && ($1 - $5) ^ 2 < 9 * ($2 ^ 2 + $6 ^ 2)) }'
}

# lacks PATTERN FILE...: the files can be read, and none matches.
lacks() {
    grep "$@"
    (($? == 1))
}

grids=$(cat process/"$group"/G*/ftn2? | cksum)
check "it is attached" madwarp attach process
check "attach keeps the grids" test "$grids" = "$(cat process/$group/G*/ftn2? | cksum)"
cp process/Cards/run_card.dat plain_card.dat

check "bin/generate_events works" relaunch process usual
check "the cross-section is stock's" cross_sections_agree process/Events/{run_01,usual}
record=process/Events/usual/madwarp.log
check "the record has the version, backend, precision and shape" \
    grep -E '^madwarp: version [0-9.]+, backend cpp.*, precision double, warp_size [0-9]+, nb_warp [0-9]+' $record
check "and the environment's overrides" grep 'madwarp_fallback is error, from MADWARP_FALLBACK' $record
check "status sums the run" prints '[1-9] jobs: [0-9]{5,} matrix elements on kernels' madwarp status process

# fails_visibly PATTERN VARIABLE=VALUE SCRIPT [COMMAND]
fails_visibly() {
    exits 1 . env "$2" "process/bin/$3" "${@:4}" -f failed --multicore --nb_core=1 && grep "$1" process/error &&
        ! ls process/Events/failed/*.lhe*
}
check "a build that is stopped fails the launch" fails_visibly 'madwarp: .*half' MADWARP_PRECISION=half generate_events
cp process/$group/matrix1_orig.f unedited.f
sed -i 's/^ *JAMP(:,:) = .*/&\n      IF (P(0,1).LT.0D0) STOP/' process/$group/matrix1_orig.f
check "so does a fallback" fails_visibly 'madwarp: .*madwarp_fallback is error' MADWARP_FALLBACK=error generate_events
check "also from bin/madevent" fails_visibly 'madwarp: .*madwarp_fallback is error' MADWARP_FALLBACK=error madevent launch
check "whose next command does not inherit the failure" prints 'generate_events' process/bin/madevent help
cp unedited.f process/$group/matrix1_orig.f

check "the shape comes from the run_card" relaunch process shaped vector_size=3 nb_warp=1d1 madwarp_backend="'Cpp'" my_own=2
check "the jobs used it" grep 'warp_size 3, nb_warp 10,' process/Events/shaped/madwarp.log
check "the events are the same bytes" same_bytes process/Events/{usual,shaped}

check "the keys can change" relaunch process fortran madwarp_backend=fortran madwarp_standins=none nb_warp=auto
check "the driver alone gives stock's bytes" same_bytes process/Events/{run_01,fortran}

tar -c process | (mkdir elsewhere && tar -x -C elsewhere) && mv elsewhere/process moved && mv process gone
check "a moved madevent runs" job moved/"$group" 2 madevent ours
cp plain_card.dat moved/Cards/run_card.dat
check "a moved directory is launched with a card that lacks our keys" relaunch moved plain
check "the events are the same bytes" same_bytes moved/Events/{usual,plain}

kernels=$(stat -c %y moved/lib/madwarp/kernels/*.a)
# This launch has no plugin, and on a login node would add the kernels for a cluster.
path_without laptop condor_submit sbatch qsub bsub
PATH=$PWD/laptop run_madgraph 'launch moved -n scan' 'set mt scan:[150, 200]' 'set iseed 1' 0 >scan.log 2>&1
scans_on_kernels() {
    local run
    for run in moved/Events/scan*/; do
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "$run/madwarp.log" || return
    done
    awk '/^scan/ { xs[++n] = $3 } END { print xs[1], xs[2]; exit !(n == 2 && xs[1] > 3 * xs[2]) }' moved/Events/scan*.txt
}
check "mg5_aMC's launch scans a mass on kernels" scans_on_kernels
check "with no kernel rebuilt" test "$kernels" = "$(stat -c %y moved/lib/madwarp/kernels/*.a)"
link_both moved >/dev/null
check "the edited param_card gives stock's events" all_same_as_stock moved

asks_for_single() {
    ! MADWARP_PRECISION=single job moved/"$group" 2 madevent ours && grep 'stopped: .*single.*--static' moved/"$group"/ours/log.txt
}
check "a job that asks for kernels that were not built says how to build them" asks_for_single
check "--static builds all" madwarp attach moved --static && check "and links" relink moved
readelf -d moved/"$group"/madevent >needed
check "madevent then needs libc" grep libc needed && check "and no file of ours" lacks madwarp needed
MADWARP_BACKEND=cppnone MADWARP_PRECISION=single job moved/"$group" 2 madevent ours
check "and has every backend and precision" grep 'backend cppnone, precision single' moved/"$group"/ours/log.txt

cp gone/Cards/param_card.dat moved/Cards
check "it is detached" madwarp detach moved
check "and launched as stock" relaunch moved detached
check "with stock's bytes" same_bytes moved/Events/{run_01,detached}
check "and nothing of ours" lacks madwarp moved/"$group"/madevent moved/{Source,SubProcesses}/makefile
finish
