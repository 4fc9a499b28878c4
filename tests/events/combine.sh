#!/usr/bin/env bash
# The step `combine` against MadGraph's own Python, on the same jobs' files and random numbers.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
need_madgraph
export PYTHONDONTWRITEBYTECODE=1

check "gg>tt is launched" launched process '' 'generate g g > t t~' && check "and attached" madwarp attach process || finish

agree() {
    rm -rf copy && cp -a process copy && python3 "$srcdir/tests/events/combine_cases.py" copy "$@"
}
check "the file is stock's with each event_norm, and negative weights" agree norms unity crlf
check "for a run that falls short" agree shortfall
check "for many kinds of pool and target" agree tries
check "for lepton beams and a decay" agree leptons decay
check "with a bias" agree bias
check "in chunks, with no child and whatever nb_core is" agree chunks
check "in a gridpack" agree gridpack
check "split jobs are joined as stock joins them, and a full disk leaves their files" agree joining
check "multi_run's file is stock's" agree merging
check "MadGraph's step takes a damaged job's file, and the log names the event" agree damage
PYTHONPATH=${madgraph%/bin/*} check "the header is stock's with MadGraph on PYTHONPATH" agree mixed_packages

with_real_jobs() {
    set_run_card process nevents=1500 &&
        printf '%s\n' 'set run_mode 0' 'survey jobs' 'refine 1500' >commands && process/bin/madevent commands &&
        grep 'copy_events by madwarp' process/Events/jobs/madwarp.log && agree real_jobs
}
if wanted long "large files, and those of real jobs"; then
    check "the file is stock's for a channel of over 20,000 events" agree large
    check "and for real jobs, and at most a fifth larger" with_real_jobs
fi

sed -i 's/" %8d %2d %4d/" %9d %2d %4d/' process/bin/internal/lhe_parser.py
check "edited Python runs itself" agree edited
finish
