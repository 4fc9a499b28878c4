#!/usr/bin/env bash
# A short run of each fuzzer. It takes a build of its own, so it is among the slow cases.
. "$(dirname "$0")/../lib/tap.sh"

if ! in_tier all || [[ -e $srcdir/config.status ]]; then
    skip "the fuzzers find nothing" "this needs MADWARP_TESTS=all, and a build outside the source folder"
    finish
fi
need_packages clang libclang-rt-dev
unset MAKEFLAGS
for target in reader run_card plan event_file; do
    MADWARP_BUILD=$scratch/build check "fuzzing the $target finds nothing" \
        prints "^$target: Done [0-9]+ runs" "$srcdir/scripts/fuzz" 20 $target
done
finish
