# shellcheck shell=bash
# For tests that run `madwarp check`. Source it after madgraph.sh.

: "${srcdir:?source tap.sh first}"

# One instruction set that this machine has. Building them all for every directory would take too long.
native=cppnone
! grep -qw avx2 /proc/cpuinfo || native=cppavx2

# The GPU's kernels on the CPU: in shared memory with either colour sum, and in global memory. Threads that
# raced would show in one of the two orders.
emulated=
for layout in '' :colour=tables :colour=tables:passes=4 :flows=added:passes=3 :events=1 :events=2 :flat; do
    emulated+=${emulated:+,}emulated$layout,emulated$layout:backwards
done

# agrees DIR OPTION...: `madwarp check` passes, and skips nothing. Its output is left in check.tap.
agrees() {
    madwarp check --backend "reference,$native" "$@" >check.tap
    local status=$?
    cat check.tap
    ((status == 0)) && grep -q '^ok' check.tap && ! grep -q SKIP check.tap
}

# emulation_agrees DIR OPTION...: those all agree with the Fortran, and bit for bit with each other and with a
# CPU that has fused multiply-adds.
emulation_agrees() {
    local backends=$emulated
    [[ $native == cppnone ]] || backends+=,$native
    agrees "$@" --backend "$backends" && grep -q '^#   checksum' check.tap &&
        ! grep '^#   checksum' check.tap | sort -u | cut -d ' ' -f 7- | sort | uniq -d | grep .
}

# Each name in tests/coverage/cases, with its tier.
case_names() {
    awk '/^== / { print $2, ($3 ? $3 : "quick") }' "$srcdir/tests/coverage/cases"
}

case_lines() {
    sed -En "/^== $1( |\$)/,/^\$/{/^(==|\$)/!p}" "$srcdir/tests/coverage/cases"
}

# generated_case NAME: leaves its directory in the folder NAME.
generated_case() {
    local commands settings
    mapfile -t commands < <(case_lines "$1" | grep -v '^card ')
    read -ra settings < <(case_lines "$1" | sed -n 's/^card //p')
    generated "$1" "${commands[@]}" && set_run_card "$1" "${settings[@]}"
}
