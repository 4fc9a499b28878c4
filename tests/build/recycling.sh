#!/usr/bin/env bash
# A large process: the recycler writes stock's bytes from tables, and the code that is compiled is rolled up.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

wanted long "recycled code of a large process" || finish
need_madgraph
check "uu~>uu~gg is generated" generated process 'generate u u~ > u u~ g g' || finish
set_run_card process iseed=1 use_syst=False hel_zeroamp=True
group=$(echo process/SubProcesses/P*)
# The amplitudes of annihilation vanish in some helicities. 3.5.7 leaves those out, as 2.9 does, once this call is mended.
sed -i 's/CALL PRINT_ZERO_AMP1/CALL PRINT_ZERO_AMP_1/' "$group/auto_dsig.f"
printf 'C     %060d\n' {1..500} >>"$group/props.inc" # as long as that of a heavier process
check "and attached" madwarp attach process || finish
. "$srcdir/tests/build/common.sh"
# shellcheck disable=SC2016
export WHILE_COMPILING='echo "$@" >>"${0%/*}/commands"; [ $source != rolled1.f ] || cp madwarp/rolled1.f "${0%/*}"'

# Only the first channel is surveyed.
sed -Ei '2,$ s/^( *[0-9]+ +)[0-9]+$/\1-1/' "$group/symfact_orig.dat"
surveyed() {
    : >compiled && survey process
}

check "a survey" surveyed || finish
check "has madwarp's tables in the recycler" grep 'step build: generate_output_file by madwarp' process/Events/*/madwarp.log
rolled_up() {
    grep -x 'rolled1.f -O0' compiled && ! grep matrix1_optim.f compiled && grep -m1 'amp((/' rolled1.f &&
        ((2 * $(wc -c <rolled1.f) < $(wc -c <"$group/matrix1_optim.f")))
}
check "compiles the recycled code rolled up, without what it left out" rolled_up
check "and spares the passes that long tables slow down" grep -e 'genps.f .*-fno-tree-dse' commands
mv "$group/matrix1_optim.f" ours.f && rm "$group/Hel/selection" && mv "$group"/madevent{,_rolled}

without_the_step() {
    MADWARP_STANDINS=-build MADWARP_STOCK=1 surveyed && grep -x 'matrix1_optim.f -O' compiled &&
        mv "$group"/madevent{,_stock} && cp "$group"/madevent{_rolled,} && cmp ours.f "$group/matrix1_optim.f"
}
check "MadGraph's own recycler writes the same bytes" without_the_step
check "the kernel agrees with the rolled code, and gives stock's events" same_as_stock "$group" 1
rolled_code_alone() {
    MADWARP_BACKEND=fortran job "$group" 1 madevent alone && grep '^madwarp: 0 matrix elements on kernels' "$group/alone/log.txt" &&
        same_events "$group"/{stock,alone}/events.lhe
}
check "so does the rolled code alone" rolled_code_alone

edited() {
    sed -Ei '0,/,GC_11,/ s//,GC_10,/' "$group/matrix1_optim.f" && : >compiled &&
        make --silent --directory="$group" matrix1_optim.o && grep -x 'matrix1_optim.f -O0' compiled && ! grep rolled compiled
}
check "recycled code that differs from its original is compiled as it is" edited
finish
