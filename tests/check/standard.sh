#!/usr/bin/env bash
# `madwarp check` passes on the standard processes, on every instruction set and in every precision.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
check "the processes are generated" generated standard 'generate p p > t t~ j @1' 'add process p p > e+ e- j @2' \
    'add process g g > t t~ @3' 'add process g g > t t~ g g @4' 'add process e+ e- > mu+ mu- @5' || finish

instruction_sets=(cppnone)
for needs in cppsse4:sse4_2 cppavx2:avx2 cpp512y:avx512vl cpp512z:avx512vl; do
    if grep -qw "${needs#*:}" /proc/cpuinfo; then
        instruction_sets+=("${needs%:*}")
    else
        skip "${needs%:*}" "this processor lacks ${needs#*:}"
    fi
done
sources=(standard/SubProcesses/P*/matrix*_orig.f)
before=$(fingerprint standard)

# covers BACKEND PRECISION
covers() {
    (($(grep -Ec "^ok [0-9]+ - \w+ $1 $2: " check.tap) == ${#sources[@]}))
}

check "they agree with their Fortran" agrees standard --backend '' --precision double,mixed,single || finish
check "the reference backend ran on all ${#sources[@]} subprocesses" covers reference double
for set in "${instruction_sets[@]}"; do
    for precision in double mixed single; do
        check "so did $set in $precision precision" covers "$set" "$precision"
    done
done
check "the plan counts the tests" test "$(tail -n 1 check.tap)" = "1..$(grep -c '^ok' check.tap)"
check "the directory is left alone" test "$(fingerprint standard)" = "$before"

# Its channels' cuts are read so late that they hold up the next tile's prologue.
check "a GPU's kernels give the same bits" emulation_agrees standard --subprocess P1_gg_ttxg_1

# The kernels come from the cache, so they cannot have noticed the card.
sed -Ei 's/^( *23 )\S+( # MZ)/\1 1.2e2\2/; s/^DECAY +23 .*/DECAY 23 1e-9/' standard/Cards/param_card.dat
check "a changed mass and a tiny width need no other kernel" agrees standard --subprocess 'P2_qq*'
sed -Ei 's/^( *6 )\S+( # MT)/\1 0\2/; s/^DECAY +6 .*/DECAY 6 Auto/' standard/Cards/param_card.dat
check "nor does a mass that becomes zero" agrees standard --subprocess P3_gg_ttx_1
check "a width that only a launch would compute is named" grep -q 'defaults: mdl_wt' check.tap

# madevent then applies both cuts to that diagram, and counts it twice. Its colours must not depend on the channel.
sed -i '/CONFSUB(I,3)/s|/3/|/2/|' standard/SubProcesses/P3_gg_ttx/config_subproc_map.inc
sed -i 's/FALSE/TRUE/' standard/SubProcesses/P3_gg_ttx/coloramps.inc
check "the second diagram is given a second channel" \
    grep -q 'CONFSUB(I,3).*/2/' standard/SubProcesses/P3_gg_ttx/config_subproc_map.inc
check "two channels may share a diagram" emulation_agrees standard --subprocess P3_gg_ttx_1

check "an interference that vanishes by colour is generated" generated noise 'generate b c > d~ c d b QCD^2==2' &&
    check "and is no mismatch" prints '^ok 1 .*SKIP its terms cancel' madwarp check noise --backend reference
finish
