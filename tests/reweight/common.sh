# shellcheck shell=bash
# Samples, cards, and MadGraph's own reweighting as the oracle. Source it after madgraph.sh.

: "${srcdir:?source tap.sh first}"

# sample DIR 'KEY=VALUE ...' 'LINE;...' COMMAND...: an attached directory, whose run is copied to DIR.lhe. The lines go to
# the launch's dialogue.
sample() {
    local settings
    read -ra settings <<<"$2"
    generated "$1" "${@:4}" && madwarp attach "$1" && set_run_card "$1" nevents=200 iseed=1 use_syst=False "${settings[@]}" &&
        launch_with "$1" run_01 "$3" && gzip -cd "$1/Events/run_01/unweighted_events.lhe.gz" >"$1.lhe"
}

# in_madevent DIR 'LINE;...'
in_madevent() {
    tr ';' '\n' <<<"set automatic_html_opening False;set run_mode 2;set nb_core 1;$2" >"$1.commands"
    "$1/bin/madevent" "$1.commands" </dev/null
}

# launch_with DIR RUN 'LINE;...'
launch_with() {
    in_madevent "$1" "generate_events $2;$3;done" && count_events "$1/Events/$2/unweighted_events.lhe.gz"
}

# card NAME LINE...
card() {
    printf '%s\n' "${@:2}" >"$1.card"
}

# weights FILE NAME: each event's weight of that name, over its own.
weights() {
    gzip -cdf "$1" | awk -v id="id='$2'>" 'first { own = $3 } { first = /^<event/ } $2 == id { printf "%.9g\n", $3 / own }'
}

own_weights() {
    gzip -cdf "$1" | awk 'first { print $3 } { first = /^<event/ }'
}

# all_near VALUE: each number of the input is, to 1e-6, and there is one.
all_near() {
    awk -v wanted="$1" '($1 - wanted) ^ 2 > (1e-6 * wanted) ^ 2 { print "found", $1; wrong++ } END { exit wrong || !NR }'
}

# only_process NUMBER FILE
only_process() {
    awk -v wanted="$1" '/^<event/ { getline first; split(first, word); skips = word[2] != wanted; if (!skips) print $0 "\n" first; next }
        !skips; /^<\/event/ { skips = 0 }' "$2"
}

# repeated COUNT FILE OTHER: the first's events so many times, and then the other's.
repeated() {
    local index
    sed '/^<event/,$d' "$2"
    for ((index = 0; index < $1; index++)); do sed -n '/^<event/,/^<\/event/p' "$2"; done
    sed -n '/^<event/,/^<\/event/p' "$3" && echo '</LesHouchesEvents>'
}

cases=()
# wants NAME EVENTS LINE...: a case, with its card, for the next run_stock.
wants() {
    card "$1" "${@:3}"
    cases+=("$1 $2")
}

# run_stock DIR: needs downstream.sh.
run_stock() {
    local listed=("${cases[@]}")
    cases=()
    printf '%s\n' "${listed[@]}" |
        PATH=${tools:?}/bin:$PATH python3 -O "$srcdir/tests/reweight/stock.py" "$1" "$(dirname "${madgraph:?}")/.." && rm -rf "$1"/rw_me*
}

# agrees DIR NAME EVENTS [STOCK_FILE]: `madwarp reweight`, which has no fallback, gives MadGraph's file and table.
agrees() {
    madwarp reweight "$1" "$3" "$2.lhe" --card "$2.card" --nb_core=1 >"$2.log" &&
        python3 "$srcdir/tests/reweight/same_weights.py" "$2.lhe" "$2.stock/${4:-in.lhe}" &&
        python3 "$srcdir/tests/reweight/same_weights.py" <(table "$2.log") <(table "$2.stock/log")
}

# Where all ratios are equal, the error's last digits are the root of a rounding error.
table() {
    sed -n '/^Original cross-section/,$p' "$1" | awk '$4 == "+-" && $2 == ":" { $5 = sprintf("%.3e", $5) } 1'
}
