#!/usr/bin/env bash
# What madwarp asks of a system: configure says what is missing, and nothing else is needed.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"
need_separate_build
unset MAKEFLAGS CC FC

# refused REASON OPTION...
refused() {
    rm -rf refused && ! configure_in refused "${@:2}" >message 2>&1 && cat message &&
        grep "^configure: error: .*$1" message
}

# names DEBIAN EL CONDA: the last refusal named these packages.
names() {
    grep "apt install .*$1" message && grep "dnf install .*$2" message && grep "conda install .*$3" message
}

# script FILE LINE
script() {
    mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"
}

check "configure refuses macOS" refused 'needs Linux, and this is darwin' --build=arm64-apple-darwin23
script mac/uname 'echo Darwin'
PATH=$PWD/mac:$PATH MADWARP_BUILD=$PWD/mac/build check "so does scripts/build" \
    exits 1 'needs Linux, and this is Darwin' "$srcdir/scripts/build"

# shellcheck disable=SC2016
script ./gfortran-7 '[ "$1" != -dumpversion ] || exec echo 7.5.0; exec gfortran "$@"'
check "it refuses gfortran 7" refused 'not gfortran 8 or later' FC="$PWD/gfortran-7"
check "and names the packages" names gfortran gcc-gfortran fortran-compiler
check "it misses GLib" refused 'no GLib 2.56' PKG_CONFIG_LIBDIR="$PWD" PKG_CONFIG_PATH=
check "and names the packages" names libglib2.0-dev glib2-devel glib
mkdir only_glib && ln -s "$(pkg-config --variable=pcfiledir glib-2.0)"/*.pc only_glib && rm -f only_glib/json-glib*
check "it misses json-glib" refused 'no json-glib 1.4' PKG_CONFIG_LIBDIR="$PWD/only_glib" PKG_CONFIG_PATH=
check "and names the packages" names libjson-glib-dev json-glib-devel json-glib
mkdir no_deflate && echo '#error it is missing' >no_deflate/libdeflate.h
check "it misses libdeflate" refused 'libdeflate was not found' CPPFLAGS="-I$PWD/no_deflate"
check "and names the packages" names libdeflate-dev libdeflate-devel libdeflate
path_without no_compiler cc '*gcc*' 'clang*'
PATH=$PWD/no_compiler check "it misses a C compiler" refused 'no C compiler'
check "and names the packages" names gcc gcc c-compiler

# calls_glib EXPRESSION: compiles it with the build's flags for GLib and json-glib.
calls_glib() {
    local flags
    read -ra flags < <(sed -n 's/^\(JSON_\)\?GLIB_CFLAGS = //p' "$builddir/Makefile" | xargs)
    printf '#include <json-glib/json-glib.h>\nvoid call(GPtrArray *array) { %s; }\n' "$1" |
        gcc -Werror "${flags[@]}" -fsyntax-only -x c -
}
check "the build takes a call of GLib 2.54" calls_glib 'g_ptr_array_find(array, 0, 0)'
check "but none of 2.58" exits 1 'g_ptr_array_steal_index.* deprecated|implicit declaration' \
    calls_glib 'g_ptr_array_steal_index(array, 0)'
check "it takes a call of json-glib 1.2" calls_glib 'json_to_string(0, 0)'
check "but none of 1.6" exits 1 'with_default.* deprecated|implicit declaration' \
    calls_glib 'json_object_get_int_member_with_default(0, "", 0)'

# Under _GNU_SOURCE, which config.h defines, glibc 2.38 gives these functions new symbols that stock does not need.
parses_as_in_c11() {
    local file
    grep -rlE --include='*.c' '\b(strto(u?ll?|[iu]max)|ato(i|ll?)|v?[fs]?scanf)\(' \
        "$srcdir"/{backends,base,bridge,events,fortran_iface,physics,plan,vector_inc} >parsers || return
    while IFS= read -r file; do
        gcc -std=gnu11 -E -dM -I"$builddir" -I"$srcdir" -I"$srcdir/bridge" "$file" >macros || return
        ! grep -H --label="$file" 'define _GNU_SOURCE' <macros || return
    done <parsers
}
check "no code of a job would ask for C23's strtol or scanf" parses_as_in_c11

needs_no_vector_library() {
    nm --undefined-only "$builddir/libmadwarp_hooks.a" "$builddir/.libs/libmadwarp.a" >symbols &&
        grep -q ' memcpy$' symbols && ! grep _ZGV symbols
}
check "nor for libmvec" needs_no_vector_library

need_madgraph
check "gg>tt is launched" launched process '' 'generate g g > t t~' || finish
path_without only_gcc cc c89 c99 'clang*'
without_cc() {
    PATH=$scratch/only_gcc XDG_CACHE_HOME=$scratch/cache "$@"
}
check "with gcc and no cc, it is attached and linked" without_cc attach_beside_stock process
check "and gives stock's events on kernels" all_same_as_stock process
check "check builds there too" without_cc madwarp check process --points 8
finish
