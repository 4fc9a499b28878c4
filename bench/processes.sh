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
