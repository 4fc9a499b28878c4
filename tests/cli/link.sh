#!/usr/bin/env bash
# Every step of an attached directory's make, and one job. It is small, so that it can run under the sanitizers.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
check "gg>tt is launched" launched process '' 'generate g g > t t~' || finish
group=process/SubProcesses/P1_gg_ttx

# A madevent that holds sanitized hooks needs the sanitizers' libraries. Stock's objects keep their own flags.
sanitizers=$(grep '^CFLAGS = ' "$builddir/Makefile" | grep -o -e '-fsanitize=[a-z,]*')
echo "madevent: LDFLAGS += $sanitizers" >>process/SubProcesses/makefile
# The link step goes on after a compilation that fails, so a report must not depend on an exit status.
mkdir reports
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:log_path=$PWD/reports/address UBSAN_OPTIONS=log_path=$PWD/reports/undefined

check "it is attached and linked" attach_beside_stock process || finish
if [[ $sanitizers == *address* ]]; then
    check "the command that linked it is sanitized" grep -aq __asan_report process/lib/madwarp/madwarp
    check "so are its hooks" grep -aq __asan_report process/lib/madwarp/libmadwarp_hooks.a
fi
check "a job gives stock's events on kernels" same_as_stock "$group" 1

has_summary() {
    local counts
    counts=$(awk '/^madwarp: [0-9]+ matrix elements/ { print $2 }' "$group/ours/log.txt")
    sed -n 's/^madwarp-summary: //p' "$group/ours/log.txt" |
        jq -e --argjson n "$counts" '.matrix_elements.on_kernels == $n and .phases.cuts.calls > 3000'
}
check "its summary has the counts of its log" has_summary

# verdict PATTERN: the link's own verdicts, not the forecast of `status`.
verdict() {
    relink process && grep -E "$1" "$group/madwarp/verdicts.ini"
}
sed -i '0,/^ *dummy_cuts *= *\.true\./Is//&\n      write(42,*) P(0,1)/' process/SubProcesses/dummy_fct.f
check "an edit that writes a file turns batches off" verdict '^batches=.*DUMMY_CUTS'
sed -Ei 's|ANS=ANS/DBLE\(IDEN\)|&*2D0|I' "$group/matrix1_optim.f"
check "an edit of the recycled code leaves the subprocess in Fortran" verdict '^P1_gg_ttx_1=.*SMATRIX1'
check "status says so" prints 'P1_gg_ttx_1 +stays in Fortran' madwarp status process
check "it is detached" madwarp detach process
no_reports() {
    ! grep -r '' reports
}
[[ -z $sanitizers ]] || check "no sanitizer has reported" no_reports
finish
