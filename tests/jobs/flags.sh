#!/usr/bin/env bash
# The user's own options for the Fortran compiler, the one that madwarp adds, and a card with which stock fails.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
wanted long "the user's own compiler options" || finish

need_madgraph
group=process/SubProcesses/P1_qq_ll

check "u u~ > e+ e- is attached" prepared process 'generate u u~ > e+ e-' || finish
check "-fcheck=all gives stock's events" compiled_with process '-O0 -fcheck=all'
check "with the stand-in for cuts" grep 'calls served.* cuts=' $group/ours/log.txt
check "so does -flto" compiled_with process '-O1 -flto'
check "and --fast-math" compiled_with process '-O1 --fast-math'
check "which turns off what needs the last bit" grep 'stand-in variables is off: .* round in its own way' $group/ours/log.txt

# Stock's ADDMOTHERS reads a variable that it has not set, and stops if that is 1000.
survives_litter() {
    local source=littered/SubProcesses/unwgt.f own=littered/${group#*/}
    cp -a process littered && sed -i 's/^      call addmothers(/      call litter\n&/' "$source" &&
        printf '      %s\n' 'subroutine litter' 'integer, volatile :: stack(4000)' 'stack = 1000' end >>"$source" &&
        grep -x ' *call litter' "$source" && set_run_card littered global_flag=-O0 && survey littered &&
        job "$own" "$(leading_channel "$own")" madevent ours && grep -m 1 -E '^ +23 +2 ' "$own/ours/events.lhe"
}
check "a job writes its resonances whatever the stack holds" survives_litter

set_run_card process global_flag=-O0 ebeam1=1 ebeam2=1
export TMPDIR=$PWD
check "check --events says that stock fails too" \
    exits 2 "stock MadGraph's own survey fails too.* $PWD/madwarp-survey" madwarp check process --events --points 2
check "and leaves its log" grep 'Running Survey' madwarp-survey-*.log
finish
