#!/usr/bin/env bash
# Systematics, reweighting and MadSpin run in an attached directory, and Pythia 8 showers the events.
# They need conda-forge's packages and several minutes, so this is among the slow cases.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"

wanted all "systematics, reweighting, MadSpin and Pythia 8" || finish
need_madgraph
unset MAKEFLAGS
events=200

. "$srcdir/tests/lib/downstream.sh"

prepare() {
    generated process 'generate g g > t t~' && madwarp attach process && make_pdf_set || return
    set_run_card process nevents="$events" iseed=1 use_syst=True systematics_program=systematics \
        "systematics_arguments=['--mur=0.5,1,2', '--muf=0.5,1,2', '--dyn=-1', '--pdf=central']"
    echo "lhapdf = $tools/bin/lhapdf-config" >>process/Cards/me5_configuration.txt
    printf '%s\n' 'launch --rwgt_name=wide_top' 'set decay 6 30' >process/Cards/reweight_card.dat
    printf '%s\n' 'set max_weight_ps_point 100' 'decay t > w+ b' 'decay t~ > w- b~' launch \
        >process/Cards/madspin_card.dat
}

# in_every_event FILE PATTERN
in_every_event() {
    (($(gzip -cd "$1" | grep -Ec "$2") == events))
}

# weights_vary FILE ID: every event has that weight, which is near its own but seldom equal.
weights_vary() {
    gzip -cd "$1" | awk -v id="id='$2'>" -v events="$events" '
        /^<event/ { getline; own = $3 }
        $1 == "<wgt" && $2 == id { near += $3 > own / 4 && $3 < own * 4; other += ($3 / own - 1) ^ 2 > 1e-10 }
        END { print near, "are near and", other, "differ"; exit !(near == events && other > events / 2) }'
}

shower() {
    gzip -cd "$1" >shower.lhe && PYTHIA8DATA=$tools/share/Pythia8/xmldoc python3 "$srcdir/tests/jobs/shower.py"
}

check "the directory is attached" prepare || finish
export PATH=$tools/bin:$PATH LHAPDF_DATA_PATH=$PWD/pdfs MADWARP_FALLBACK=error
check "it is launched with all three tools" prints . launch process || finish
made=process/Events/run_01/unweighted_events.lhe.gz
decayed=process/Events/run_01_decayed_1/unweighted_events.lhe.gz
check "the jobs ran on kernels" grep -r '^madwarp: .*backend cpp' process/SubProcesses/P1_gg_ttx/G1
check "systematics adds scale variations" weights_vary $made 1
check "reweighting adds a weight for a wider top" weights_vary $made wide_top
check "on the kernels" grep 'do_reweight by madwarp' process/Events/run_01/madwarp.log
check "MadSpin decays every top" in_every_event $decayed '^ +24 +1 '
check "Pythia 8 showers every event" prints "^$events events were showered" shower $decayed
finish
