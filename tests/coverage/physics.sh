#!/usr/bin/env bash
# Every kind of process in the file `cases` runs on kernels, and agrees with its Fortran.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
for name in $(case_names); do
    check "$name is generated" generated_case "$name" &&
        check "$name agrees with its Fortran" agrees "$name"
    rm -rf "$name"
done
finish
