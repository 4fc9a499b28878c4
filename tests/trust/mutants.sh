#!/usr/bin/env bash
# Seeded edits of each routine that a speed-up relies on. What relies on the routine must stop, and a job must write
# stock's files with what is left. MADWARP_TESTS=all makes three edits in each routine, and not a sample.
# MADWARP_MUTANTS='SEED FIRST LAST' makes others.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/trust/common.sh"
wanted long "mutants" || finish

routines=$(grep -vc '^#' "$srcdir/tests/trust/routines.txt")
read -r seed first last <<<"${MADWARP_MUTANTS:-1 0 $(if in_tier all; then echo $((3 * routines - 1)); else echo 15; fi)}"
JOB_POINTS='1000 1 1'
group=dy/SubProcesses/P1_qq_llg

prepare() {
    printf '      %s\n' 'logical function mutant_rare()' "include 'genps.inc'" "include 'run.inc'" \
        'mutant_rare = xbk(1).gt.0.3d0' end >>dy/SubProcesses/dummy_fct.f &&
        attach_beside_stock dy && run_both && cp -a "$group"/stock unedited && running "$group"/ours >everything &&
        diff <(xargs <everything) - <<<'kernel batches events formats pdf pdf_file variables random discrete cuts clustering'
}

# ended_as PROGRAM FOLDER: prints the job's exit status. A mutant may stop, or never find a point.
ended_as() {
    (ulimit -t 4 -f 400000 -c 0 && job "$group" 1 "$@") >/dev/null 2>&1
    echo $?
}

# On kernels, one iteration agrees to rounding. With the Fortran's matrix element, two agree to the byte.
run_both() {
    job "$group" 1 madevent ours && job "$group" 1 madevent_stock stock && same_events "$group"/{stock,ours} &&
        JOB_POINTS='500 2 2' job "$group" 1 madevent_stock longer &&
        JOB_POINTS='500 2 2' MADWARP_BACKEND=fortran job "$group" 1 madevent exact &&
        diff -r --exclude=log.txt --exclude=results.dat "$group"/{longer,exact}
}

# survives 'SPEED-UP...': the edit in hand. Jobs in which stock fails are no measure, so they only count below.
survives() {
    local feature
    make --silent --directory=dy/Source/MODEL && make --silent --directory=dy/Source/BIAS/dummy && build dy || return
    for feature in $1; do
        grep -E "^${feature/kernel/P1_qq_llg_1}=" "$group"/madwarp/verdicts.ini || return
    done
    [[ $(ended_as madevent_stock stock) == 0 ]] && grep -q '<event>' "$group"/stock/events.lhe || return 0
    run_both || return
    for feature in $1; do
        ! running "$group"/ours | grep -x "$feature" || return
    done
    compared=$((compared + 1))
    diff -rq --exclude=log.txt --exclude=results.dat unedited "$group"/stock || reached=$((reached + 1))
    ! running "$group"/ours | grep -x kernel || on_kernels=$((on_kernels + 1))
}

need_madgraph
check "u u~ > e+ e- g is launched, with MLM" \
    launched dy 'global_flag=-O0 ickkw=1 xqcut=20 drjl=0.4 drll=0.4' 'generate u u~ > e+ e- g' &&
    check "unedited, everything is on" prepare || finish

compared=0 reached=0 on_kernels=0
for ((number = first; number <= last; number++)); do
    python3 "$srcdir/tests/trust/mutate.py" $group "$seed" "$number" >made || { fail "mutant $number is made" && continue; }
    mapfile -t mutant <made
    check "mutant $number: ${mutant[2]}" survives "${mutant[1]}" || diff "${mutant[0]}"{.unedited,} | sed 's/^/# /'
    cat "${mutant[0]}.unedited" >"${mutant[0]}" && rm "${mutant[0]}.unedited"
done
count=$((last - first + 1))
echo "# of $count mutants, stock ran $compared; $reached changed its files, and $on_kernels kept their kernel"
check "most were compared, many changed stock's files, and most kept their kernel" \
    test $((4 * compared > 3 * count && 4 * reached > count && 2 * on_kernels > count)) = 1
wanted all "three mutants of every routine"
finish
