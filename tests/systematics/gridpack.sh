#!/usr/bin/env bash
# A gridpack's run.sh adds the systematics with madwarp, also from a read-only copy.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
wanted long "systematics in a gridpack" || finish
need_madgraph
. "$srcdir/tests/lib/downstream.sh"
export LHAPDF_DATA_PATH=$PWD/pdfs

make_gridpack() {
    make_pdf_set 3 && generated process 'generate g g > t t~' && madwarp attach process &&
        echo "lhapdf = $tools/bin/lhapdf-config" >>process/Cards/me5_configuration.txt &&
        set_run_card process gridpack=True iseed=1 && process/bin/generate_events -f run_01 --multicore --nb_core=1 &&
        mkdir pack && tar -xzf process/run_01_gridpack.tar.gz -C pack
}
check "a gridpack is made" make_gridpack || finish

# generates FOLDER [COMMAND...]: MadGraph's own Python, which replaces the weights of those events, must find the same.
generates() {
    mkdir -p "$1" && (cd "$1" && "${@:2}" "$scratch/pack/run.sh" 50 7) &&
        grep 'do_systematics by madwarp' "$1/madwarp.log" &&
        (($(gzip -cd "$1/events.lhe.gz" | grep -c '^<wgt') == 50 * 47)) &&
        PATH=$tools/bin:$PATH python3 process/bin/internal/systematics.py "$1/events.lhe.gz" stock.lhe \
            --remove_wgts=all --start_id=1 &&
        python3 "$srcdir/tests/systematics/same_text.py" "$1/events.lhe.gz" stock.lhe
}
check "its events have MadGraph's weights" generates pack

# Modes stop root only without this capability. Another user could not reach LHAPDF in the cache.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
generates_read_only() {
    local before
    rm -f pack/madevent/{error,RunWeb}
    (cd pack/madevent && bin/internal/restore_data default) && chmod -R a-w pack &&
        before=$(fingerprint pack) && generates elsewhere "${unprivileged[@]}" && [[ $(fingerprint pack) == "$before" ]]
}
check "also when it is read-only" generates_read_only
finish
