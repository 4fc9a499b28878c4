#!/usr/bin/env bash
# madwarp-events on files as people save them, on damaged ones, and when it is stopped.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
cp "$srcdir/tests/events/sample.lhe" .

needs_no_glib() {
    ldd "$builddir/madwarp-events" >libraries && grep -q 'libz\.' libraries && ! grep -i glib- libraries
}
check "the program needs no GLib" needs_no_glib
check "it copies a file" madwarp-events copy sample.lhe clean.lhe

# same_after COMMAND...: the sample gives the same copy once it has been through that filter.
same_after() {
    "$@" <sample.lhe >saved.lhe && ! cmp -s sample.lhe saved.lhe && madwarp-events copy saved.lhe copy.lhe && cmp clean.lhe copy.lhe
}
check "CRLF makes no difference" same_after sed 's/$/\r/'
check "nor a byte order mark" same_after sed '1s/^/\xef\xbb\xbf/'
check "nor blank lines and indents" same_after sed '1,8!s/.*/\n\t &  /'
check "nor a missing last newline" same_after head -c -1
check "nor compression under a plain name" same_after gzip

# refused_after MESSAGE COMMAND...: the old copy stays, and no draft does.
refused_after() {
    mkdir -p out && echo old >out/copy.lhe && "${@:2}" <sample.lhe >saved.lhe &&
        exits 1 "^saved.lhe, $1" madwarp-events copy saved.lhe out/copy.lhe && [[ $(cat out/*) == old ]]
}
check "UTF-16 is refused" refused_after 'before event 1: this is not a Les Houches' iconv -t UTF-16
check "so is a file that is cut short" refused_after 'event 2: the file is cut short' head -n 20
check "a weight that is not a number" refused_after 'event 2: its first line' sed 's/^3 2 -.1/3 2 NaN/'
check "a particle's line that is short" refused_after 'event 2: particle 2 is not' sed 's/ 0 0 9.0$//'
check "a particle that is missing" refused_after 'event 1: it announces 3 particles, and has 2' sed '/^ *32 /d'
check "a mother that is missing" refused_after 'event 1: particle 3 does not come after' sed 's/^\( *32 *1 *1 *\)2/\17/'
check "and a damaged named weight" refused_after 'event 2: weight 2 of its <rwgt>' sed 's/785e-01/785e-/'

fills_disk() {
    echo old >out/copy.lhe &&
        exits 1 '^cannot write out/copy.lhe: File too large' bash -c 'ulimit -f 1; madwarp-events copy sample.lhe out/copy.lhe' &&
        [[ $(cat out/*) == old ]]
}
check "a full disk leaves the old file" fills_disk

# killed_by SIGNAL: the program has written some events, and waits for more.
killed_by() {
    rm -rf out pipe && mkdir out && mkfifo pipe && echo old >out/copy.lhe || return
    madwarp-events copy pipe out/copy.lhe &
    local process=$! event
    event=$(sed -n 9,14p sample.lhe)
    {
        yes "$event" | head -n 60000
        [[ -s $(echo out/*.part) ]] && kill "-$1" "$process"
    } >pipe
    ! wait "$process" && [[ $(<out/copy.lhe) == old ]]
}
check "so does a kill" killed_by KILL
check "and a request to end" killed_by TERM
check "which leaves no draft either" test "$(ls out)" = copy.lhe

need_madgraph
prints_as_python() {
    python3 - "${madgraph%/bin/*}" <<'END'
import sys
sys.path.insert(0, sys.argv[1])
from madgraph.various.lhe_parser import EventFile
text = ""
for event in EventFile("sample.lhe"):
    event.parse_reweight()
    text += str(event)
assert text.count("<event") == 3 and open("clean.lhe").read().endswith(f"</init>\n{text}</LesHouchesEvents>\n"), text
END
}
check "events are printed as MadGraph's Python prints them" prints_as_python
finish
