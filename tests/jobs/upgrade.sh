#!/usr/bin/env bash
# What release 0.1.0 left behind works with this one: an attached directory of format 2, its runs and its gridpack.
# Its kernels are refused with the cure. That release is built from the git history.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
wanted long "an upgrade from 0.1.0" || finish

release=98dc55f
if [[ ! -e $srcdir/.git ]] || ! git -C "$srcdir" cat-file -e "$release:configure.ac" 2>/dev/null; then
    skip "an upgrade from 0.1.0" "this needs the git history"
    finish
fi
need_madgraph
need_packages librandom123-dev # for that release alone
unset MAKEFLAGS
old=$scratch/prefix/bin/madwarp

# Without optimisation, since building it is most of this test's time.
install_release() {
    mkdir release && git -C "$srcdir" archive "$release" | tar -x -C release &&
        (cd release && autoreconf --install && ./configure --quiet --prefix="$scratch/prefix" \
            --disable-dependency-tracking CFLAGS=-O0 && make --silent --jobs=2 install) && rm -r release
}

# becomes FOLDER COMMAND: after that command of today's, a copy of the old attachment equals the folder.
becomes() {
    rm -rf changed && cp -a process changed && madwarp "$2" changed && [[ $(fingerprint changed) == "$(fingerprint "$1")" ]]
}

# status_holds DIR FILTER
status_holds() {
    madwarp status --json "$1" | tee status.json && jq -e "$2" status.json
}

# launches RUN
launches() {
    set_run_card process iseed=1 && prints '^200$' launch process "$1"
}

# launches_on_kernels RUN
launches_on_kernels() {
    launches "$1" && grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "process/Events/$1/madwarp.log" &&
        grep 'nb_warp 7,' "process/Events/$1/madwarp.log"
}

# reports_as_before DIR: the old release's own `status` is the oracle. It rounds seconds to six places.
reports_as_before() {
    local run='{last_run, phases: (.phases | map_values(.seconds |= (. * 1e6 | round)))}'
    status_holds "$1" '.last_run.on_kernels > 100 and .phases.cuts.calls > 100' &&
        diff <(jq "$run" status.json) <("$old" status --json "$1" | jq "$run")
}

makes_gridpack() {
    cp -a process packed && set_run_card packed gridpack=True && { launch packed grid || true; } &&
        mkdir pack && tar -xzf packed/grid_gridpack.tar.gz -C pack && rm -r packed
}

gridpack_runs() {
    (cd pack && ./run.sh 100 7) && (($(count_events pack/events.lhe.gz) == 100))
}

refuses_old_kernels() {
    cc -o angles "-I$srcdir/bridge" "$srcdir/examples/angles.c" kernels/libmadwarp_kernels.a \
        "$builddir/.libs/libmadwarp.a" -lm -ldl -lpthread && exits 1 'format 2 .*compile again' ./angles
}

# sums DIR LOG: `status` has the totals of the lines that the log's jobs wrote for people.
sums() {
    local total
    total=$(awk '/^madwarp: [0-9]+ matrix elements/ { sum += $2 } END { print sum }' "$2") && ((total > 100)) &&
        status_holds "$1" ".last_run.on_kernels == $total and .last_run.jobs == $(grep -c '^job ' "$2")"
}

check "gg>tt is launched by stock" launched stock '' 'generate g g > t t~' &&
    check "the old release is installed" install_release || finish
cp -a stock process && cp -a stock new && madwarp attach new --nb-warp=7 >/dev/null
check "it attaches a directory" "$old" attach process --nb-warp=7 &&
    check "in format 2" grep -x format=2 process/lib/madwarp/attachment.ini || finish
check "it compiles kernels" "$old" compile "$srcdir/examples/top_pairs" --backend cppnone --output kernels
check "it refuses today's format by name" exits 2 'in format [0-9]+, and' "$old" detach new

check "today's status reads the attachment" status_holds process '.attached and .settings.nb_warp == {value: "7", origin: "attach"}'
check "attach turns it into what it would write today, and keeps its option" becomes new attach
check "detach restores every byte" becomes stock detach
check "today's library asks for the old kernels to be compiled again" refuses_old_kernels

mv prefix prefix.away
check "the directory is launched without the old release" launches_on_kernels before
check "and makes a gridpack" makes_gridpack && check "which runs" gridpack_runs
mv prefix.away prefix
check "today's status reports the run as the old one does" reports_as_before process
rm -r prefix
check "it sums the gridpack's run" sums pack/madevent pack/madwarp.log

check "today's check passes in the directory" madwarp check process --events --points 8 --backend cpp
check "it is attached again" madwarp attach process && check "and launched" launches_on_kernels after
# As when a run from before the upgrade is refined after it.
cat process/Events/before/madwarp.log >>process/Events/after/madwarp.log
check "status sums a log that both releases wrote" sums process process/Events/after/madwarp.log
check "it is detached" madwarp detach process && check "and launched as stock" launches detached
check "with stock's events" same_events process/Events/{run_01,detached}/unweighted_events.lhe.gz
finish
