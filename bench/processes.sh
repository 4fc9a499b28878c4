# shellcheck shell=bash
# The processes of docs/performance.md, and what the benchmarks share.

declare -A processes=(
    [leptons]='generate p p > e+ e-'
    [drell-yan]='generate p p > e+ e- @0;add process p p > e+ e- j @1;add process p p > e+ e- j j @2'
    [three-jets]='generate g u > e+ e- g g u'
    [top-jet]='generate p p > t t~ j'
    [w-pairs]='generate p p > w+ w+ j j QCD=0'
    [top-gluons]='generate g g > t t~ g g')

# refuse ARGUMENT SYNOPSIS: ends the script with its usage.
refuse() {
    echo "Usage: $0 $2, where NAME is one of: ${!processes[*]}"
    [[ $1 == -h || $1 == --help ]]
    exit
}

# commands_of NAME: sets the array `commands`.
commands_of() {
    # shellcheck disable=SC2034
    IFS=';' read -ra commands <<<"${processes[$1]}"
}

# Builds madwarp, finds MadGraph, and enters a scratch folder.
start() {
    cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
    srcdir=$PWD
    scripts/build
    PATH=$(realpath "${MADWARP_BUILD:-build}"):$PATH
    # shellcheck source=../tests/lib/madgraph.sh
    . tests/lib/madgraph.sh
    # shellcheck source=../tests/lib/jobs.sh
    . tests/lib/jobs.sh
    madgraph=$(scripts/find-madgraph)
    folder=$(mktemp -d "${TMPDIR:-/tmp}/madwarp-bench.XXXXXX")
    trap 'rm -rf "$folder"' EXIT
    cd "$folder" || exit
}

unavailable() {
    echo "$1: $2" >&2 && exit 1
}

# start_timing PROGRAM...: with a build cache of its own, and those of the downstream tools on PATH. It takes no others,
# since the compilers beside them are not the user's.
start_timing() {
    # shellcheck source=../tests/lib/downstream.sh
    . "$srcdir/tests/lib/downstream.sh"
    mkdir bin && ln -s "${@/#/$tools/bin/}" bin
    export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache
    unset PYTHONDONTWRITEBYTECODE MAKEFLAGS
    TIMEFORMAT='%U %S %R'
}

quietly() {
    "$@" >log 2>&1 </dev/null || { tail -n 20 log >&2 && exit 1; }
}

# timed NAME COMMAND...: NAME.time keeps the seconds of the round that took the least CPU time.
timed() {
    { time quietly "${@:2}"; } 2>round.time || { cat round.time >&2 && exit 1; }
    cat round.time >>"$1.rounds"
    awk 'NR == 1 || $1 + $2 < least { least = $1 + $2; best = $0 } END { print best }' "$1.rounds" >"$1.time"
}

print_titles() {
    echo '| Work | Wall (s), stock | madwarp | CPU (s), stock | madwarp | Speed-up |'
    echo '|---|---|---|---|---|---|'
}

# print_row TITLE STOCK OURS: from the seconds that `timed` left under those names.
print_row() {
    paste "$2.time" "$3.time" | awk -v title="$1" '{ printf "| %s | %.1f | %.1f | %.1f | %.1f | **%.1f** |\n",
        title, $3, $6, $1 + $2, $4 + $5, ($1 + $2) / ($4 + $5) }'
}
