#!/usr/bin/env bash
# Older releases of MadGraph may run under Python 2.7, and so must what attach adds to their scripts.
# MADWARP_PYTHON2_DIR names a directory of such a release, such as 2.9 or 3.3, for a whole launch.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"

need_madgraph
unset MAKEFLAGS
pythons=(python3)
if in_tier all; then
    need_conda python2 python=2.7 six
    export PATH=$conda/bin:$PATH
fi
if python2.7 -c pass 2>/dev/null; then
    pythons+=(python2.7)
else
    skip "the exit status under Python 2" "this needs python2.7, or MADWARP_TESTS=all"
fi

# The brackets would be a wildcard, if the path were taken for a pattern.
top='process[1]'
check "gg>tt is attached" generated "$top" 'generate g g > t t~' && madwarp attach "$top" >/dev/null || finish

has_no_annotations() {
    python3 -m ast "$top/lib/madwarp/start.py" >tree && grep FunctionDef tree &&
        ! grep -E 'annotation=|returns=|JoinedStr|typing' tree
}
check "the script has no annotations or f-strings" has_no_annotations

# ends_with STATUS PYTHON CODE: runs attach's lines from bin/madevent, and then CODE in the place of a launch.
ends_with() {
    { echo "import os; root_path = os.path.abspath('$top/bin')" && grep -A 3 '^# madwarp:' "$top/bin/madevent" &&
        echo "$3" && echo 'print("launched")'; } >script.py && exits "$1" '^launched$' "$2" script.py
}
results=$top/SubProcesses/P1_gg_ttx/G1/results.dat
mkdir "${results%/*}"
for python in "${pythons[@]}"; do
    rm -f "$top/error" "$results"
    check "$python: a good run ends with 0" ends_with 0 "$python" "open('$results', 'w').write('1.0')"
    check "$python: a stopped one with 1" ends_with 1 "$python" "open('$top/error', 'w').write('madwarp: stopped')"
    check "$python: the next is not held up by it" ends_with 0 "$python" pass
    check "$python: a failed job on a node gives 1" \
        ends_with 1 "$python" "open('$results', 'w').write('end code not correct 1')"
done

if [[ -z ${MADWARP_PYTHON2_DIR:-} ]] || ! in_tier all; then
    skip "a launch under Python 2" "this needs MADWARP_TESTS=all and MADWARP_PYTHON2_DIR"
    finish
fi
launches() {
    cp -a "$MADWARP_PYTHON2_DIR" old && madwarp attach old && set_run_card old nevents=200 iseed=1 use_syst=False &&
        printf '%s\n' 'set automatic_html_opening False' 'set run_mode 2' 'set nb_core 1' 'launch two -f' >launch.mg5 &&
        python2.7 old/bin/madevent launch.mg5 && (($(count_events old/Events/two/unweighted_events.lhe.gz) == 200)) &&
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' old/Events/two/madwarp.log
}
check "bin/madevent launches on kernels under Python 2" launches
MADWARP_BACKEND=nothing check "bin/generate_events fails there if madwarp stops it" \
    exits 1 'madwarp: ' python2.7 old/bin/generate_events -f stopped --multicore --nb_core=1
finish
