#!/usr/bin/env bash
# Sixty more processes of the random sweep.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

wanted all "sixty more random processes" || finish
need_madgraph
"$srcdir/tests/coverage/sweep" --first 7 -- --backend "reference,$native"
