#!/usr/bin/env bash
# The releases that MADWARP_RELEASES names, with colons between: MadGraph installations, or directories that one
# has generated. Each must pass `check`, a launch, `check --events` and a gridpack, all with no fallback.
# The directories, and the merged sample, must also give stock's files with the Fortran's matrix element.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/lib/checks.sh"
. "$srcdir/tests/lib/launches.sh"

unset MAKEFLAGS
events=200

attaches() {
    set_run_card "$1" nevents="$events" iseed=1 use_syst=False global_flag=-O0 && madwarp attach "$1" &&
        madwarp status "$1" >said && ! grep -E ' off \(|stays in Fortran' said
}

launches() {
    launch "$1" && (($(count_events "$1/Events/run_01/unweighted_events.lhe.gz") == events)) &&
        grep -E '^madwarp: [0-9]{3,} matrix elements on kernels' "$1/Events/run_01/madwarp.log"
}

makes_gridpack() {
    set_run_card "$1" gridpack=True && { launch "$1" packed || true; } && mkdir "$1.pack" &&
        tar -xzf "$1/packed_gridpack.tar.gz" -C "$1.pack" && (cd "$1.pack" && ./run.sh "$events" 7) &&
        (($(count_events "$1.pack/events.lhe.gz") == events)) &&
        grep -E '^madwarp: [0-9]{3,} matrix elements on kernels' "$1.pack/madwarp.log"
}

gives_same_files() {
    cp -a "$1" pair && set_run_card pair nevents="$events" use_syst=False global_flag=-O0 && make_pair pair &&
        launches_alike pair run_01 && madwarp bench --jobs pair.stock && gridpacks_alike pair && rm -rf pair.*
}

# passes DIR NAME
passes() {
    [[ $1 != mlm_* && $1 != directory_* ]] || check "$2 gives stock's files on the Fortran" gives_same_files "$1"
    check "$2 is attached, with every speed-up" attaches "$1" && check "$2 is launched on kernels" launches "$1" &&
        check "$2 agrees with its Fortran, and gives stock's events" agrees "$1" --backend "$native" --events &&
        check "$2 makes a gridpack that runs on kernels" makes_gridpack "$1" && rm -rf "$1" "$1.pack"
}

# generated_passes NAME 'KEY=VALUE ...' COMMAND...
generated_passes() {
    local settings directory=$1_$version
    read -ra settings <<<"$2"
    check "$version: $1 is generated" generated "$directory" "${@:3}" && set_run_card "$directory" "${settings[@]}" &&
        passes "$directory" "$version: $1"
}

IFS=: read -ra releases <<<"${MADWARP_RELEASES:-}"
((${#releases[@]})) || skip "other releases" "MADWARP_RELEASES names none"
for release in "${releases[@]}"; do
    if [[ -e $release/bin/mg5_aMC ]]; then
        madgraph=$release/bin/mg5_aMC version=$(sed -n 's/^version *= *//p' "$release/VERSION")
        generated_passes top_pairs '' 'define q = u u~' 'define x = g q' 'generate x x > t t~ x'
        generated_passes mlm 'ickkw=1 xqcut=20' 'define q = u u~' 'define x = g q' 'generate q q > e+ e-' 'add process x x > e+ e- x'
        generated_passes decay_chain '' 'generate g g > t t~, t > b e+ ve'
        generated_passes ungrouped '' 'set group_subprocesses False' 'generate u u~ > e+ e- g'
    else
        directory=directory_$((++directories))
        cp -a "$release" "$directory" && passes "$directory" "${release##*/} ($(<"$release/MGMEVersion.txt"))"
    fi
done
finish
