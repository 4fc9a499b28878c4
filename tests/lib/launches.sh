# shellcheck shell=bash
# Whole launches with stock MadGraph and with madwarp, whose files must be the same. With the Fortran's matrix element
# nothing is rounded in another way, so they are compared as text. Source it after madgraph.sh.

# make_pair DIR: DIR becomes DIR.stock, and an attached DIR.ours.
make_pair() {
    cp -a "$1" "$1.ours" && mv "$1" "$1.stock" && madwarp attach "$1.ours"
}

# same_file STOCK OURS: but for madwarp's lines in the header.
same_file() {
    (($(count_events "$1") > 0)) && gzip -cd "$2" | grep '^#  madwarp: version' &&
        diff <(gzip -cd "$1") <(gzip -cd "$2" | sed '/^#  madwarp: /d') >differences && return
    head -n 20 differences
    return 1
}

# combined_by_madwarp LOG
combined_by_madwarp() {
    grep 'step combine: .* by madwarp' "$1" && ! grep "MadGraph's own .* runs" "$1"
}

# both_run DIR 'KEY=VALUE ...' COMMAND...: bin/madevent's commands.
both_run() {
    local settings side
    read -ra settings <<<"$2"
    printf '%s\n' 'set automatic_html_opening False' 'set run_mode 2' 'set nb_core 1' "${@:3}" >"$1.commands"
    for side in stock ours; do
        set_run_card "$1.$side" iseed=1 "${settings[@]}" &&
            MADWARP_BACKEND=fortran "$1.$side/bin/madevent" "$1.commands" </dev/null || return
    done
}

# same_run DIR RUN
same_run() {
    same_file "$1".{stock,ours}/Events/"$2"/unweighted_events.lhe.gz && combined_by_madwarp "$1.ours/Events/$2/madwarp.log"
}

# launches_alike DIR RUN 'KEY=VALUE ...'
launches_alike() {
    both_run "$1" "${3:-}" "generate_events $2 -f" && same_run "$1" "$2"
}

# gridpacks_alike DIR
gridpacks_alike() {
    local side
    both_run "$1" gridpack=True 'generate_events packed -f' || return
    for side in stock ours; do
        mkdir "$1.$side.pack" && tar -xzf "$1.$side/packed_gridpack.tar.gz" -C "$1.$side.pack" &&
            (cd "$1.$side.pack" && MADWARP_BACKEND=fortran ./run.sh 200 7) || return
    done
    same_file "$1".{stock,ours}.pack/events.lhe.gz && combined_by_madwarp "$1.ours.pack/madwarp.log" &&
        grep 'step gridpack: run_jobs by madwarp' "$1.ours.pack/madwarp.log" && alike_in_parallel "$1"
}

# From 3.6, run.sh can split a channel into jobs and run them side by side.
alike_in_parallel() {
    local side
    grep -qe --parallel "$1.stock.pack/run.sh" || return 0
    for side in stock ours; do
        (cd "$1.$side.pack" && MADWARP_BACKEND=fortran ./run.sh -p 2 -m 500 3000 8) || return
    done
    same_file "$1".{stock,ours}.pack/events.lhe.gz && grep 'step gridpack: queue_jobs by madwarp' "$1.ours.pack/madwarp.log"
}
