# shellcheck shell=bash
# Reads the file `cases`. Source it after lib/madgraph.sh.

: "${srcdir:?source tap.sh first}"

# The names of the cases that this run is to cover.
case_names() {
    local name tier
    while read -r _ name tier; do
        [[ $tier == all ]] && ! all_tests || echo "$name"
    done < <(grep '^== ' "$srcdir/tests/coverage/cases")
}

# generated_case NAME: leaves its directory in the folder NAME.
generated_case() {
    local commands
    mapfile -t commands < <(sed -En "/^== $1( |\$)/,/^\$/{/^(==|\$)/!p}" "$srcdir/tests/coverage/cases")
    generated "$1" "${commands[@]}"
}
