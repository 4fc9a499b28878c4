#!/usr/bin/env bash
# Installs as a user would: without root, under a prefix that has a space, and with the sources deleted afterwards.
# The release archive is built with Clang; MADWARP_TESTS=all adds a git clone, built with GCC.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
wanted long "an installation" || finish

need_packages clang git man-db
unset MAKEFLAGS
export PATH=${PATH#"$builddir:"} MADWARP_FALLBACK=error
chmod a+x "$scratch"

as_user() {
    if ((EUID == 0)); then
        chown -R nobody . && HOME=$PWD setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
    else
        "$@"
    fi
}

unpack_archive() {
    make --silent --directory="$builddir" dist-gzip distdir=madwarp-for-test &&
        tar -xf "$builddir/madwarp-for-test.tar.gz" && rm "$builddir/madwarp-for-test.tar.gz" &&
        mv madwarp-for-test source
}

clone() {
    git clone --quiet "file://$srcdir" source && (cd source && autoreconf --install)
}

# build_and_install OPTION...
build_and_install() {
    (cd source && as_user ./configure --quiet --prefix="$prefix" --enable-werror "$@" && as_user make --silent) &&
        as_user make --silent --directory=source install && rm -rf source
}

build_examples() {
    cp -R "$srcdir/examples" . && chmod -R u+w examples && make --silent --directory=examples
}

has_man_page() {
    local command
    MANWIDTH=100 man --warnings --manpath="$prefix/share/man" madwarp >page 2>warnings && ! grep . warnings || return
    for command in $(madwarp --help | awk '/^  [a-z]/ { print $1 }'); do
        grep -E "^ +madwarp $command( |\$)" page || return
    done
    grep -e --vector-size=N page
}

# has_our_names NM_OPTION LIBRARY: every function of the header, and no name without our prefix.
has_our_names() {
    nm --defined-only "$1" "$prefix/lib/$2" | awk 'NF == 3 { print $3 }' >names && ! grep -v ^madwarp_ names &&
        ! grep -Po '^\w.*?\Kmadwarp_\w+(?=\()' "$prefix/include/madwarp.h" | grep -vxFf names
}

# The other compiler's build of the same backend.
gives_the_same_bits() {
    local options=(-ffp-contract=off "-I$prefix/include" "$srcdir/tests/install/digest.c") precision
    madwarp compile examples/top_pairs --output kernels --precision double,single &&
        cc -o theirs "${options[@]}" kernels/libmadwarp_kernels.a "$prefix/lib/libmadwarp.a" -lm &&
        cc -o ours "${options[@]}" "$builddir/tests/bridge/kernels/libmadwarp_kernels.a" \
            "$builddir/.libs/libmadwarp.a" -lm || return
    for precision in double mixed single; do
        ./ours cpp "$precision" >ours.txt && ./theirs cpp "$precision" | diff - ours.txt || return
    done
}

runs_main_job() {
    launched process '' 'generate g g > t t~' && madwarp attach process && launch process run_02 &&
        grep -r '^madwarp: .*backend cpp' process/SubProcesses/P1_gg_ttx/G*/run_02_log.txt
}

# try NAME FETCH COMPILER OPTION...
try() {
    local prefix="$scratch/$1/the prefix"
    local -x PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig CC=$3
    mkdir "$scratch/$1" && cd "$scratch/$1" || exit
    check "$1: the sources arrive" "$2" && check "$1: $3 builds and installs it" build_and_install "${@:4}" || return
    check "$1: pkg-config knows its version" prints "^madwarp $(pkg-config --modversion madwarp)$" madwarp --version
    check "$1: the man page has every command" has_man_page
    check "$1: the shared library exports the header's names" has_our_names --dynamic libmadwarp.so
    check "$1: so does the archive" has_our_names --extern-only libmadwarp.a
    check "$1: the examples build with pkg-config alone" build_examples || return
    check "$1: the C example gives the textbook's result" examples/angles
    check "$1: the Fortran example gives the analytic result" examples/generator 50
    check "$1: results have the same bits as this build's" gives_the_same_bits
    need_madgraph
    check "$1: a launch runs on kernels" runs_main_job
    check "$1: madwarp check passes" madwarp check process --points 8
    rm "$prefix/lib/madwarp/libmadwarp_harness.a"
    check "$1: it names a file that the installation has lost" \
        exits 2 'libmadwarp_harness.a is missing: install' madwarp check process --points 8
}

try archive unpack_archive clang --with-backend=cpp CFLAGS=-O1
if [[ ! -e $srcdir/.git ]]; then
    skip "an installation from a clone" "this needs a git clone"
elif wanted all "an installation from a clone"; then
    try git clone gcc --with-backend=simd
fi
finish
