#!/usr/bin/env bash
# The README's first command. MADWARP_TESTS=all adds its two MadGraph launches.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"

unset MAKEFLAGS
export MADWARP_BUILD=$builddir TMPDIR=$scratch
demo=$srcdir/scripts/demo

check "the example runs on a SIMD backend" prints 'madwarp, cpp.* times as many' "$demo"
check "a process without quotes is refused" exits 1 'in quotes' "$demo" g g t t
check "a second command in the process is refused" exits 1 'not one process' "$demo" 'g g > t t~; launch'
check "a bad number of events is refused" exits 1 'number of events' "$demo" 'g g > t t~' many
if wanted long "the demo with MadGraph"; then
    need_madgraph
    check "an unknown particle is reported" exits 1 'did not generate' "$demo" 'g g > t spoon'
    check "both launches are printed" prints '^madwarp +[0-9.]+ \+- [0-9.]+ +200 ' "$demo" 'g g > t t~' 200
fi
finish
