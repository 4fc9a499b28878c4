#!/usr/bin/env bash
# What a launch compiles, and how: from an empty cache, in a second directory, for another mass, and where the
# Fortran matrix element has work to do.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
check "pp>tt is generated" generated first 'generate p p > t t~' || finish
set_run_card first iseed=1 use_syst=False
check "and attached" madwarp attach first || finish
cp -a first second
. "$srcdir/tests/build/common.sh"
group=SubProcesses/P1_gg_ttx

# surveyed DIR CORES: the log of the run is then in `log`.
surveyed() {
    : >compiled
    rm -rf "$1"/SubProcesses/P*/G* "$1/Events/short"
    printf '%s\n' 'set automatic_html_opening False' 'set run_mode 2' "set nb_core $2" \
        'survey short --points=300 --iterations=3' >survey.mg5
    "$1/bin/madevent" survey.mg5 </dev/null && ls "$1"/SubProcesses/P*/G*/results.dat &&
        cp "$1/Events/short/madwarp.log" log
}

# has_level LEVEL SOURCE...: that of every compilation of these since the list was emptied.
has_level() {
    local source
    for source in "${@:2}"; do
        [[ $(grep "^$source " compiled | cut -d ' ' -f 2 | sort -u) == "$1" ]] || ! cat compiled || return
    done
}

mkdir login && ln -s /bin/false login/sbatch
PATH=$PWD/login:$PATH check "a survey on two cores of a cluster's login node" surveyed first 2 || finish
check "builds kernels for this processor alone" prints '^1$' grep -c ' madwarp_codelets_cpp' <(nm first/"$group"/madevent)
check "compiles the P directories side by side" grep 'step build: 2 P directories are compiled side by side' log
check "the matrix element and the setting up without optimisation" has_level -O0 matrix1_{orig,optim}.f setcuts.f
check "the little used files with some" has_level -Og addmothers.f cuts.f reweight.f dsample.f DiscreteSampler.f
check "and the event loop as stock does" has_level -O {genps,auto_dsig1,FFV1_0,couplings}.f
check "its jobs run on kernels" grep -E '^madwarp: [0-9]{3,} matrix elements on kernels' log

same_results() {
    local file
    for file in first/SubProcesses/P*/{matrix1_optim.f,G*/events.lhe}; do cmp "$file" "second/${file#*/}" || return; done
}
check "a second directory, on one core, compiles nothing" compiles '' surveyed second 1
check "and recycles nothing" grep 'step build: recycled code is taken from the cache' log
check "and has the same code and events" same_results

sed -Ei 's/^( *6 +)1.730000e\+02/\11.800000e+02/' second/Cards/param_card.dat
check "another mass compiles one file" compiles rw_para.f surveyed second 2
check "and reaches the events" grep -Eq '^ +6 +1 .* 0?\.18000*E\+03 ' second/"$group"/G1/events.lhe

# The program as the launch left it, against stock's.
gives_stocks_events() {
    cp first/"$group"/madevent as_launched && rm first/"$group"/madevent && : >compiled &&
        make --silent --directory=first/"$group" madevent MADWARP_STOCK=1 && mv first/"$group"/madevent{,_stock} &&
        mv as_launched first/"$group"/madevent && same_as_stock first/"$group" 1
}
check "the less optimised program gives stock's events" gives_stocks_events
check "for which stock's was compiled in full" has_level -O matrix1_optim.f setcuts.f addmothers.f DiscreteSampler.f

stays_in_fortran() {
    sed -Ei 's|ANS=ANS/DBLE\(IDEN\)|&*2D0|I' second/"$group"/matrix1_optim.f && madwarp cache --clear && : >compiled &&
        MADWARP_FALLBACK=warn make --silent --directory=second/"$group" madevent &&
        grep '^P1_gg_ttx_1=' second/"$group"/madwarp/verdicts.ini &&
        [[ $(grep '^matrix1_optim.f' compiled | tail -n 1) == *' -O' ]] && ! grep setcuts compiled
}
check "a subprocess that stays in Fortran gets an optimised matrix element" stays_in_fortran

# level_is LEVEL MAKE_ARGUMENT...: that of the other P directory's matrix element, compiled anew.
level_is() {
    madwarp cache --clear && rm -f second/SubProcesses/P1_qq_ttx/matrix1_orig.o && : >compiled &&
        make --silent --directory=second/SubProcesses/P1_qq_ttx matrix1_orig.o "${@:2}" && has_level "$1" matrix1_orig.f
}
check "the user's own level is kept" level_is -O2 GLOBAL_FLAG=-O2
check "and the default, beside another flag" level_is -O 'GLOBAL_FLAG=-O -ffast-math'
MADWARP_BACKEND=fortran check "the Fortran backend changes no flag" level_is -O
MADWARP_STANDINS=-build check "nor does a build without the step" level_is -O
check "otherwise it is -O0 again" level_is -O0

wanted long "damaged recycled code, a change of backend, and detaching" || finish

recycles_again() {
    local entry
    rm first/SubProcesses/P*/{Hel/selection,matrix1_optim.f} && surveyed first 2 && cp first/"$group"/matrix1_optim.f sound.f || return
    for entry in "$XDG_CACHE_HOME"/madwarp/recycled/*; do sed -i 's/NCOMB=/NCOMB=1/' "$entry" || return; done
    rm first/SubProcesses/P*/{Hel/selection,matrix1_optim.f} && surveyed first 2 && ! grep 'taken from the cache' log &&
        cmp sound.f first/"$group"/matrix1_optim.f
}
check "damaged recycled code is written again" recycles_again

# Another plugin's patch leaves the recycler's file as it is.
patched_recycler() {
    cp -a first patched && rm patched/SubProcesses/P*/{Hel/selection,matrix1_optim.f} &&
        printf '%s\n' 'import internal.hel_recycle as recycling' 'wrap = recycling.do_multiline' \
            'recycling.do_multiline = lambda line: wrap(line).replace("IMPLICIT NONE", "IMPLICIT  NONE")' \
            >>patched/bin/internal/gen_ximprove.py &&
        surveyed patched 2 && ! grep 'taken from the cache' log && grep 'IMPLICIT  NONE' patched/"$group"/matrix1_optim.f
}
check "a patched recycler gets no code from the cache" patched_recycler

other=second/SubProcesses/P1_qq_ttx
to_fortran_backend() {
    cp -a second third && madwarp cache --clear && : >compiled &&
        MADWARP_BACKEND=fortran make --silent --directory="$other" madevent_forhel madevent &&
        has_level -O matrix1_{orig,optim}.f setcuts.f DiscreteSampler.f
}
check "a change to the Fortran backend compiles the less optimised objects again" to_fortran_backend

detached() {
    madwarp detach third && : >compiled && make --silent --directory=third/Source &&
        make --silent --directory="third/${other#*/}" madevent &&
        has_level -O matrix1_optim.f setcuts.f lha_read.f DiscreteSampler.f && ! grep genps compiled
}
check "so does stock's make after detach" detached
finish
