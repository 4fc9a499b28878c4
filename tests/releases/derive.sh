# shellcheck shell=bash
# Gives 3.5.7's output the forms of other releases. Source it after tap.sh.

# edit FILE SED_SCRIPT: through links. It must change something.
edit() {
    local before
    before=$(cksum <"$1") && sed -Ei --follow-symlinks "$2" "$1" && [[ $before != "$(cksum <"$1")" ]] && return
    echo "$1 is not changed by $2"
    return 1
}

# in_sum FILE SED_SCRIPT: the same within SMATRIX.
in_sum() {
    edit "$1" "/^ +SUBROUTINE SMATRIX/,/^ +END *\$/{
        $2
        }"
}

# sum_of_3_6 FILE [LAST_ARGUMENT]: an ungrouped SMATRIX with the arguments of 3.6, which returns its helicity and
# colour. It ignores RHEL. From 3.7.1 SELECT_COLOR gets IVEC too.
sum_of_3_6() {
    in_sum "$1" "s/SMATRIX\(P,ANS\)/SMATRIX(P,RHEL,RCOL,DUM,IVEC,ANS,IHEL,ICOL)/
        s/^ +INTEGER I,IDEN/&,DUM,IVEC,IHEL,ICOL\n      REAL*8 RHEL,RCOL/
        /WRITE\(HEL_BUFF.*\(0,/d
        s/WRITE\(HEL_BUFF.*/IHEL = I/
        s/JC\(1\)\)/JC(1),IVEC)/
        s/^ +JAMP2\(0\)=/      ENDIF\n      IF (.TRUE.) THEN\n&/
        s/^ +ANS=ANS.DBLE\(IDEN\)/&\n      CALL SELECT_COLOR(RCOL,JAMP2,ICONFIG,1,ICOL${2:+,$2})/" &&
        edit "$1" 's/FUNCTION MATRIX\(P,NHEL,IC/&,IVEC/; s/^ +INTEGER NHEL\(NEXTERNAL\), IC\(NEXTERNAL\)/&, IVEC/'
}
