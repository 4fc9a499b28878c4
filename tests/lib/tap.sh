# shellcheck shell=bash
# TAP for shell tests. Source it, make checks, and end with `finish`:
#
#     . "$(dirname "$0")/lib/tap.sh"
#     check "help is printed" prints 'Usage' madwarp --help
#     finish
#
# The test runs in an empty folder, $scratch, which is removed unless a check failed. The `madwarp` of the build
# is first on PATH. To run one test by hand, call it from the build folder.

srcdir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
builddir=${G_TEST_BUILDDIR:-$PWD}
scratch=$(mktemp -d "${TMPDIR:-/tmp}/madwarp-test.XXXXXX")
export srcdir builddir PATH=$builddir:$PATH
# As for most users, Python keeps what it has compiled of MadGraph.
unset PYTHONDONTWRITEBYTECODE
tap_count=0
tap_failures=0

tap_clean() {
    if ((tap_failures)); then
        echo "# files are kept in $scratch"
    else
        chmod -R u+w "$scratch"
        rm -rf "$scratch"
    fi
}
trap tap_clean EXIT
mkdir "$scratch/.tap"
cd "$scratch" || exit 1

pass() {
    echo "ok $((++tap_count)) - $1"
}

fail() {
    echo "not ok $((++tap_count)) - $1"
    tap_failures=$((tap_failures + 1))
}

# skip DESCRIPTION REASON
skip() {
    pass "$1 # SKIP $2"
}

# check DESCRIPTION COMMAND...: passes if the command, or shell function, succeeds. Shows its output if not.
check() {
    if "${@:2}" >"$scratch/.tap/output" 2>&1 </dev/null; then
        pass "$1"
    else
        fail "$1"
        tail -n 40 "$scratch/.tap/output" | sed 's/^/# /'
        return 1
    fi
}

# exits STATUS PATTERN COMMAND...: the command ends with that status, and a line of its output or its errors
# matches the extended regular expression.
exits() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    echo "$output"
    echo "wanted status $1 and a line matching /$2/; the status was $status"
    ((status == $1)) && grep -Eq -- "$2" <<<"$output"
}

# prints PATTERN COMMAND...
prints() {
    exits 0 "$@"
}

# on_terminal COMMAND...: shows its control characters.
on_terminal() {
    python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" | cat -v
}

# unavailable WHAT REASON: ends the test as skipped, or as failed where CI=true.
unavailable() {
    if [[ ${CI:-} == true ]]; then fail "$1 are run: $2"; else skip "$1" "$2"; fi
    finish
}

# need_packages PACKAGE...: installs Debian's packages, or ends the test.
need_packages() {
    { command -v dpkg-query && "$srcdir/scripts/install-packages" "$@"; } >"$scratch/.tap/packages" 2>&1 </dev/null ||
        unavailable "cases that need $*" "they could not be installed: $(tail -n 1 "$scratch/.tap/packages")"
}

# fingerprint FOLDER: one checksum of every name, type, mode, link target and content in it.
fingerprint() {
    (cd "$1" && find . -printf '%p %y %m %l\n' -type f -exec cksum {} + | sort | sha256sum)
}

# in_tier TIER: true if MADWARP_TESTS asks for that much. It is quick, which is the default; long, as in CI; or all.
in_tier() {
    case $1:${MADWARP_TESTS:-quick} in
    quick:quick | quick:long | long:long | *:all) true ;;
    *:quick | *:long) false ;;
    *) echo "Bail out! MADWARP_TESTS is neither quick, long nor all" && exit 1 ;;
    esac
}

# wanted TIER WHAT: the same, and prints those cases as skipped if not.
wanted() {
    in_tier "$1" || ! skip "$2" "this needs MADWARP_TESTS=$1"
}

finish() {
    echo "1..$tap_count"
    exit $((tap_failures > 0))
}
