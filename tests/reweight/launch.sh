#!/usr/bin/env bash
# The step `reweight`: in a launch without f2py, from bin/madevent, and in a gridpack with no compiler or MadGraph.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/reweight/common.sh"
wanted long "reweighting in a launch" || finish
need_madgraph

# cross_section DIR RUN [NAME]: with its error; the mean of the weights of that name, or the launch's own.
cross_section() {
    local file=$1/Events/$2/unweighted_events.lhe.gz
    {
        gzip -cd "$file" | sed -n '/^<init>/ { n; n; p; }'
        [[ -z $3 ]] || weights "$file" "$3"
    } | awk 'NR == 1 { own = $1; error = $2; next } { n++; sum += $1; squares += $1 ^ 2 }
        END { mean = n ? sum / n : 1; print own * mean, sqrt((error * mean) ^ 2 + (n ? own ^ 2 * (squares / n - mean ^ 2) / n : 0)) }'
}

# compare within|beyond 'VALUE ERROR' 'VALUE ERROR': four standard deviations, which must be less than 10%.
compare() {
    echo "$2 $3" | awk -v wanted="$1" '{ print; margin = 4 * sqrt($2 ^ 2 + $4 ^ 2)
        exit margin > 0.1 * $1 || (($1 - $3) ^ 2 < margin ^ 2) != (wanted == "within") }'
}

by_madwarp() {
    grep 'step reweight: do_reweight by madwarp' "$1" && ! grep "MadGraph's own do_reweight" "$1"
}

# A scalar current makes tops of equal helicity in their own frame, but not in the collision's.
card point 'change helicity False' 'launch --rwgt_name=other' 'set kappa 16'
mkdir bin && printf '#!/bin/sh\nexit 1\n' >bin/gfortran && chmod +x bin/gfortran && ln bin/gfortran bin/cc
hide_f2py() {
    local folders folder
    mkdir programs && IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do cp -sn "$folder"/* programs 2>/dev/null; done
    rm -f programs/f2py* && export PATH="$PWD/programs"
}
hide_f2py
launches() {
    ! command -v f2py && sample tops 'lpp1=0 lpp2=0 pdlabel=none ebeam1=600 ebeam2=600 ptj=250 nevents=10000 me_frame=3,4' \
        "reweight=ON;done;$PWD/point.card;set kappa 8" 'import model @models@/exotic' 'generate u u~ > t{L} t~{R} g NP=2 QCD=3' &&
        by_madwarp tops/Events/run_01/madwarp.log && (($(weights tops.lhe other | wc -l) == 10000))
}
check "a launch offers the switch without f2py, and madwarp weighs every event" launches || finish

check "the point is launched too" launch_with tops direct 'reweight=OFF;done;set kappa 16'
direct=$(cross_section tops direct)
check "the reweighted cross-section is the direct one, in the frame of me_frame" compare within "$(cross_section tops run_01 other)" "$direct"

in_another_frame() {
    mkdir tops/Events/moved && sed '/= me_frame/s/^.*=/1, 2 =/' tops.lhe >tops/Events/moved/unweighted_events.lhe &&
        cp point.card tops/Cards/reweight_card.dat && in_madevent tops 'reweight moved;done' &&
        by_madwarp tops/Events/moved/madwarp.log && compare beyond "$(cross_section tops moved other)" "$direct"
}
check "bin/madevent reweights a run, and in the collision frame that cross-section would be wrong" in_another_frame

# peak_kilobytes EVENTS
peak_kilobytes() {
    python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' madwarp reweight tops "$1" out.lhe --card point.card --nb_core=2
}
in_bounded_memory() {
    repeated 9 tops.lhe tops.lhe >many.lhe && few=$(peak_kilobytes tops.lhe) && many=$(peak_kilobytes many.lhe) &&
        echo "$few kB, and then $many kB" && (($(count_events out.lhe) == 100000 && many < few + 5000))
}
check "ten times the events take no more memory" in_bounded_memory

packs() {
    rm tops/Cards/reweight_card.dat && set_run_card tops gridpack=True && launch_with tops packed 'done;set kappa 8'
    mkdir pack && tar -xzf tops/packed_gridpack.tar.gz -C pack && { (cd pack/madevent && bin/clean4grid) || :; } &&
        [[ ! -e pack/madevent/Source/MODEL/couplings.f ]] &&
        sed -i '/mg5_path/d' pack/madevent/Cards/me5_configuration.txt && rm pack/madevent/lib/madwarp/madwarp && mv tops away &&
        (cd pack && ./run.sh 100 7) && mkdir pack/madevent/Events/made && mv pack/events.lhe.gz pack/madevent/Events/made/unweighted_events.lhe.gz
}
check "a gridpack is made without the card, is cleaned, and generates events" packs || finish
events=pack/madevent/Events/made/unweighted_events.lhe.gz
cp "$events" before.lhe.gz

in_gridpack() {
    cp point.card pack/madevent/Cards/reweight_card.dat && PATH=$PWD/bin:$PATH in_madevent pack/madevent 'reweight made -from_cards' &&
        by_madwarp pack/madevent/Events/made/madwarp.log && madwarp reweight away before.lhe.gz expected.lhe --card point.card &&
        (($(weights "$events" other | wc -l) == 100)) && cmp <(weights "$events" other) <(weights expected.lhe other)
}
check "it reweights them with no compiler, no MadGraph and no madwarp" in_gridpack

stops() {
    gzip -cd before.lhe.gz | sed '/^<event/,$ s/^ *-6  1 /-5 1 /' | gzip >"$events" && cp "$events" before.lhe.gz &&
        exits 1 'event 1: no subprocess' in_madevent pack/madevent 'reweight made -from_cards' && cmp "$events" before.lhe.gz
}
check "an event of no subprocess stops the step, and the file is left" stops

hands_over() {
    printf '%s\n' 'change boost True' launch >pack/madevent/Cards/reweight_card.dat &&
        in_madevent pack/madevent 'reweight made -from_cards' 2>&1 | tee console &&
        grep "MadGraph's own do_reweight runs: .*does not take .change boost" console && grep 'requires that MG5 is installed' console
}
check "what madwarp does not take goes to MadGraph's own step, and it says so" hands_over

wanted all "cases that MadGraph's own step gets wrong or cannot build" || finish
# like_direct NAME 'KEY=VALUE ...' 'SET;...' COMMAND...: with output 2.0, which drops the events below a new threshold.
like_direct() {
    local lines
    IFS=';' read -ra lines <<<"$3"
    card "$1" 'change output 2.0' launch "${lines[@]}" && sample "$1" "nevents=10000 $2" '' "${@:4}" &&
        madwarp reweight "$1" "$1.lhe" "$1.new.lhe" --card "$1.card" && launch_with "$1" direct "done;$3" &&
        compare beyond "$(cross_section "$1" run_01)" "$(cross_section "$1" direct)" &&
        compare within "$(own_weights "$1.new.lhe" | awk '{ sum += $1; squares += $1 ^ 2 } END { print sum / 1e4, sqrt(squares) / 1e4 }')" \
            "$(cross_section "$1" direct)"
}
check "heavier tops from protons have the direct cross-section" like_direct heavy 'dynamical_scale_choice=4' 'set mt 190' \
    'generate p p > t t~'
check "so have neutralinos, of which one has a negative mass" like_direct neutralinos '' 'set nmix 3 3 0.3' \
    'import model MSSM_SLHA2' 'generate e+ e- > n1 n3'

# The third neutralino interferes with the others, so the sign of its width shows.
takes_sign_of_mass() {
    card signs 'launch --rwgt_name=plus' 'set width 1000025 30' 'launch --rwgt_name=minus' 'set width 1000025 -30' &&
        sample signs '' '' 'import model MSSM_SLHA2' 'generate e+ e- > z > n1 n1 z / h01 h2 h3' &&
        madwarp reweight signs signs.lhe signs.new.lhe --card signs.card && (($(weights signs.new.lhe plus | sort -u | wc -l) > 100)) &&
        cmp <(weights signs.new.lhe plus) <(weights signs.new.lhe minus)
}
check "the width of a negative mass gives the same weights with either sign" takes_sign_of_mass
finish
