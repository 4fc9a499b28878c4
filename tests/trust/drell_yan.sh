#!/usr/bin/env bash
# Edits around the matrix element. Each gives stock's files in every channel, and costs only what relies on it.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/trust/common.sh"
wanted long "edits around the matrix element" || finish

need_madgraph
check "Drell-Yan with 0 and 1 jets is launched" \
    launched dy global_flag=-O0 'generate p p > e+ e-' 'add process p p > e+ e- j' &&
    check "unedited, it gives stock's files" original dy || finish

# A cut and a survey take the grids to where the bias acts.
biased_above_2_tev() {
    biased 'if (sumdot(p(0,3),p(0,4),1d0).gt.4d6) bias_weight = 1d8*(1+rap(p(0,3))**2)' &&
        set_run_card copy mmll=1000 && survey copy
}
check "a bias that calls RAP above 2 TeV keeps everything" edited dy '' biased_above_2_tev
# shellcheck disable=SC2016
check "and has events there" awk '$2 == -1 && beam { high += 4 * beam * $10 > 4e6 } { beam = $2 == -1 ? $10 : 0 }
    END { exit high < 100 }' copy/SubProcesses/P1_qq_ll/ours*/events.lhe
check "a bias that draws random numbers" edited dy batches \
    biased 'if (sumdot(p(0,3),p(0,4),1d0).gt.1d5) call ranmar(bias_weight)'

# waive CONDITION: no cut on a lepton's pT then.
waive() {
    replace SubProcesses/cuts.f "/^ *notgood=\(pt\(p\(0,i\)\) .lt. etmin/{n; s/.*/&\n         if ($1) notgood=notgood.and.i.gt.4/}"
}
check "cuts.f waives a cut near the Z" edited dy 'batches cuts' waive 'abs(sqrt(sumdot(p(0,3),p(0,4),1d0))-91.2d0).lt.2d0'

# switch VALUE
switch() {
    printf '      %s\n' 'logical waived' "parameter (waived=$1)" >copy/Source/switch.inc
}
switched_on_later() {
    switch .false. && waive waived && replace SubProcesses/cuts.f "0,/^ *include 'cuts.inc'/s//&\n      include 'switch.inc'/" &&
        build copy && switch .true. && rm copy/SubProcesses/P*/cuts.o
}
check "the waiver, behind a switch in an included file" edited dy 'batches cuts' switched_on_later

above_a_mass() {
    waive 'mdl_mz.gt.100d0' && build copy &&
        sed -Ei 's/^( *23) +9\.1[0-9e+]*/\1 1.1e+02/I' copy/Cards/param_card.dat && copy/bin/madevent treatcards param
}
check "the waiver, above a mass that a scan reaches later" edited dy 'batches cuts' above_a_mass

# make sees nothing to do, so stock's program still has the edit.
moved_back() {
    cp -p copy/SubProcesses/cuts.f cuts.old && waive .true. && build copy && mv cuts.old copy/SubProcesses/cuts.f
}
check "an old cuts.f, moved back over an edited one" edited dy 'batches cuts' moved_back

check "R2 with the pseudorapidity" edited dy 'cuts' eval \
    "replace Source/kin_functions.f 's/\(rap\(p1\)-rap\(p2\)\)/(atanh(p1(3)\/p1(0))-atanh(p2(3)\/p2(0)))*0.1d0/'"

check "SET_FAC_SCALE leaves a scale unset" edited dy cuts \
    replace SubProcesses/setscales.f '/^ *if.*fixed_fac_scale1/s/=0d0/=p(0,3)**2/; /^ *if.*fixed_fac_scale2.*=0d0/d'

own_block='double precision my_pt\n      common\/mine\/my_pt'
saved_and_written() {
    replace SubProcesses/dummy_fct.f "0,/^ *dummy_cuts=.true./s//      $own_block\n      my_pt=hypot(p(1,3),p(2,3))\n&/" &&
        replace SubProcesses/unwgt.f "s/^ *data fudge\/10d0\//      $own_block\n&/
            s/^ *xwgt = abs\(wgt\)/&\n      write(77,*) my_pt, hypot(px(1,3),px(2,3))/"
}
check "DUMMY_CUTS saves a pT, and UNWGT writes it" edited dy 'batches cuts events' saved_and_written
# shellcheck disable=SC2016
check "which is the event's own" awk '$1 != $2 { exit 1 } END { exit NR < 100 }' copy/SubProcesses/P1_qq_ll/ours1/fort.77

# in_every_group FILE SED_SCRIPT
in_every_group() {
    local group
    for group in copy/SubProcesses/P*; do replace "${group#copy/}/$1" "$2" || return; done
}
check "DSIG1 writes its weight" edited dy 'batches cuts events' \
    in_every_group auto_dsig1.f 's/^ *CALL UNWGT\(.*/      WRITE(77,*) DSIG1*WGT\n&/'
check "DSIG1 has another guard" edited dy 'batches cuts events' in_every_group auto_dsig1.f 's/1D199/1D-1/'
check "UNWGT writes AMP2" edited dy 'batches events kernel' replace SubProcesses/unwgt.f \
    "s/^ *data fudge\/10d0\//      include 'maxamps.inc'\n      double precision amp2(maxamps), jamp2(0:maxflow)\n      common\/to_amps\/amp2,jamp2\n&/
    s/^ *xwgt = abs\(wgt\)/&\n      write(77,*) amp2(1), amp2(2)/"

check "events have 17 digits" edited dy 'batches events' replace Source/rw_events.f 's/5e19\.11/5e25.17/'
check "in our file too" grep -Eq ' 0\.[0-9]{17}E' copy/SubProcesses/P1_qq_ll/ours1/events.lhe

check "an included file gives the leptons a mass" edited dy '' eval \
    "in_every_group pmass.inc 's/(PMASS\([34]\))=ZERO/\1=1D0/' && touch copy/SubProcesses/*.f"

check "ungrouped u u~ > e+ e- is launched" \
    launched ungrouped global_flag=-O0 'set group_subprocesses False' 'generate u u~ > e+ e-' &&
    check "unedited, it gives stock's files" original ungrouped || finish
check "a bias that calls RAP keeps everything" edited ungrouped '' biased 'bias_weight = 1 + rap(p(0,3))**2'
finish
