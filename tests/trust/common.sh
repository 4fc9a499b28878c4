# shellcheck shell=bash
# What the tests of edited Fortran share. Source it after jobs.sh.

export MADWARP_FALLBACK=warn JOB_POINTS='1000 1 1'
unset MAKEFLAGS

# running FOLDER: the speed-ups that did work in that job, one a line.
running() {
    awk '/^madwarp: [0-9]+ matrix elements/ { if ($2 > 0) print "kernel"; if ($10 > 2 * $13 && $13 > 0) print "batches" }
        sub(/^madwarp: calls served by stand-ins: /, "") { gsub(/=[0-9]*/, ""); gsub(/ /, "\n"); print }' "$1/log.txt"
}

# build DIR: as far as make can see what has changed.
build() {
    local folder
    for folder in "$1"/Source/{DHELAS,PDF,.}; do
        make --silent --directory="$folder" || return
    done
    link_both "$1"
}

# each_channel DIR COMMAND...: runs `COMMAND... GROUP CHANNEL`.
each_channel() {
    local results group channel
    for results in "$1"/SubProcesses/P*/G*/results.dat; do
        group=${results%/G*} channel=${results##*/G}
        "${@:2}" "$group" "${channel%/*}" || { echo "in $results" && return 1; }
    done
}

# both_jobs GROUP CHANNEL: they write the same files.
both_jobs() {
    job "$1" "$2" madevent_stock "stock$2" && job "$1" "$2" madevent "ours$2" && same_events "$1"/{stock,ours}"$2" &&
        grep -q '<event>' "$1/ours$2/events.lhe"
}

# written_by_stock DIR: one checksum of the events and the user's own files.
written_by_stock() {
    (cd "$1" && find . -path '*/stock*' -type f \( -name events.lhe -o -name 'fort.*' \) -exec cksum {} + | sort | cksum)
}

all_running() {
    local folder
    for folder in "$1"/SubProcesses/P*/ours*; do running "$folder"; done | sort -u
}

# original DIR: an attached directory, of which each case gets a copy.
original() {
    attach_beside_stock "$1" && each_channel "$1" both_jobs && all_running "$1" | grep -x kernel &&
        all_running "$1" | grep -x batches
}

# replace FILE SED_SCRIPT: in the copy, through links. It must change something.
replace() {
    local before
    before=$(cksum <"copy/$1") && sed -Ei --follow-symlinks "$2" "copy/$1" && [[ $before != "$(cksum <"copy/$1")" ]]
}

# loses_only DIR 'SPEED-UP...': every channel of the copy writes what stock writes, which the edit has changed, and
# just these speed-ups have stopped.
loses_only() {
    each_channel copy both_jobs && [[ $(written_by_stock copy) != "$(written_by_stock "$1")" ]] &&
        diff <(comm -23 <(all_running "$1") <(all_running copy) | xargs) - <<<"$2"
}

# edited DIR 'SPEED-UP...' COMMAND...: the same, after the command has edited a fresh copy.
edited() {
    rm -rf copy && cp -a "$1" copy && "${@:3}" && build copy && loses_only "$1" "$2"
}

# custom_functions [KEY=VALUE...]: standard input becomes the run_card's custom_fcts.
custom_functions() {
    cat >custom.f && set_run_card copy "custom_fcts=$PWD/custom.f" "$@" && copy/bin/madevent treatcards run
}

# biased STATEMENT...: by a function that may call `rap` and `sumdot`.
biased() {
    printf '      %s\n' 'subroutine bias_wgt_custom(p, original_weight, bias_weight)' 'implicit none' \
        "include 'nexternal.inc'" 'double precision p(0:3,nexternal), original_weight, bias_weight' \
        'double precision rap, sumdot' 'bias_weight = 1d0' "$@" end | custom_functions bias_module=None
}
