#!/usr/bin/env bash
# What earlier releases left behind, in formats 1 and 2, works with this one. MADWARP_TESTS=all builds those releases
# from the git history too.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
unset MAKEFLAGS
check "gg>tt is launched by stock" launched stock '' 'generate g g > t t~' || finish

# The words of format 1. They must never change.
attach_in_format_1() {
    printf '\n-include ../../lib/madwarp/madwarp.mk\n' >>"$1/SubProcesses/makefile"
    printf '\n-include ../lib/madwarp/madwarp.mk\n' >>"$1/Source/makefile"
    sed -i '1r /dev/stdin' "$1/bin/internal/Gridpack/run.sh" <<'END'
# madwarp: keep a record beside the events, and fail if a job was stopped.
export MADWARP_RECORD=$PWD/madwarp.log; : >"$MADWARP_RECORD"
trap 'if grep "^madwarp: stopped" "$MADWARP_RECORD" >&2; then exit 1; fi' EXIT

END
    sed -i '/^root_path = /r /dev/stdin' "$1/bin/generate_events" <<'END'
# madwarp: fail if a job or a build was stopped.
madwarp_script = os.path.join(root_path, 'lib/madwarp/exit_status.py')
if os.path.exists(madwarp_script):
    exec(open(madwarp_script).read(), {'__file__': madwarp_script})

END
    mkdir "$1/lib/madwarp" &&
        touch "$1"/lib/madwarp/{madwarp,libmadwarp.so.0,libmadwarp_hooks.a,host.h,host_dimensions.f,exit_status.py,madwarp.mk} &&
        printf '%s\n' '[attach]' static=false nb_warp=7 format=1 version=0.1.0 build=0 >"$1/lib/madwarp/attachment.ini"
}

# What format 2 adds.
attach_in_format_2() {
    attach_in_format_1 "$1" && sed -i s/format=1/format=2/ "$1/lib/madwarp/attachment.ini" || return
    sed -i "$(($(grep -n '^class MyOptParser' "$1/bin/madevent" | cut -d: -f1) - 1))r /dev/stdin" "$1/bin/madevent" <<'END'
# madwarp: fail if a job or a build was stopped.
madwarp_script = os.path.join(os.path.dirname(root_path), 'lib/madwarp/exit_status.py')
if os.path.exists(madwarp_script):
    exec(open(madwarp_script).read(), {'__file__': madwarp_script})

END
    sed -i "$(($(grep -nF 'if [ -s log.txt ]' "$1/SubProcesses/refine.sh" | head -n 1 | cut -d: -f1) - 1))r /dev/stdin" \
        "$1/SubProcesses/refine.sh" <<'END'
# madwarp: a job that has run is not run again.
((status_code >= 126)) || echo >>log.txt
END
}

# has_option DIR
has_option() {
    madwarp status --json "$1" | jq -e '.attached and .settings.nb_warp == {value: "7", origin: "attach"}'
}

# becomes FOLDER COMMAND: after that command, a directory of the format in hand equals the folder.
becomes() {
    rm -rf changed && cp -a "old$format" changed && madwarp "$2" changed && [[ $(fingerprint changed) == "$(fingerprint "$1")" ]]
}

cp -a stock new && madwarp attach new --nb-warp=7 >/dev/null
for format in 1 2; do
    cp -a stock old$format && attach_in_format_$format old$format
    check "status reads format $format" has_option old$format
    check "attach turns it into what it would write today, and keeps its option" becomes new attach
    check "detach restores every byte" becomes stock detach
done

all_tests || finish
releases=([1]=6997bb0 [2]=98dc55f)
if ! git -C "$srcdir" cat-file -e "${releases[1]}:configure.ac" 2>/dev/null || [[ ! -e $srcdir/.git ]]; then
    skip "the earlier releases themselves" "this needs the git history"
    finish
fi

install_release() {
    mkdir release && git -C "$srcdir" archive "${releases[format]}" | tar -x -C release &&
        (cd release && autoreconf --install && ./configure --quiet --prefix="$scratch/prefix" CFLAGS=-O1 &&
            make --silent install) && rm -r release
}

wrote_those_words() {
    cp -a stock real && prefix/bin/madwarp attach real --nb-warp=7 && diff -r --no-dereference --exclude=madwarp "old$format" real &&
        diff <(ls "old$format"/lib/madwarp) <(ls real/lib/madwarp) &&
        diff <(grep -v ^build= "old$format"/lib/madwarp/attachment.ini) <(grep -v ^build= real/lib/madwarp/attachment.ini)
}

# launches RUN
launches() {
    set_run_card real iseed=1 && prints '^200$' launch real "$1"
}

# launches_on_kernels RUN
launches_on_kernels() {
    launches "$1" && grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "real/Events/$1/madwarp.log" &&
        grep 'nb_warp 7,' "real/Events/$1/madwarp.log"
}

old_kernels_run() {
    cc -o angles "-I$srcdir/bridge" "$srcdir/examples/angles.c" kernels/libmadwarp_kernels.a \
        "$builddir/.libs/libmadwarp.a" -lm && ./angles
}

for format in 1 2; do
    rm -rf real kernels
    check "the release of format $format is installed" install_release && check "it writes those words" wrote_those_words || finish
    check "it compiles kernels" prefix/bin/madwarp compile "$srcdir/examples/top_pairs" --output kernels
    check "it refuses today's format by name" exits 2 'in format [0-9]+, and' prefix/bin/madwarp detach new
    rm -r prefix
    check "its kernels run with today's library" old_kernels_run
    check "its directory is launched without it" launches_on_kernels before
    check "today's status reads that run" prints '[1-9] jobs: [0-9]{5,} matrix elements on kernels' madwarp status real
    check "today's check passes there" madwarp check real --events --points 8
    check "it is attached again" madwarp attach real && check "and launched" launches_on_kernels after
    check "it is detached" madwarp detach real && check "and launched as stock" launches detached
    check "with stock's events" same_events real/Events/{run_01,detached}/unweighted_events.lhe.gz
done
finish
