#!/usr/bin/env bash
# Every kind of process in the file `cases` runs on kernels, agrees with its Fortran, and gives stock's events.
# With MADWARP_TESTS=all it also has the same bits on the emulated GPU.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"
wanted long "every kind of process" || finish

# In every P directory, and on kernels. Compiling is most of the time here, so it does not optimise.
gives_stock_events() {
    local group
    set_run_card "$1" global_flag=-O0 && MADWARP_FALLBACK=error agrees "$1" --backend "$native" --events || return
    for group in "$1"/SubProcesses/P*/; do
        grep "^ok .* $(basename "$group") channel " check.tap || return
    done
}

# Whatever follows the process or the model in MadGraph's routines has a known form.
keeps_every_speed_up() {
    madwarp status "$1" >said && grep 'matrix element on' said && ! grep -E ' off \(|stays in Fortran' said
}

need_madgraph
while read -r name tier; do
    wanted "$tier" "$name" && check "$name is generated" generated_case "$name" &&
        check "$name keeps every speed-up" keeps_every_speed_up "$name" &&
        check "$name agrees with its Fortran" agrees "$name" &&
        check "$name gives stock's events" gives_stock_events "$name" &&
        wanted all "$name agrees on a GPU's kernels" &&
        check "$name agrees on a GPU's kernels" emulation_agrees "$name" --points 9
    rm -rf "$name"
done < <(case_names)
finish
