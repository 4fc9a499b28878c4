#!/usr/bin/env bash
# The forms of later releases, in directories that are derived from 3.5.7's output.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/lib/checks.sh"
. "$srcdir/tests/releases/derive.sh"

need_madgraph

# Vectors get a fifth component, which FFV1 couples to fermions as if it were a scalar.
in_fd_gauge() {
    generated fd 'generate g g > t t~' && set_run_card fd iseed=1 use_syst=False global_flag=-O0 || return
    local helas=fd/Source/DHELAS end='^ +END *$'
    edit "$helas/VVV1P0_1.f" "s/V1\(6\)$/V1(7)/
            s/$end/      V1(7) = DENOM*V2(7)*V3(7)*1D4\n      CALL MULTIPLY_PROPAGATOR_FACTOR(V1,M1,V1)\n&/" &&
        edit "$helas/FFV1_0.f" "s/$end/      VERTEX = VERTEX + COUP*V3(7)*(F1(3)*F2(3) + F1(5)*F2(5))\n&/" &&
        edit "$helas/FFV1P1N_1.f" "s/$end/      F1(3) = F1(3) + COUP*V3(7)*F2(3)\n      F1(5) = F1(5) + COUP*V3(7)*F2(5)\n&/" &&
        edit "$helas/FFV1P1N_2.f" "s/$end/      F2(3) = F2(3) + COUP*V3(7)*F1(3)\n      F2(5) = F2(5) + COUP*V3(7)*F1(5)\n&/" &&
        edit "$helas/FFV1P1N_3.f" "s/V3\(6\)$/V3(7)/; s/$end/      V3(7) = COUP*(F1(3)*F2(3) + F1(5)*F2(5))\n&/" &&
        edit "$helas/aloha_functions.f" 's/vc\(6\)$/vc(7)/; s/^ +vc\(1\) = .*nsv$/&\n      vc(7) = 0.1d0*nhel/; s/Wall\(6,\*/Wall(7,*/' &&
        cat "$srcdir/tests/releases/fd_gauge.f" >>"$helas/aloha_functions.f" &&
        sed -Ei 's/\bW\(6,/W(7,/; s/TMP\(6\)/TMP(7)/' fd/SubProcesses/P*/{matrix1_orig,template_matrix1}.f &&
        edit fd/bin/internal/hel_recycle.py "s/call CombineAmp\(/call CombineAmp%(fd)s(/; s/\{'nb':/{'fd': 'FD' * (spin == 'V'), 'nb':/" &&
        cp fd/Cards/run_card.dat fd.card && madwarp attach fd
}

wrong_combiner() {
    edit fd/Source/DHELAS/aloha_functions.f 's/^ +AMPLITUDES\(ROWS\(I\)\) = .*/&*MIN(1, 40 - I*39)/' &&
        prints 'stays in Fortran: .*combineampfd does not close' madwarp status fd
}

if check "a directory is put in the FD gauge" in_fd_gauge; then
    check "its kernels agree with the Fortran" agrees fd
    check "its recycled code gives stock's events, on kernels" with fd &&
        check "and closes five-component vectors" grep -i CombineAmpFD fd/SubProcesses/P*/matrix1_optim.f
    check "a combiner that does anything else is seen" wrong_combiner
fi

group=ungrouped/SubProcesses/P1_uux_epem

# LIMHEL moves into COMMON, and SAMPLE_FULL gets the size of a batch. That loop stays in charge, as it does where DSIG
# is not a known routine, which madwarp allows only if the couplings mention VECSIZE_MEMMAX.
ungrouped_as_3_6() {
    generated ungrouped 'set group_subprocesses False' 'generate u u~ > e+ e-' &&
        set_run_card ungrouped iseed=1 use_syst=False global_flag=-O0 madwarp_standins=none madwarp_driver=madevent &&
        sum_of_3_6 "$group/matrix.f" &&
        edit ungrouped/Source/genps.inc 's|PARAMETER\(LIMHEL.*|COMMON/TO_LIMHEL/LIMHEL|' &&
        edit ungrouped/Source/dsample.f '1s/nconfigs/&,used/; 0,/implicit none/s//&\n      integer used/' &&
        echo '      INTEGER COUPLINGS_FOR_VECSIZE_MEMMAX' >>ungrouped/Source/coupl.inc &&
        edit "$group/driver.f" 's/(call sample_full.*nconfigs)/\1,1/' &&
        edit "$group/auto_dsig.f" 's/CALL SMATRIX/CALL ASK_SMATRIX/' &&
        cat "$srcdir/tests/releases/ungrouped.f" >>"$group/auto_dsig.f" &&
        printf '      INTEGER %s\n      PARAMETER (%s=1)\n' {WARP_SIZE,NB_WARP,VECSIZE_MEMMAX}{,} >ungrouped/Source/vector.inc &&
        madwarp attach ungrouped
}

sum_is_known() { ! madwarp routines ungrouped | grep '"smatrix'; }

# The routines around SMATRIX are this test's own, so it accepts them as `attach --trust` does its copy.
draws_from_xran1() {
    printf '%s\n' '[trust]' "${group##*/}=any" >>ungrouped/lib/madwarp/attachment.ini && survey ungrouped &&
        link_both ungrouped && job "$group" 1 madevent_stock stock && job "$group" 1 madevent ours &&
        same_events "$group"/{stock,ours}/events.lhe && grep -E '^madwarp: [0-9]{4,} matrix elements on' "$group/ours/log.txt"
}

if check "an ungrouped directory gets the SMATRIX of 3.6" ungrouped_as_3_6; then
    check "which is known" sum_is_known
    check "kernels draw its helicities from XRAN1, and not from RHEL" draws_from_xran1
fi

# MadGraph7 hands SMATRIX a flavour.
with_flavour() {
    generated flavour 'generate u u~ > e+ e-' && set_run_card flavour iseed=1 use_syst=False global_flag=-O0 nevents=100 || return
    local file group=flavour/SubProcesses/P1_qq_ll
    for file in "$group"/{matrix1_orig,template_matrix1}.f; do
        in_sum "$file" 's/SMATRIX1\(P,/&IFLAV,/; s/^ +INTEGER I,IDEN/&,IFLAV/' || return
    done
    edit "$group/auto_dsig1.f" 's/CALL SMATRIX1\(P1,/&1,/' && madwarp attach flavour
}

stays_in_fortran() {
    MADWARP_FALLBACK=warn launch flavour && grep -h 'stays in Fortran.*SMATRIX1' flavour/SubProcesses/P*/G*/*log.txt
}
check "attach names a SMATRIX with a further argument" prints 'stays in Fortran.*SMATRIX1' with_flavour &&
    check "and the launch runs it in Fortran" stays_in_fortran

has_old_model() {
    generated old 'generate u u~ > e+ e-' && touch old/Source/MODEL/particles.dat && rm old/Cards/ident_card.dat &&
        prints '^ok 1 .*SKIP .*MadGraph 4 model' madwarp check old
}
check "check skips a MadGraph 4 model, and says why" has_old_model
finish
