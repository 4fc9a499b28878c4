#!/usr/bin/env bash
# `madwarp check` in a launched directory: it uses the recycled Fortran, and sees every kind of difference.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
check "gg>tt is launched" launched 'a "launched" one' '' 'generate g g > t t~' || finish
directory=$PWD/'a "launched" one'
group=$directory/SubProcesses/P1_gg_ttx
cp "$group/matrix1_optim.f" recycled.f
mkdir 'temporary files'
export TMPDIR="$PWD/temporary files"

check "it agrees, with spaces in every path" agrees "$directory" --keep 'kept programs'
check "the reference is named" grep -q 'matrix1_optim.f, recycled' check.tap
check "only the live helicities count" grep -q '12 of 16 helicities live' check.tap
check "no temporary file is left" test -z "$(ls 'temporary files')"

sed -i 's/FRAME_ID = 6/FRAME_ID = 8/' "$directory/Source/run_card.inc"
grep -m1 checksum check.tap >collision_frame
check "it agrees in the top's rest frame, if me_frame says so" agrees "$directory"
check "with other numbers" exits 1 '^0$' grep -cFf collision_frame check.tap
sed -i 's/FRAME_ID = 8/FRAME_ID = 6/' "$directory/Source/run_card.inc"

mv 'kept programs' moved
check "a kept program runs elsewhere, in another precision" \
    prints '^ok - P1_gg_ttx_1 cppnone single' moved/P1_gg_ttx_1 check --precision single
needs_no_gfortran() {
    ldd moved/P1_gg_ttx_1 | tee libraries && grep -q '/moved/libmadwarp' libraries && ! grep -E 'gfortran|quadmath' libraries
}
check "and needs no gfortran" needs_no_gfortran

# The peer's rate is one that no kernel has.
cat >peer <<'END'
#!/bin/sh
echo 'EvtsPerSec[MECalcOnly] (3a) = ( 2.5e+00 )  sec^-1'
END
chmod +x peer
compared() { "$srcdir/bench/compare" --process tt moved/P1_gg_ttx_1 --backend "$native" --seconds 0.03 --peer tt "$1"; }
check "bench/compare puts it beside the Fortran and a peer" \
    prints "^\| .tt. \| $native( \| [0-9.e+]+){4} \| 2.5( \| [0-9.]+){2} \|\$" compared ./peer
check "and refuses a peer that prints no rate" exits 1 'printed no EvtsPerSec' compared true

# differs QUANTITY SED_SCRIPT: after this edit of the Fortran's side alone, every precision fails.
differs() {
    sed -E "$2" recycled.f >"$group/matrix1_optim.f"
    exits 1 "^#   $1 at point" madwarp check "$directory" --backend "$native" --precision d,m,f >differs.tap
    local status=$?
    cat differs.tap
    ((status == 0)) && ! grep '^ok' differs.tap
}
check "a flipped sign of a coupling fails" differs 'matrix element' 's/GC_10/-GC_10/I'
check "a wrong channel weight fails" differs 'channel weight' 's/XTOT=XTOT\+AMP2\(J\)/&*1.1D0/I'
check "a wrong colour weight fails" differs 'colour weight' 's/JAMP2\(I\)=JAMP2\(I\)\+/&1.1D0*/I'
check "a wrong choice of helicity fails" differs helicity 's/IF\(R\.LT\.SUMHEL\)/IF(R*R.LT.SUMHEL)/I'
sed -E 's|ANS=ANS/DBLE\(IDEN\)|&*(1D0+1D-9)|I' recycled.f >"$group/matrix1_optim.f"
check "a difference of 1e-9 fails" exits 1 '^not ok 1' madwarp check "$directory" --backend reference
sed -E 's|ANS=ANS/DBLE\(IDEN\)|ANS=SQRT(-1D0-ABS(ANS))|I' recycled.f >"$group/matrix1_optim.f"
check "so does a NaN" exits 1 'Fortran -?nan' madwarp check "$directory" --backend reference
cp recycled.f "$group/matrix1_optim.f"

json_holds() {
    madwarp bench "$directory" --json --seconds 0.01 "${@:2}" | tee bench.json && jq -e "$1" bench.json
}
check "bench prints JSON" json_holds 'length == 1 and (.[0] | .subprocess == "P1_gg_ttx_1" and .precision == "single"
    and (.reference | endswith(", recycled")) and .events_per_second > 0 and .fortran_events_per_second > 0
    and .flops_per_event > 100 and (.timings | map(.precision)) == ["single", "double"])' \
    --backend "$native" --precision f,d --batch 5 --sde-strategy 2
set_run_card "$directory" SDE_strategy=2
check "bench takes the run_card's strategy" json_holds '.[0].sde_strategy == 2' --backend "$native"
check "bench prints a table" \
    prints "^  $native +double .*\*$" madwarp bench "$directory" --backend "$native" --seconds 0.01

sed -i 's/^      CALL VXXXXX(P(0,1).*/&\n      BACKSPACE 5/' "$group/matrix1_orig.f"
line=$(grep -n BACKSPACE "$group/matrix1_orig.f" | cut -d: -f1)
check "Fortran that the reader does not understand is skipped, with its place" \
    prints "^ok 1 - P1_gg_ttx_1 # SKIP .*matrix1_orig.f:$line: " madwarp check "$directory"
check "and bench says that it stays in Fortran" json_holds '.[0] | .backend == "fortran" and (.reason | test("orig.f"))'

for command in check bench; do
    refuses() { exits 2 "$1" madwarp "$command" "${@:2}"; }
    check "$command refuses a missing directory" refuses 'not a directory' missing
    check "$command refuses another folder" refuses 'not a madevent directory' moved
    check "$command refuses a precision" refuses 'quad.*double, mixed or single' "$directory" --precision d,quad
    check "$command refuses a backend" refuses 'avx9.*cppnone' "$directory" --backend avx9
    check "$command refuses a pass" refuses 'not a pass' "$directory" --disable-passes none
    check "$command refuses a subprocess" refuses 'like P1_gg_ttx_1' "$directory" --subprocess P2
    check "$command refuses a count" refuses 'out of range' "$directory" --points -1
    touch "$directory/Cards/MadLoopParams.dat"
    check "$command refuses a loop-induced directory" refuses loop-induced "$directory"
    touch "$directory/bin/aMCatNLO"
    check "$command refuses an NLO directory" refuses NLO "$directory"
    rm "$directory/Cards/MadLoopParams.dat" "$directory/bin/aMCatNLO"
done
finish
