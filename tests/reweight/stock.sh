#!/usr/bin/env bash
# Every weight, the header and the table of cross-sections are those of MadGraph's own reweighting.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/reweight/common.sh"
wanted long "reweighting against MadGraph's own" || finish
need_madgraph
. "$srcdir/tests/lib/downstream.sh"

check "a lepton collider's sample is made" sample ee 'ebeam1=300 ebeam2=300 polbeam1=30 polbeam2=-80' '' \
    'generate e+ e- > t t~ h @1' 'add process e+ e- > z z, z > mu+ mu- @2' 'add process e+ e- > mu+ mu- h @3' || finish
only_process 1 ee.lhe >tops.lhe
only_process 3 ee.lhe >muons.lhe
sed -E 's/^( *2 +)[0-9.e-]+( # [gG]f)/\11.2e-5\2/' ee/Cards/param_card.dat >other_card.dat

wants sets muons.lhe 'change mode NLO' launch 'set mz 91.5' 'launch --rwgt_name=wide' 'set width 23 3 # by block' \
    'set sminputs 1 130' 'launch --rwgt_info="a whole card"' "$PWD/other_card.dat" 'set wz 2' 'change helicity False' launch 'set gf 1.1e-5'
wants scans tops.lhe 'launch --rwgt_name=y' 'set ymt scan:[150, 200]' 'set mz scan:[90 + i for i in range(3)]' \
    launch 'set ymt scan1:[100, 120]' 'set aewm1 scan1:[125, 135]'
wants again sets.stock/in.lhe launch 'set mz 91' 'launch --rwgt_name=wide' 'set wz 4'
wants identical ee.lhe launch 'set wz 3' launch 'set aewm1 125'
wants largest ee.lhe 'change identical_particle_in_prod_and_decay max' launch 'set wz 3'
wants ordered ee.lhe 'change keep_ordering True' launch 'set wz 3' launch 'set aewm1 125'
wants separate muons.lhe 'change output 2.0' 'launch --rwgt_name=wide' 'set wz 3'
wants heavy tops.lhe 'change output 2.0' 'launch --rwgt_name=heavy' 'set mt 180' 'set mh 130'
check "MadGraph reweights it" run_stock ee || finish

check "set by name and by block, a whole card, names and descriptions, by helicity and summed" agrees ee sets muons.lhe
check "those weights do vary from event to event" test "$(weights sets.lhe wide | sort -u | wc -l)" -gt 20
check "scans, crossed and in step" agrees ee scans tops.lhe
check "a file that has weights, one of which is replaced" agrees ee again sets.stock/in.lhe
check "identical particles from two decays are averaged" agrees ee identical ee.lhe
check "or the largest is taken" agrees ee largest ee.lhe
check "or they keep their order" agrees ee ordered ee.lhe
check "output 2.0" agrees ee separate muons.lhe rwgt_events_wide.lhe.gz
check "with other masses" agrees ee heavy tops.lhe rwgt_events_heavy.lhe.gz
# Each event survives with the chance of its weight over the largest.
unweights() {
    card thinned 'change output unweight' launch 'set wz 6' && card whole 'change output 2.0' launch 'set wz 6' &&
        repeated 19 muons.lhe muons.lhe >more.lhe &&
        madwarp reweight ee more.lhe whole.lhe --card whole.card && madwarp reweight ee more.lhe thinned.lhe --card thinned.card &&
        own_weights thinned.lhe | all_near "$(own_weights whole.lhe | awk '{ sum += $1 } END { printf "%.9g", sum / NR }')" &&
        own_weights whole.lhe | awk -v kept="$(count_events thinned.lhe)" '
            { sum += $1; if ($1 > most) most = $1 }
            END { print kept, "of", NR, "against", sum / most; exit (kept - sum / most) ^ 2 > 16 * sum / most || 2 * kept > NR }'
}
check "output unweight keeps events in proportion to their new weights" unweights
check "a sum over the helicities of polarised beams gets a warning" \
    prints "leaves out the beams' polarisation" madwarp reweight ee muons.lhe out.lhe --card sets.card
card far 'launch --rwgt_name=far' 'set mz 200' 'set wz 0.5'
check "so do weights that are too spread" prints 'the weights of far are too spread' madwarp reweight ee muons.lhe out.lhe --card far.card

late_ambiguity() {
    repeated $((5000 / $(count_events muons.lhe))) muons.lhe ee.lhe >late.lhe && madwarp reweight ee late.lhe out.lhe --card identical.card --nb_core=2 &&
        card summed 'change helicity False' launch 'set wz 3' launch 'set aewm1 125' &&
        madwarp reweight ee late.lhe summed.lhe --card summed.card &&
        cmp <(weights out.lhe rwgt_2) <(weights summed.lhe rwgt_2) && ! cmp <(weights out.lhe rwgt_1) <(weights summed.lhe rwgt_1)
}
check "such an event after thousands of others makes sums of all the later points' weights" late_ambiguity

# Without kappa the contact term has no scalar part, so the launch drops the helicities that flip a quark's.
check "a merged sample of the tests' own model is made" sample pp 'ickkw=1 xqcut=30 use_syst=True' 'set kappa 0' \
    'import model @models@/exotic' 'define q = u u~' 'generate q q > t t~ NP=2 @0' 'add process q g > t t~ q NP=2 QCD=3 @1' || finish
wants contact pp.lhe launch 'set cutoff 1000' 'change helicity False' launch 'set kappa 3'
check "MadGraph reweights it" run_stock pp || finish
check "mirrored events, each with its own strong coupling, a t-channel's width, and helicities that come to life" agrees pp contact pp.lhe
most_have_grown() {
    weights "$@" | awk '{ smaller += $1 < 1 - 1e-6; larger += $1 > 1 + 1e-6 } END { exit smaller || 2 * larger <= NR }'
}
check "those helicities add to most weights, and take from none" most_have_grown contact.lhe rwgt_2

# Here MadGraph's own events do not conserve momentum.
is_balanced() {
    awk 'NF == 13 && ($2 == 1 || $2 == -1) { pz += $2 * $9; energy += $2 * $10 } $1 == 6 && NF == 13 && $11 != 160 { wrong++ }
        /^<\/event/ { events++; wrong += pz ^ 2 + energy ^ 2 > 1e-8; pz = energy = 0 } END { exit wrong || !events }' "$1"
}
card lighter 'change output 2.0' launch 'set mt 160'
check "a new mass in a proton collision gets a warning about its scale" \
    prints 'takes its strong coupling at HT/2' madwarp reweight pp pp.lhe lighter.lhe --card lighter.card
check "and its events conserve momentum" is_balanced lighter.lhe

wanted all "other models and processes" || finish
wants process muons.lhe 'change process e+ e- > mu+ mu- h QED<=3' 'change process e+ e- > t t~ h / z --add' launch 'set mz 91.3'
check "MadGraph reweights to another process" run_stock ee && check "change process" agrees ee process muons.lhe
wants missing ee.lhe 'change allow_missing_finalstate True' 'change keep_ordering True' 'change model sm-no_b_mass' \
    'change process e+ e- > t t~ h / a' launch 'set ymt 160'
check "MadGraph reweights to another model" run_stock ee && check "change model, which lacks some events" agrees ee missing ee.lhe

# also NAME 'KEY=VALUE ...' 'CARD LINE;...' COMMAND...
also() {
    local lines
    IFS=';' read -ra lines <<<"$3"
    wants "$1.points" "$1.lhe" "${lines[@]}"
    sample "$1" "$2" '' "${@:4}" && run_stock "$1" && agrees "$1" "$1.points" "$1.lhe"
}
check "a decay" also decay '' 'launch;set ww 3;change helicity False;launch;set aewm1 125' 'generate t > b e+ ve'
check "one resonance" also resonance '' 'launch;set aewm1 125' 'generate u u~ > z'
check "ungrouped subprocesses, with identical quarks" also ungrouped 'ptj=200' 'launch;set aewm1 100;set wz 5' \
    'set group_subprocesses False' 'define q = u d~' 'generate q q > q q QED=2'
check "processes with the same particles, by their numbers" also numbered 'ebeam1=60 ebeam2=60' 'change use_eventid True;launch;set wz 5' \
    'generate e+ e- > z > mu+ mu- @1' 'add process e+ e- > a > mu+ mu- @2'
check "without their numbers they are refused" exits 2 'event 1: it fits both .*use_eventid' \
    madwarp reweight numbered numbered.lhe out.lhe --card identical.card
check "the complex mass scheme" also complex '' 'launch;set wz 3;set aewm1 125' 'set complex_mass_scheme True' 'generate u u~ > e+ e-'
check "an interference, whose weights have both signs" also interference '' 'launch;set cutoff 1000;change helicity False;launch;set wt 10' \
    'import model @models@/exotic' 'generate u u~ > t t~ g NP^2==2 QCD=3'
check "an automatic width" also automatic '' 'launch;set aewm1 125;set wt auto' 'generate g g > t t~, t > b w+'
finish
