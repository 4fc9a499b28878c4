#!/usr/bin/env bash
# SMATRIX is known by what it does: it stays known under any rewording, and under no change of behaviour.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/releases/derive.sh"
wanted long "rewordings of SMATRIX" || finish

need_madgraph
check "e+ e- > t t~ is generated" prepared tt 'generate e+ e- > t t~' || finish
group=tt/SubProcesses/P1_ll_ttx
original=$group/matrix1_orig.f template=$group/template_matrix1.f
# shellcheck disable=SC2016
in_sum "$template" '/BEGIN CODE/,$s/.*/\U&/'
cp "$original" original.f && cp "$template" template.f

restore() { cp original.f "$original" && cp template.f "$template"; }
unknown_sums() { madwarp routines tt | grep -c smatrix; }

# Each line is a description, and after a colon a script that applies to both files unless the line starts with "orig".
# They can all be applied, from the last to the first.
rewordings=$(
    cat <<'END'
generic intrinsics: s/DABS/ABS/g; s/DSIGN/SIGN/g
an implicit conversion: s/DBLE\(IDEN\)/IDEN/
other constants of the same value: s/([=E]\.? ?)0D0/\10.0/; s/2D0-/2-/
symbols for comparisons: s/\.EQ\./==/g; s/\.NE\./\/=/g; s/R\.LT\.SUMHEL/SUMHEL>R/
other local names: s/\bTS\b/SQUARES/g; s/\bT\b/W/g; s/\bXTOT\b/TOTAL/g; s/\bJJ\b/BEAM/g
other names in COMMON: s/\bPOL\b/PB/g; s/MULTI_CHANNEL/MC/
EXIT in place of a jump: s/GOTO [0-9]+/EXIT/
another label: s/GOTO 10/GOTO 99/; s/^ 10 / 99 /
factors in another order: s/ANS=ANS\*(AMP2.*)\/XTOT/ANS=\1\/XTOT*ANS/; s/ANS=ANS\+(DABS\(T\))/ANS=\1+ANS/
a temporary: s/^ +SUMHEL=SUMHEL\+(.*)/      SHARE=\1\n      SUMHEL=SUMHEL+SHARE/; s/^ +INTEGER I,IDEN/&\n      REAL*8 SHARE/
statements in another order: /^ +ANS = 0/d; s/^C +BEGIN CODE/&\n      ANS = 0D0/
a condition turned round: s/^ +IF \(J\.NE\.0\) *THEN/      IF (J.EQ.0) THEN\n      ELSE/
a statement without effect: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      R=2*ANS/
another message: s/Problem in the multi-channeling/No channel has weight/I
an apostrophe in a message: s/All amp2/It''s odd that all amp2/I
a section in place of a loop: /DO I=1,NEXTERNAL/,/ENDDO/c\      JC(:) = 1
a whole array in place of a loop: /HEL_BUFF.*\(0,/,/ENDDO/{/DO I=|ENDDO/d; s/^ +TS\(I\)=0D0/      TS=0/}
orig, a bound for a counter: s/NB_FAIL\.GE\.10/NB_FAIL.GT.9/
orig, without unused state: /^ +(JHEL|IGOOD)\(.*=/d
END
)

# Each acts only in a corner, or in what a job's first points never show.
changes=$(
    cat <<'END'
one helicity of many: s/^ +ANS=ANS\+DABS\(T\)/      IF (I.NE.17) ANS=ANS+DABS(T)/
a large result: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      ANS=MIN(ANS,1D30)/
a momentum: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      IF (P(0,1).GT.1D5) ANS=0D0/
a polarised beam: s/2D0-ABS/2.000001D0-ABS/
single precision: s/DBLE\(IDEN\)/REAL(IDEN)/
the sign: /DSIGN/d
a shorter loop: s/DO I=1,LMAXCONFIGS/DO I=1,LMAXCONFIGS-1/
a loop in steps: s/DO I=1,NDIAGS/&,2/
an equal random number: s/R\.LT\.SUMHEL/R.LE.SUMHEL/
no jump: /GOTO 10/d
a jump that goes further: s/GOTO 10/RETURN/
a jump back: s/GOTO 10/GOTO 20/; s/^ +SUMHEL=0D0/ 20   SUMHEL=0D0/
a second random number: s/^ +CALL RANMAR.*/&\n&/
no stop: /STOP 1/d
a message: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      PRINT *, ANS/
a file: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      WRITE(77,*) 'here'/
the helicities' format: s/20i5/20i4/I
a value that lasts: s/^ +XTOT=0D0/      XTOT=1D-300*XTOT/; s/^ +INTEGER I,IDEN/&\n      SAVE XTOT/
another COMMON block: s/TO_POLARIZATION/TO_MY_BEAMS/
another layout: s/AMP2, +JAMP2/JAMP2, AMP2/
another subprocess: s/CONFSUB\(1, *I\)/CONFSUB(2,I)/
a setting changed around a call: s/^ +AMP2\(J\) *= *GET_CH.*/      KEPT=SDE_STRAT\n      SDE_STRAT=1\n&\n      SDE_STRAT=KEPT/; s/^ +INTEGER I,IDEN/&,KEPT/
a sum that loses digits: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      ANS=(ANS+1D9)-1D9/
a product that overflows: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      ANS=(ANS*1D300)*1D-300/
a text cut short: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      SHORT=HEL_BUFF\n      HEL_BUFF=SHORT/; s/^ +INTEGER I,IDEN/&\n      CHARACTER*15 SHORT/
a size of its own: s/^ +INCLUDE .NEXTERNAL.INC./      INTEGER NEXTERNAL,NINCOMING\n      PARAMETER (NEXTERNAL=4,NINCOMING=1)/I
orig, a late call: s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      IF (NTRY(1).EQ.1000000) ANS=2*ANS/
orig, another first value: s/DATA NB_FAIL .0./DATA NB_FAIL \/5\//
END
)

# apply DESCRIPTION SCRIPT
apply() {
    in_sum "$original" "$2" && { [[ $1 == orig* ]] || in_sum "$template" "$2"; }
}

# leaves_unknown COUNT DESCRIPTION SCRIPT
leaves_unknown() {
    restore && apply "$2" "$3" && [[ $(unknown_sums) == "$1" ]]
}

check "stock's is known" test "$(unknown_sums)" = 0
while IFS=: read -r what script; do
    check "known with $what" leaves_unknown 0 "$what" "$script"
done <<<"$rewordings"
while IFS=: read -r what script; do
    check "unknown with $what" leaves_unknown "$([[ $what == orig* ]] && echo 1 || echo 2)" "$what" "$script"
done <<<"$changes"

with_byte_order_mark() {
    restore && sed -i '1s/^/\xef\xbb\xbf/' "$original" && madwarp status tt | grep 'matrix element on'
}
check "a byte-order mark costs no kernel" with_byte_order_mark

all_reworded() {
    local what script
    restore || return
    while IFS=: read -r what script; do
        apply "$what" "$script" || return
    done < <(tac <<<"$rewordings")
    [[ $(unknown_sums) == 0 ]]
}
check "known with all the rewordings at once" all_reworded
beams=(lpp1=0 lpp2=0 ebeam1=500 ebeam2=500 polbeam1=80 polbeam2=-30)
check "polarised beams then give stock's events, on kernels and in batches" with tt "${beams[@]}"
check "and so without recycling" with tt "${beams[@]}" hel_recycling=False
finish
