#!/usr/bin/env bash
# Every kind of process in the file `cases` runs on kernels, and agrees with its Fortran. With
# MADWARP_TESTS=all it also gives stock's events.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
for name in $(case_names); do
    check "$name is generated" generated_case "$name" &&
        check "$name agrees with its Fortran" agrees "$name" &&
        all_tests && check "$name gives stock's events" agrees "$name" --backend "$native" --events
    rm -rf "$name"
done
finish
