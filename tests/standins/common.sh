# shellcheck shell=bash
# What the stand-ins' shell tests share. Source it after jobs.sh. Matrix elements stay in Fortran unless a test says
# otherwise, so that whole files can be compared byte for byte.

: "${builddir:?source tap.sh first}"
export MADWARP_BACKEND=fortran MADWARP_FALLBACK=warn JOB_POINTS='1000 3 3'

# The directories, as other tests launch them too.
drell_yan() {
    launched "$1" 'use_syst=True' 'generate p p > e+ e-' 'add process p p > e+ e- j' && attach_beside_stock "$1"
}

top_pairs() {
    launched "$1" '' 'generate p p > t t~ j' && attach_beside_stock "$1"
}

lepton_collider() {
    launched "$1" '' 'generate e+ e- > mu+ mu- a' && attach_beside_stock "$1"
}

# same_bytes FOLDER FOLDER: two jobs left the same events, grid and cross-section.
same_bytes() {
    grep -q '<event>' "$1/events.lhe" && cmp "$1/events.lhe" "$2/events.lhe" && cmp "$1/ftn26" "$2/ftn26" &&
        cmp <(grep -v time "$1/results.dat") <(grep -v time "$2/results.dat")
}

# served FOLDER: the stand-ins that answered calls in that job.
served() {
    sed -n '/^madwarp: calls served by stand-ins: /{s/.*: //; s/=[0-9]*//g; p}' "$1/log.txt"
}

# rebuild GROUP KEY=VALUE...: the program for a changed run_card or source, without a launch.
rebuild() {
    local top=${1%/SubProcesses/*}
    set_run_card "$top" "${@:2}" && "$top/bin/madevent" treatcards run &&
        env -u MAKEFLAGS make --silent --directory="$top/Source" &&
        env -u MAKEFLAGS make --silent --directory="$1" madevent
}

# probe GROUP: links probe.c into the program, and finds no difference from stock's routines.
probe() {
    env -u MAKEFLAGS make --silent --directory="$1" madevent \
        LDFLAGS="-lstdc++ -Wl,--wrap=madwarp_standins_report $builddir/tests/standins/libprobe.a" &&
        MADWARP_STANDINS=-pdf_file job "$1" "$(leading_channel "$1")" madevent probe && grep '^probe' "$1/probe/log.txt" &&
        (($(grep -c '^probe: .*: 0 results differ, [1-9]' "$1/probe/log.txt") == 3))
}
