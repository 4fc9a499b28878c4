#!/usr/bin/env bash
# Ten times the usual work, under a cap on memory and time: memory grows no faster than the work.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"

wanted all "memory follows the work" || finish
need_madgraph
need_packages time

measure() {
    (ulimit -v 2000000 -t 600 && "$srcdir/bench/scaling" >table)
}

# grows_at_most ROW FACTOR
grows_at_most() {
    grep "^| $1" table | awk -F '|' -v most="$2" '{ print; good = $7 > 0 && $8 <= most * $7 } END { exit !good }'
}

check "all of it runs in 2 GB" measure || finish
sed 's/^/# /' table
check "memory follows the amplitudes" grows_at_most Amplitudes 12
check "and the P directories" grows_at_most 'P dir' 10
check "a job's memory hardly follows its points" grows_at_most Points 3
check "and follows its batch" grows_at_most Events 10
finish
