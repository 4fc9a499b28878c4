#!/usr/bin/env bash
# What users are told about an edit, and `attach --trust`.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/trust/common.sh"

need_madgraph
check "gg>tt is launched" launched copy global_flag=-O0 'generate g g > t t~' || finish
group=copy/SubProcesses/P1_gg_ttx

# says_nothing_is_off COMMAND...
says_nothing_is_off() {
    "$@" >said && cat said && grep 'matrix element on' said && ! grep -E ' off \(|stays in Fortran' said
}

# has_batches: the next build runs them.
has_batches() {
    link_both copy && both_jobs "$group" 1 && running "$group"/ours1 | grep -x batches
}

lacks_batches() {
    link_both copy && both_jobs "$group" 1 && running "$group"/ours1 | grep -x kernel && ! running "$group"/ours1 | grep -x batches
}

check "attach finds nothing off in an unedited directory" says_nothing_is_off madwarp attach copy
check "nor in one with other comments, case, blanks and line ends" eval \
    "replace SubProcesses/cuts.f 's/^c.*/! reworded/I; s/passcuts *=/PassCuts  =/; s/\$/\r/' && says_nothing_is_off madwarp status copy"
check "and its jobs run batches" has_batches

check "cuts.f is edited" replace SubProcesses/cuts.f 's/\.lt\. etmin\(i\)\)\.or\./.lt. etmin(i)+20).or./'
line='batches are off \(jobs take [^)]*\): PASSCUTS in SubProcesses/cuts.f is edited'
check "attach names the speed-up, its cost, the routine and the file" prints "$line" madwarp attach copy
check "so does status" prints "$line" madwarp status copy
check "and the launch's console, at the first job and at the end" \
    eval "launch copy edited >console 2>&1 && [[ \$(grep -cE '$line' console) == 2 ]]"
check "jobs do without batches" lacks_batches

check "--trust compares every channel" prints '^ok 2 - P1_gg_ttx channel ' madwarp attach --trust copy
check "status says so" prints 'accepted with .attach --trust' madwarp status copy
check "and finds nothing off" says_nothing_is_off madwarp status copy
check "jobs run batches again" has_batches
check "after another launch too" eval "launch copy trusted >console 2>&1 && ! grep ' off (' console && has_batches"
check "a later edit" replace SubProcesses/cuts.f 's/etmin\(i\)\+20/etmin(i)+21/'
check "voids it" prints 'no longer holds' madwarp status copy
check "in jobs too" lacks_batches

check "UNWGT is made to draw from phase space's stream" replace SubProcesses/unwgt.f 's/^ *xwgt = abs\(wgt\)/      call ranmar(xwgt)\n&/'
before=$(fingerprint copy)
check "--trust refuses that" exits 1 "do not give stock's results" madwarp attach --trust copy
check "and changes nothing" test "$before" = "$(fingerprint copy)"

check "check --events takes the leading channel" prints '^1\.\.[0-9]+' madwarp check copy --events --points 4
check "or every one" eval "madwarp check copy --events --all-channels --points 4 >said && [[ \$(grep -c \"gives stock's events\$\" said) == 2 ]]"
check "SMATRIX1 is edited" replace SubProcesses/P1_gg_ttx/template_matrix1.f 's/ANS=ANS\/DBLE\(IDEN\)/ANS=2*ANS\/DBLE(IDEN)/'
check "status foresees the Fortran, and its cost" prints 'stays in Fortran: .*template_matrix1.f.*times as long\)' madwarp status copy
check "the console says it" prints 'P1_gg_ttx_1 stays in Fortran: .*smatrix1.*times as long\)' launch copy fortran
check "check does not call such a job a plain ok" eval "madwarp check copy --events --points 4 >said; grep \"stock's events # SKIP\" said"
finish
