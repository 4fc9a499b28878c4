#!/usr/bin/env bash
# The plugin in a MadGraph installation, and what it does for every launch: the dialogue, the header and the times.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
unset MAKEFLAGS
export PYTHONDONTWRITEBYTECODE=1

# What MadGraph writes to is copied, and the rest is linked.
copy_installation() {
    local from=${madgraph%/bin/*} part
    mkdir own && cp -R "$from"/{bin,PLUGIN,input,madgraph,aloha} own || return
    for part in "$from"/*; do [[ -e own/${part##*/} ]] || ln -s "$part" own; done
    madgraph=$PWD/own/bin/mg5_aMC
}
check "MadGraph is copied" copy_installation || finish
before=$(fingerprint own/bin && fingerprint own/PLUGIN)
check "another folder is refused" exits 2 'is no MadGraph installation' madwarp plugin own/bin
# spares FILE: the user's own, which PLUGIN/madwarp holds.
spares() {
    exits 2 'did not write' madwarp plugin own && exits 2 'did not write' madwarp plugin own --remove &&
        [[ -e own/PLUGIN/madwarp/$1 ]] && rm -r own/PLUGIN/madwarp
}
mkdir own/PLUGIN/madwarp sources && touch own/PLUGIN/madwarp/notes sources/{__init__.py,command}
check "a folder of the user's in its place is left alone" spares notes
ln -s "$PWD/sources" own/PLUGIN/madwarp
check "so is a link" spares __init__.py
check "the plugin is installed" madwarp plugin own && check "also twice" madwarp plugin own || finish
check "once" prints '^1$' grep -c 'madwarp: load' own/bin/mg5_aMC

writes_attached() {
    run_madgraph 'generate u u~ > e+ e-' 'output madwarp process -nojpeg --hel_recycling=False' 'output plain -nojpeg' &&
        madwarp status process | grep '^Attached' && [[ -e process/SubProcesses/P1_qq_ll/matrix1.f && ! -e plain/lib/madwarp ]]
}
check "output madwarp attaches, with madevent's options, and other output does not" writes_attached || finish
set_run_card process nevents=100 use_syst=False global_flag=-O0

run=process/Events/first
launches_anew() {
    run_madgraph 'launch process -n first' 'set madwarp_precision mixed' 'set nb_warp 7' 0 >console 2>&1
    cat console && (($(count_events "$run"/unweighted_events.lhe.gz) == 100))
}
check "a new mg5_aMC launches it" launches_anew || finish
check "the dialogue's settings reach the jobs" grep 'precision mixed, .* nb_warp 7,' "$run"/madwarp.log
check "the console says once what madwarp does" prints '^1$' grep -c 'madwarp: version' console
check "the launch's steps are madwarp's" grep 'step combine: .* by madwarp' "$run"/madwarp.log

header_has() { gzip -cd "$1/unweighted_events.lhe.gz" | sed '/^<init>/q' | grep -E "^#  madwarp: $2"; }
check "the header has the version, precision and sampling" header_has "$run" 'version [0-9.]+, precision mixed, sampling stock\.$'
times_steps() {
    madwarp status process | grep '^  combining events\|^  cards and Source' &&
        madwarp status --json process | jq -e '.steps | .source.cpu_seconds > 0 and .madspin.cpu_seconds == 0'
}
check "status shows where the launch's time went" times_steps

# The message quotes the statement, with its <.
sed -i 's/^ *JAMP(:,:) = .*/&\n      IF (P(0,1)<0D0) PRINT *, P(0,1)<1/' process/SubProcesses/P1_qq_ll/matrix1.f
sed -i 's/^\( *\)nb_try = 20/&\n\1nb_try += 0/' process/bin/internal/lhe_parser.py
MADWARP_FALLBACK=warn check "an edited directory is launched" launch process second
check "its header names the fallback" header_has process/Events/second 'fallback: P1_qq_ll_1 stays in Fortran: [^<>]*$'
check "edited Python runs as it is, and the log says so" \
    grep "step combine: MadGraph's own .* runs: .*lhe_parser.* is edited" process/Events/second/madwarp.log

check "the plugin is removed" madwarp plugin own --remove
check "which restores every byte" test "$before" = "$(fingerprint own/bin && fingerprint own/PLUGIN)"
says_so() { MADWARP_FALLBACK=warn run_madgraph 'launch process -n third' 0 2>&1 | grep 'without the plugin.*madwarp plugin'; }
check "mg5_aMC then says that its launch is slower, and what to do" says_so
finish
