#!/usr/bin/env bash
# The first few processes of the random sweep, or sixty of them.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
count=6
! in_tier all || count=60
"$srcdir/tests/coverage/sweep" --count "$count" -- --backend "reference,$native"
