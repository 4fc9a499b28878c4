#!/usr/bin/env bash
# The interface of MadGraph 3.6 and later, with both drivers: under a host written here, and in the generated
# directories that MADWARP_VECTOR_DIRS names, with colons between.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

group=host/SubProcesses/P1_gg_ttx

make_host() {
    cp -R "$srcdir/examples/top_pairs" host && chmod -R u+w host && mkdir host/{lib,Cards} || return
    rm -r host/SubProcesses/P2_gg_ttxg
    echo P1_gg_ttx >host/SubProcesses/subproc.mg
    echo 'none = madwarp_standins' >host/Cards/run_card.dat
    echo 'FC = gfortran' >host/Source/make_opts
    cp "$srcdir"/tests/jobs/host/{auto_dsig1.f,sizes.inc} "$group" && cp "$srcdir/tests/jobs/host/makefile" host/SubProcesses
    ln -s ../makefile "$group" && ln -s sizes.inc "$group"/genps.inc &&
        touch host/Source/makefile "$group"/{nexternal,maxamps,maxconfigs,ncombs}.inc && madwarp attach host || return
    # None of its routines is known, and `attach --trust` needs MadGraph's scripts. So this accepts it as that does its copy.
    printf '%s\n' '[trust]' P1_gg_ttx=any >>host/lib/madwarp/attachment.ini
}

# shape_is 'WARP_SIZE NB_WARP' [KEY=VALUE...]: after that edit of the card, the host gives stock's events.
shape_is() {
    set_run_card host "${@:2}" && link_both host && same_as_stock "$group" 2 &&
        grep "warp_size ${1% *}, nb_warp ${1#* }," "$group"/ours/log.txt
}

keep_or_compare() {
    if [[ -e first.lhe ]]; then cmp first.lhe "$group"/ours/events.lhe; else cp "$group"/ours/events.lhe first.lhe; fi
}

check "the host is attached" make_host || finish
check "the shape comes from vector.inc" shape_is '32 16' && keep_or_compare
check "status says so" prints 'nb_warp +16 +vector.inc' madwarp status host
madwarp attach host --nb-warp=3 >/dev/null
check "attach's option overrides it" shape_is '32 3' && check "with the same bytes" keep_or_compare
check "the run_card overrides that" shape_is '8 100000' vector_size=8 nb_warp=1d5 && check "with the same bytes" keep_or_compare
check "madevent's own loop refuses such a batch" exits 2 'pass the limit' env MADWARP_DRIVER=madevent make -C "$group"
check "madevent's own loop feeds the kernels" shape_is '8 7' madwarp_driver=madevent nb_warp=7
check "and follows an edit of the card" shape_is '16 5' vector_size=16 nb_warp=5
MADWARP_NB_WARP=2 job "$group" 2 madevent fewer
check "a job can use fewer warps" grep 'warp_size 16, nb_warp 2, driver madevent' "$group"/fewer/log.txt
MADWARP_DRIVER=madwarp check "a job cannot change the driver" exits 1 'compiled for madwarp_driver' job "$group" 2 madevent other
check "it is detached" madwarp detach host
check "vector.inc is as it was" cmp {host,"$srcdir/examples/top_pairs"}/Source/vector.inc

# surveyed KEY=VALUE...
surveyed() {
    set_run_card real iseed=1 "$@" && survey real && link_both real && all_same_as_stock real
}

same_bytes_at_16384() {
    local group channel
    for group in real/SubProcesses/P*/; do
        channel=$(leading_channel "$group")
        MADWARP_NB_WARP=1 job "$group" "$channel" madevent small && MADWARP_NB_WARP=512 job "$group" "$channel" madevent large &&
            cmp "$group"/{small,large}/events.lhe && cmp <(head -n 1 "$group/small/results.dat") <(head -n 1 "$group/large/results.dat") ||
            return
    done
}

IFS=: read -ra directories <<<"${MADWARP_VECTOR_DIRS:-}"
((${#directories[@]})) || skip "generated directories of 3.6 and later" "MADWARP_VECTOR_DIRS names none"
for directory in "${directories[@]}"; do
    rm -rf real && cp -a "$directory" real
    name="${directory##*/} ($(<real/SubProcesses/MGVersion.txt))"
    check "$name is attached" madwarp attach real || continue
    check "$name: the default driver gives the scalar loop's events" surveyed &&
        check "$name: at 32 and 16384 events a batch, with the same bytes" same_bytes_at_16384
    check "$name: madevent's own loop gives its events" surveyed madwarp_driver=madevent nb_warp=4
    grep -q '= *ptj\b' real/Cards/run_card.dat || continue
    check "$name: MLM with a tight cut gives the scalar loop's events" \
        surveyed madwarp_driver=madwarp ickkw=1 xqcut=400 ptj=400 &&
        check "$name: and the same bytes at 16384" same_bytes_at_16384
done
finish
