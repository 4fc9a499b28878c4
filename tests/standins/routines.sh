#!/usr/bin/env bash
# Each stand-in against the routines that it replaces: whole jobs must leave stock's bytes.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/standins/common.sh"
need_madgraph

standins='events formats pdf pdf_file variables random discrete cuts clustering'
check "Drell-Yan with MLM is launched and attached" drell_yan dy || finish
check "top pairs with a jet are launched and attached" top_pairs tt || finish
check "a lepton collider is launched and attached" lepton_collider ee || finish
group=$(echo dy/SubProcesses/P*_gq_llq)
channel=$(leading_channel "$group")

# with SETTING SERVED: a job with madwarp_standins=SETTING is the job `stock`, and just those stand-ins worked.
with() {
    MADWARP_STANDINS=$1 job "$group" "$channel" madevent ours && same_bytes "$group/stock" "$group/ours" &&
        diff <(served "$group/ours") - <<<"$2"
}

every_channel() {
    local group results channel
    for group in "$1"/SubProcesses/P*; do
        for results in "$group"/G*/results.dat; do
            channel=${results##*/G} channel=${channel%/*}
            job "$group" "$channel" madevent_stock stock && job "$group" "$channel" madevent ours &&
                same_bytes "$group/stock" "$group/ours" && served "$group/ours" | grep cuts || return
        done
    done
}

JOB_POINTS='500 2 2' check "every channel of Drell-Yan gives stock's bytes" every_channel dy
JOB_POINTS='500 2 2' check "every channel of top pairs gives stock's bytes" every_channel tt
JOB_POINTS='500 2 2' check "every channel of the lepton collider gives stock's bytes" every_channel ee

# The run_card of a matched sample has no cut on Delta R between jets and leptons.
check "cuts on Delta R are added" rebuild "$group" drjl=0.7 drll=2.5
MADWARP_STANDINS=none job "$group" "$channel" madevent stock
check "none can be chosen" with none none
for standin in $standins; do
    check "$standin alone gives stock's bytes" with "$standin" "$standin"
done
check "one can be switched off alone" with -pdf "${standins/pdf /}"

# Only Fortran reads an exponent with a D. The job finds out while it runs.
with_unusual_rows() {
    local grid=dy/lib/Pdfdata/NNPDF23_lo_as_0130_qed_mem0.grid
    sed -i.usual '1000,$s/E/D/g' "$grid" && with all "$standins" && with pdf_file none && mv "$grid.usual" "$grid"
}
check "a grid's unusual rows are left to stock" with_unusual_rows

# The job's own code and its libraries take a few megabytes more than stock's.
fits_with_stock() {
    local limit=40000
    until (ulimit -v "$limit" -c 0 && JOB_POINTS='100 1 1' job "$group" "$channel" madevent_stock tight) &>/dev/null; do
        (((limit += 4000) < 400000)) || return
    done
    (ulimit -v $((limit + 12000)) && MADWARP_STANDINS=pdf,pdf_file job "$group" "$channel" madevent tight)
}
check "a job needs little more address space than stock's" fits_with_stock

check "PDFs, variables and random numbers agree at the edges of their ranges" probe "$group"

restores_flavours() {
    env -u MAKEFLAGS make --silent --directory="$group" madevent \
        LDFLAGS="-lstdc++ -Wl,--wrap=madwarp_flavours_mark,-u,__wrap_madwarp_flavours_mark $builddir/tests/standins/libprobe.a" &&
        MADWARP_NB_WARP=8 job "$group" "$channel" madevent flavours && grep -q '^flavours: changed' "$group/flavours/log.txt" &&
        ! grep '^flavours: .*lost' "$group/flavours/log.txt"
}
check "a batch that is taken back leaves the table of flavours as it found it" restores_flavours
MADWARP_STANDINS=none check "with stock's clustering too" restores_flavours

# variant SERVED KEY=VALUE...: with these on top of the run_card so far, from a fresh grid.
variant() {
    rebuild "$group" "${@:2}" && rm -f "$group/G$channel"/ftn2[56] &&
        MADWARP_STANDINS=none job "$group" "$channel" madevent stock && with all "$1"
}
check "antiprotons, the old event format and clustering scales" \
    variant "$standins" lpp2=-1 lhe_version=2.0 clusinfo=True maxjetflavor=5 drjlmax=3
check "CTEQ, ions and the Pythia measure" \
    variant 'events formats pdf variables random discrete cuts' lpp2=1 pdlabel=cteq6l1 nb_proton1=6 nb_neutron1=6 ktscheme=2
check "NNPDF for ions, without matching, and clustering along the channel" \
    variant "$standins" pdlabel=nn23lo1 ktscheme=1 ickkw=0 xqcut=0 ptj=20 chcluster=True
JOB_NHEL=1 check "helicities by Monte Carlo" variant "$standins" nhel=1 nb_proton1=1 nb_neutron1=0

biased() {
    set_run_card dy bias_module=ptj_bias "bias_parameters={'ptj_bias_target_ptj': 100.0, 'ptj_bias_enhancement_power': 1.0}" &&
        dy/bin/madevent treatcards run && rm dy/lib/libbias.a &&
        env -u MAKEFLAGS make --silent --directory=dy/Source/BIAS/ptj_bias && variant "$standins" nhel=0 &&
        grep -q "<wgt id='bias'>" "$group/ours/events.lhe"
}
check "a bias module's weights" biased

edited() {
    sed -i 's/^ *x = x1 *$/&\n      jac = 1.01d0*jac/' dy/Source/transpole.f
    variant "${standins/variables /}" nhel=0 && grep 'stand-in variables is off.*transpole.f' "$group/ours/log.txt"
}
check "a stand-in steps aside when its routine is edited" edited

finish
