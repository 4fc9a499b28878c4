#!/usr/bin/env bash
# Vertices and amplitudes that the user edits after attach: no stale kernel runs. tests/trust has other edits.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
check "gg>tt is launched" launched process '' 'generate g g > t t~' && check "it is attached" attach_beside_stock process ||
    finish
group=process/SubProcesses/P1_gg_ttx

# edited FILE SED_SCRIPT COMMAND...: the command runs with both programs built from the edited file.
edited() {
    local file status=0
    file=$(realpath "$group/$1")
    cp "$file" unedited
    sed -i "$2" "$file"
    ! cmp -s "$file" unedited && link_both process && "${@:3}" || status=1
    cp unedited "$file"
    return "$status"
}

# stock_events_with PATTERN: the log has such a line, and the events are stock's.
stock_events_with() {
    job "$group" 2 madevent_stock stock && MADWARP_FALLBACK=warn job "$group" 2 madevent ours &&
        grep -E "^madwarp: $1" "$group"/ours/log.txt && same_events "$group"/{stock,ours}/events.lhe
}

# The cross-section, its error, and the counts of points and events.
same_results() {
    paste <(head -n 1 "$group"/stock/results.dat) <(head -n 1 "$group"/ours/results.dat) | awk '{ print
        for (i = 1; i <= 7; i++) { other = $(i + NF / 2); if ($i != other && !(($i - other) ^ 2 < 1e-8 * $i ^ 2)) exit 1 } }'
}

falls_back() {
    stock_events_with "fallback: P1_gg_ttx_1 stays in Fortran: .*$1" && ! job "$group" 2 madevent ours &&
        grep 'madwarp_fallback is error' process/error
}

follows_edit() {
    same_as_stock "$group" 2 && ! same_events unedited.lhe "$group"/ours/events.lhe
}

same_as_stock "$group" 2 >/dev/null && cp "$group"/ours/events.lhe unedited.lhe
linked=$(stat -c %y "$group"/madevent)
check "a second make" relink process
check "links nothing" test "$linked" = "$(stat -c %y $group/madevent)"

vertex=../../Source/DHELAS/FFV1_1.f
rebuild_vertices() {
    make -s -C process/Source/DHELAS && link_both process && "$@"
}
check "an edited vertex gets a new kernel" edited $vertex 's/DENOM = COUP/DENOM = 1.5D0*COUP/' rebuild_vertices follows_edit
check "and so does its repair" rebuild_vertices same_as_stock "$group" 2
check "a statement that is not understood stays in Fortran" \
    edited matrix1_orig.f 's/^ *JAMP(:,:) = .*/&\n      CALL RANMAR(MATRIX1)/' falls_back 'matrix1_orig.f:[0-9]+'
check "so does recycled code that is not the kernel's source" \
    edited matrix1_optim.f 's|ANS=ANS/DBLE(IDEN)|ANS=ANS/DBLE(IDEN+1)|' falls_back 'matrix1_optim.f'

# treated_as_stock ERRORS PATTERN: both logs complain equally often, and at least ERRORS times. The odd points, a
# sixth of all, go to the Fortran.
treated_as_stock() {
    local stock ours
    stock_events_with "$2" && KERNEL_RATIO=3 ran_on_kernels "$group"/ours/log.txt && same_results || return
    stock=$(grep -c 'Error in matrix element' "$group"/stock/log.txt)
    ours=$(grep -c 'Error in matrix element' "$group"/ours/log.txt)
    echo "stock complains $stock times, and madwarp $ours"
    ((stock == ours && stock >= $1))
}

# times_factor WHAT FACTOR ERRORS PATTERN: in part of phase space.
times_factor() {
    check "$kind: a matrix element that is $1 is treated as stock treats it" edited ../../Source/DHELAS/aloha_functions.f \
        "/subroutine oxxxxx/,/^ *return/s/^ *return/      do ip=3,6\n      if (p(1).gt.100d0) fo(ip)=fo(ip)*$2\n      enddo\n&/" \
        rebuild_vertices treated_as_stock "${@:3}"
}

odd_matrix_elements() {
    times_factor 'no number' 'sqrt(100d0-p(1))' 10 "$1"
    times_factor 'made of infinite squares' 1d160 10 "$1"
    times_factor 'absurdly large' 1d105 10 version
}

# Where it is zero or not finite, stock draws other random numbers than the driver has assumed.
kind=grouped rolled_back='.* [1-9][0-9]* rolled back'
times_factor zero 0d0 0 "$rolled_back"
odd_matrix_elements "$rolled_back"

wanted long "the same edits of ungrouped code" || finish
rm -rf process
check "ungrouped gg>tt is launched" launched process '' 'set group_subprocesses False' 'generate g g > t t~' &&
    check "it is attached" attach_beside_stock process || finish
kind=ungrouped group=$(echo process/SubProcesses/P*)
times_factor zero 0d0 0 version
odd_matrix_elements version
finish
