#!/usr/bin/env bash
# A job that a batch system stops leaves what stock's would have left.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/trust/common.sh"

need_madgraph
check "gg>tt is launched" launched tt global_flag=-O0 'generate g g > t t~' && check "it is attached" attach_beside_stock tt || finish
group=tt/SubProcesses/P1_gg_ttx

check "a library that sends the signal is built" cc -shared -fPIC -o signal.so "$srcdir/tests/trust/signal.c" || finish

# stopped SIGNAL WORDS PROGRAM NAME: a job that cannot reach its accuracy gets the signal once it has printed the words.
stopped() {
    ulimit -c 0
    ! LD_PRELOAD=$PWD/signal.so GFORTRAN_UNBUFFERED_PRECONNECTED=y SIGNAL_NUMBER=$(kill -l "$1") SIGNAL_AFTER=$2 \
        JOB_POINTS='1000 7 1' JOB_ACCURACY=-1d9 MADWARP_BACKEND=fortran job "$group" 2 "$3" "$4" &&
        grep "$2" "$group/$4/log.txt" && ! grep 'Iteration  5' "$group/$4/log.txt"
}

# leaves_the_same SIGNAL WORDS
leaves_the_same() {
    stopped "$@" madevent_stock stock && stopped "$@" madevent ours && (($(count_events "$group"/stock/events.lhe) > 100)) &&
        diff -r --exclude=log.txt --exclude=results.dat "$group"/{stock,ours} && same_events "$group"/{stock,ours}
}

check "the stand-in for events is in use" eval "job $group 2 madevent whole && running $group/whole | grep -x events"
for signal in TERM XCPU; do
    check "SIG$signal at the end of an iteration" leaves_the_same $signal 'Iteration  4'
done
finish
