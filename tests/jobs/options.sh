#!/usr/bin/env bash
# The run_card's options, each surveyed in an attached directory, give the same events as stock.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
wanted long "the run_card's options" || finish

need_madgraph

# events_have DIR PATTERN
events_have() {
    grep -Eq "$2" "$1"/SubProcesses/P*/ours/events.lhe
}

# finds_stock_helicities DIR [CALLS]: the same ones at the same points, and the same integral, with so many calls
# left to the stand-in, which can be switched off alone. A trained grid would bring its own.
finds_stock_helicities() {
    local group channel side
    for group in "$1"/SubProcesses/P*; do
        channel=$(leading_channel "$group") && rm -f "$group/G$channel"/ftn2[56] &&
            job "$group" "$channel" madevent_stock stock && job "$group" "$channel" madevent ours || return
        for side in stock ours; do
            awk '/good helicity/ { sub(/ +[0-9]+\.[-+0-9E]+ +/, " "); print }' "$group/$side/log.txt" >"$side.txt"
            awk '{ print $1, $2, $4; exit }' "$group/$side/results.dat" >>"$side.txt"
        done
        grep -q helicity stock.txt && diff stock.txt ours.txt || return
        (($# > 1)) || continue
        grep -E "helicities=$2\b" "$group/ours/log.txt" &&
            MADWARP_STANDINS=all,-helicities job "$group" "$channel" madevent without &&
            grep 'formats=[1-9]' "$group/without/log.txt" && ! grep 'helicities=[1-9]' "$group/without/log.txt" || return
    done
}

check "a process with mirrors is attached" prepared jets 'define q = u d' 'define x = g u d' 'generate x x > z q' || finish
sed -Ei.kept 's/(LIMHEL *= *)[^)]*/\10.3/I' jets/Source/genps.inc
check "hel_recycling off, a large LIMHEL, sde_strategy 1" with jets hel_recycling=False sde_strategy=1
check "which finds stock's helicities" finds_stock_helicities jets
mv jets/Source/genps.inc{.kept,} && rm -f jets/SubProcesses/P*/matrix*.o
JOB_NHEL=1 check "nhel=1 without recycling" with jets hel_recycling=False nhel=1
check "MLM with use_syst" with jets ickkw=1 xqcut=20 use_syst=True
check "which writes its scales" events_have jets '<mgrwt>'
check "a bias module, and tmin_for_channel" with jets sde_strategy=1 tmin_for_channel=-0.01 \
    bias_module=ptj_bias "bias_parameters={'ptj_bias_target_ptj': 500}"

check "ungrouped lepton beams are attached" prepared leptons 'set group_subprocesses False' 'generate e+ e- > mu+ mu- a'
check "polarised beams" with leptons polbeam1=30 polbeam2=-80
check "whose helicity filter runs on the kernel" finds_stock_helicities leptons 23
# Below a Z that has no width, since stock's ungrouped jobs stop where ISR meets a resonance.
sed -Ei 's/^DECAY +23 .*/DECAY 23 0/' leptons/Cards/param_card.dat
check "ISR" with leptons lpp1=-3 lpp2=3 pdlabel=isronlyll ebeam1=40 ebeam2=40
cp leptons/Cards/param_card{_default,}.dat

JOB_NHEL=1 check "nhel=1, ungrouped" with leptons nhel=1
JOB_NHEL=1 check "nhel=1 with recycling" with jets nhel=1
check "hel_recycling off" with jets hel_recycling=False
check "whose helicity filter runs on the kernel" finds_stock_helicities jets '[0-9]{2,}'
check "tmin_for_channel, sde_strategy 2" with jets sde_strategy=2 tmin_for_channel=-0.001
check "fixed scales" with jets fixed_ren_scale=True fixed_fac_scale=True
check "another dynamic scale" with jets dynamical_scale_choice=3 scalefact=0.5
check "CKKW-L" with jets ktdurham=30
check "cuts that pass few points" with jets etaj=0.01 ptj=300
cat >cuts.f <<'END'
      logical function dummy_cuts(p)
      implicit none
      include 'nexternal.inc'
      real*8 p(0:3,nexternal)
      dummy_cuts = p(1,3).gt.0d0
      end
END
check "custom_fcts" with jets "custom_fcts=$PWD/cuts.f"

check "grouped lepton beams are attached" prepared grouped 'generate e+ e- > t t~'
check "polarised beams, recycled" with grouped polbeam1=-60 polbeam2=100
check "polarised beams, not recycled" with grouped polbeam1=-60 polbeam2=20 hel_recycling=False
check "ISR with beamstrahlung" with grouped lpp1=-3 lpp2=3 pdlabel=ilc500ll ebeam1=250 ebeam2=250
check "grouped muon pairs are attached" prepared muons 'generate e+ e- > mu+ mu-'
check "ISR that returns to the Z" with muons lpp1=-3 lpp2=3 pdlabel=isronlyll ebeam1=120 ebeam2=120
check "whose two mappings are sampled as stock samples them" same_as_stock muons/SubProcesses/P1_ll_ll 2
check "and have a grid" grep ee_mc muons/SubProcesses/P1_ll_ll/ours/ftn26
check "polarised particles are attached" prepared frame 'generate u u~ > z{0} z{T} g'
check "me_frame" with frame 'me_frame=[3,4]'
check "a resonance is attached" prepared narrow 'generate u u~ > e+ e-'
sed -Ei 's/^DECAY +23 .*/DECAY 23 1e-9/' narrow/Cards/param_card.dat
check "a width below small_width_treatment" with narrow
check "whose events spread over the widened peak" events_have narrow '^ +23 +2 .* 0\.9118[0-9]{2}[1-8][0-9]*E\+02 '
check "a larger small_width_treatment" with narrow small_width_treatment=1e-2
check "which widens it further" events_have narrow '^ +23 +2 .* 0\.92[0-9]*E\+02 '
check "Fortran compiled with -ffast-math" compiled_with narrow '-O2 -ffast-math' small_width_treatment=1e-2
check "which keeps its own sampling" prints 'variables.*round in its own way' madwarp status narrow
check "and its own clustering" prints 'clustering.*round in its own way' madwarp status narrow
FFLAGS='-w -fPIC -O2 -ffast-math' check "the same option in FFLAGS" compiled_with narrow -O
check "which does so too" prints 'variables.*round in its own way' madwarp status narrow
if [[ $(uname -m) == x86_64 ]]; then
    FFLAGS='-w -fPIC -march=nocona -mtune=haswell -ftree-vectorize -O2' check "conda-forge's FFLAGS" compiled_with narrow -O2
    check "which keep the stand-ins" grep 'stand-ins:.* variables=.* clustering=' narrow/SubProcesses/P*/ours/log.txt
else
    skip "conda-forge's FFLAGS" "this needs x86-64"
fi
check "photon beams are attached" prepared photons 'generate a a > mu+ mu-'
check "photons from protons" with photons lpp1=2 lpp2=2 fixed_fac_scale=True pdlabel=iww
check "photons from electrons" with photons lpp1=3 lpp2=-3 ebeam1=500 ebeam2=500 pdlabel=iww
check "mixed beams are attached" prepared mixed 'generate e- u > e- u'
check "a polarised electron on a proton" with mixed polbeam1=80
check "EVA beams are attached" prepared eva 'set group_subprocesses False' 'generate w+ w- > t t~'
JOB_NHEL=1 check "EVA" with eva
JOB_NHEL=1 check "a channel in which some helicities vanish" same_as_stock eva/SubProcesses/P1_wpwm_ttx 2.2

. "$srcdir/tests/lib/downstream.sh"
make_pdf_set
echo "lhapdf = $tools/bin/lhapdf-config" >>jets/Cards/me5_configuration.txt
# Only these libraries, since MadGraph's gensym fails with the newer libgfortran beside them.
mkdir libraries && ln -s "$tools"/lib/lib{LHAPDF,stdc++}.so* libraries
export LHAPDF_DATA_PATH=$PWD/pdfs LD_LIBRARY_PATH=$PWD/libraries
check "LHAPDF, with MLM" with jets pdlabel=lhapdf lhaid=247000 ickkw=1 xqcut=20
check "which gives the PDFs" grep -q 'LHAPDF ID = 247000' jets/SubProcesses/P*/ours/log.txt
finish
