# shellcheck shell=bash
# Single madevent jobs in a launched directory, stock and attached. Source it after madgraph.sh:
#
#     launched process '' 'generate g g > t t~' && attach_beside_stock process
#     same_as_stock process/SubProcesses/P1_gg_ttx 1

: "${srcdir:?source tap.sh first}"
export MADWARP_FALLBACK=error

# attach_beside_stock DIR [OPTION...]: attaches a launched directory, and links both programs.
attach_beside_stock() {
    madwarp attach "$@" && link_both "$1"
}

# relink DIR [MAKE_ARGUMENT...]
relink() {
    local group
    for group in "$1"/SubProcesses/P*/; do
        env -u MAKEFLAGS make --silent --directory="$group" madwarp_program "${@:2}" || return
    done
}

# link_both DIR: in each P directory of an attached one, stock's program as madevent_stock, and ours.
link_both() {
    local group
    rm -f "$1"/SubProcesses/P*/madevent{,_fortran}
    relink "$1" MADWARP_STOCK=1 || return
    for group in "$1"/SubProcesses/P*/; do
        cp -L "$group/madevent" "$group/madevent_stock" || return
    done
    relink "$1"
}

# survey DIR: the short first step of a launch, which applies the cards, builds, and trains the grids.
survey() {
    rm -rf "$1"/SubProcesses/P*/G*
    printf '%s\n' 'set automatic_html_opening False' 'set run_mode 2' 'set nb_core 1' \
        'survey --points=300 --iterations=3' >survey.mg5
    env -u MAKEFLAGS "$1/bin/madevent" survey.mg5 </dev/null && ls "$1"/SubProcesses/P*/G*/results.dat
}

# job GROUP CHANNEL PROGRAM NAME: runs in the fresh folder GROUP/NAME, from the channel's trained grid if there is
# one. JOB_POINTS ('3000 1 1'), JOB_ACCURACY (0.001) and JOB_NHEL (0) give its input.
job() {
    local folder=$1/$4 grid
    rm -rf "$folder" && mkdir "$folder" || return
    for grid in "$1/G$2/ftn25" "$1/G$2/ftn26"; do
        [[ ! -e $grid ]] || cp "$grid" "$folder/ftn25"
    done
    printf '%s\n' "${JOB_POINTS:-3000 1 1}" "${JOB_ACCURACY:-0.001}" 2 1 "${JOB_NHEL:-0}" "$2" |
        (cd "$folder" && "../$3" >log.txt 2>&1) && return
    tail "$folder/log.txt"
    return 1
}

# same_events FILE FILE: there are events, their words are equal, and their reals agree to 1e-6.
same_events() {
    python3 "$srcdir/tests/lib/same_events.py" "$@"
}

# ran_on_kernels LOG: kernels gave over 9 (or KERNEL_RATIO) times as many matrix elements as the Fortran, in batches, and no
# subprocess fell back. The Fortran gives the first few, from which it learns its helicities and with which the kernel is compared.
ran_on_kernels() {
    grep '^madwarp:' "$1"
    ! grep '^madwarp: fallback' "$1" &&
        awk -v ratio="${KERNEL_RATIO:-9}" '/^madwarp: [0-9]+ matrix elements/ { good = $2 > ratio * $7 && $10 > 10 * $13 && $13 > 0 }
            END { exit !good }' "$1"
}

# same_as_stock GROUP CHANNEL: the same-seed comparison of one iteration.
same_as_stock() {
    job "$1" "$2" madevent_stock stock && job "$1" "$2" madevent ours &&
        ran_on_kernels "$1/ours/log.txt" && same_events "$1/stock/events.lhe" "$1/ours/events.lhe"
}

# leading_channel GROUP: the one with the largest cross-section in the last launch.
leading_channel() {
    (cd "$1" && grep -H -m1 . G*/results.dat | sort -g -k2 | tail -n 1 | sed 's|^G||; s|/.*||')
}

# all_same_as_stock DIR: the leading channel of each P directory. No stand-in takes a routine for an unknown one.
all_same_as_stock() {
    local group
    for group in "$1"/SubProcesses/P*/; do
        same_as_stock "$group" "$(leading_channel "$group")" || return
        ! grep 'stand-in .* is off' "$group/ours/log.txt" | grep -v 'round in its own way' || return
    done
}

# prepared NAME COMMAND...: without optimisation, since compiling is most of the time here.
prepared() {
    generated "$@" && set_run_card "$1" iseed=1 use_syst=False global_flag=-O0 && cp "$1/Cards/run_card.dat" "$1.card" &&
        madwarp attach "$1"
}

# with DIR KEY=VALUE...: on top of the directory's first card.
with() {
    cp "$1.card" "$1/Cards/run_card.dat" && set_run_card "$@" && survey "$1" && link_both "$1" &&
        all_same_as_stock "$1"
}

# compiled_with DIR FLAGS [KEY=VALUE...]: the same with that global_flag. MadGraph compiles again only what is missing.
compiled_with() {
    find "$1" -name '*.o' -delete && rm -f "$1"/lib/*.a && with "$1" "global_flag=$2" "${@:3}"
}
