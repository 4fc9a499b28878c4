#!/usr/bin/env bash
# Vector sampling in real jobs, and the counters.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/standins/common.sh"
wanted long "vector sampling in jobs" || finish
need_madgraph
export MADWARP_BACKEND=cpp MADWARP_FALLBACK=error MADWARP_SAMPLING=vector

check "Drell-Yan with MLM is launched and attached" drell_yan dy || finish
check "top pairs with a jet are launched and attached" top_pairs tt || finish
check "a lepton collider is launched and attached" lepton_collider ee || finish
directories=(dy tt ee)

# more NAME 'KEY=VALUE ...' COMMAND...
more() {
    launched "$@" && attach_beside_stock "$1" && directories+=("$1")
}
if wanted all "vector sampling in five more processes"; then
    check "a decay is launched and attached" more top '' 'generate t > b e+ ve'
    check "one resonance is launched and attached" more z '' 'generate u u~ > z'
    check "a lepton on a proton is launched and attached" \
        more ep 'lpp1=0 lpp2=1 ebeam1=60 ebeam2=7000' 'generate e- u > e- u g'
    check "long t-channel chains are launched and attached" more ww '' 'generate u u > w+ w+ d d QCD=0'
    check "a decay chain is launched and attached" more chain '' 'generate g g > t t~, t > b e+ ve'
fi

# Every job feeds stock GEN_MOM and the sampler the same numbers before it starts, and logs how far they differ.
same_mapping() {
    local group results channel
    for group in "$1"/SubProcesses/P*; do
        for results in "$group"/G*/results.dat; do
            channel=${results##*/G} channel=${channel%/*}
            JOB_POINTS='100 1 1' job "$group" "$channel" madevent ours && grep 'sampling' "$group/ours/log.txt" &&
                awk '/trials with weight differ/ { close_enough = $4 > 50 && $12 < 1e-12 && $14 < 1e-5 }
                     /^madwarp: vector sampling: [0-9]+ trials$/ { used = 1 }
                     END { exit !(close_enough && used) }' "$group/ours/log.txt" || return
        done
    done
}
for directory in "${directories[@]}"; do
    check "$directory: from the same numbers, every channel has stock's momenta and weights" same_mapping "$directory"
done

# seeds GROUP: twenty jobs with each sampling, in the leading channel.
seeds() {
    local seed sampling channel
    channel=$(leading_channel "$1")
    # A launch removes the grid of a channel that it has split.
    [[ -e $1/G$channel/ftn26 ]] ||
        { JOB_POINTS='2000 4 4' job "$1" "$channel" madevent_stock stock && cp "$1/stock/ftn26" "$1/G$channel"; } || return
    for seed in {1..20}; do
        echo "r=$seed" >"$1/randinit"
        for sampling in stock vector; do
            MADWARP_SAMPLING=$sampling JOB_POINTS='4000 1 1' job "$1" "$channel" madevent "$sampling.$seed" || return
        done
    done
    (($(cksum "$1"/{stock,vector}.*/events.lhe | cut -d ' ' -f 1 | sort -u | wc -l) == 40))
}
groups=()
for directory in "${directories[@]}"; do
    groups+=("$directory"/SubProcesses/P*)
done
for group in "${groups[@]}"; do
    check "$group: twenty seeds give different events" seeds "$group"
done
check "over those seeds, cross-sections and distributions agree with stock's" \
    python3 "$srcdir/tests/standins/agreement.py" "${groups[@]}"
sed 's/^/# /' .tap/output
check "those jobs chose their subprocesses by estimated luminosities" \
    test "$(grep -l 'chosen by estimated luminosities' {dy,tt}/SubProcesses/P*/vector.1/log.txt | wc -l)" -eq 6
check "that comparison tells two processes apart" \
    exits 1 'distributions differ' python3 "$srcdir/tests/standins/agreement.py" --other tt/SubProcesses/P*

group=$(echo tt/SubProcesses/P*_gq_ttxq)
channel=$(leading_channel "$group")

batch_sizes() {
    local warps
    MADWARP_WARP_SIZE=1 MADWARP_NB_WARP=1 job "$group" "$channel" madevent single || return
    for warps in 7 4096; do
        MADWARP_NB_WARP=$warps job "$group" "$channel" madevent ours && ran_on_kernels "$group/ours/log.txt" &&
            same_bytes "$group/single" "$group/ours" || return
    done
}
check "the batch size changes no byte" batch_sizes

stock_choice() {
    MADWARP_STANDINS=-discrete job "$group" "$channel" madevent ours && same_bytes "$group/single" "$group/ours" &&
        grep 'chosen by estimated' "$group/ours/log.txt" && served "$group/single" | grep discrete
}
check "nor does choosing from the estimates with stock's own DiscreteSampler" stock_choice

# Without the stand-in pdf, both jobs choose their subprocesses as stock does.
lockstep_cuts() {
    local group channel
    for group in dy/SubProcesses/P*_gq_llq ee/SubProcesses/P*; do
        channel=$(leading_channel "$group")
        MADWARP_STANDINS=-pdf job "$group" "$channel" madevent ours && grep 'cut in lockstep' "$group/ours/log.txt" &&
            MADWARP_STANDINS=-pdf,-cuts job "$group" "$channel" madevent uncut && ! grep lockstep "$group/uncut/log.txt" &&
            same_bytes "$group/ours" "$group/uncut" || return
    done
}
check "nor do the cuts in lockstep" lockstep_cuts

split_jobs() {
    echo 1 >"$group/ours/moffset.dat"
    (cd "$group/ours" && printf '%s\n' "$JOB_POINTS" 0.001 2 1 0 "$channel" | ../madevent >log.txt) &&
        ! cmp <(grep 'trials with weight' "$group/ours/log.txt") <(grep 'trials with weight' "$group/single/log.txt")
}
check "the jobs of a split channel have different streams" split_jobs

counters() {
    local TIMEFORMAT='%3U %3S' used
    used=$({ time JOB_POINTS='8000 3 3' job "$group" "$channel" madevent timed; } 2>&1) || return
    grep '^madwarp: phases' "$group/timed/log.txt" | tee /dev/stderr | tr ' ' '\n' |
        awk -F '[=/]' -v used="$used" '
            NF == 3 { phases++; total += $2; uncalled += $3 == 0 && $1 != "other"; calls[$1] = $3 }
            END { split(used, part, " "); used = part[1] + part[2]; print total, "of", used
                  exit !(phases == 10 && !uncalled && calls["sampling"] == calls["grid"] &&
                         total <= used && total > 0.8 * used - 0.05) }'
}
check "the phases are all counted, and add up to the job's time" counters

other_mapping() {
    sed -i 's/phi *= *2d0\*pi\*x(/phi = 1d0+2d0*pi*x(/' tt/SubProcesses/genps.f
    rebuild "$group" && job "$group" "$channel" madevent ours &&
        grep "keeps stock's sampling: .* in SubProcesses/genps.f is edited" "$group/ours/log.txt" &&
        grep -q '<event>' "$group/ours/events.lhe" && ! grep 'vector sampling: [0-9]* trials$' "$group/ours/log.txt"
}
check "an edited mapping falls back to stock, and says so" other_mapping

whole_launch() {
    unset MADWARP_SAMPLING
    set_run_card ee madwarp_sampling=vector && launch ee run_02 &&
        grep 'vector sampling: [0-9]* trials$' ee/SubProcesses/P*/G*/run_02_log.txt &&
        prints 'random numbers to momenta +[1-9][0-9]* +[0-9.]+ +[0-9.]+%' madwarp status ee &&
        prints '% #{40}$' madwarp status ee &&
        madwarp status ee --json | jq -e '.phases | length == 10 and .cuts.calls > 1000 and (map(.seconds) | add) > 0'
}
check "a launch takes the setting from the run_card, and status shows where its time went" whole_launch

finish
