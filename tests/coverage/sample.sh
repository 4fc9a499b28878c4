#!/usr/bin/env bash
# The first few processes of the random sweep.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
"$srcdir/tests/coverage/sweep" --count 6 -- --backend "reference,$native"
