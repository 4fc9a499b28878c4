#!/usr/bin/env bash
# madwarp built with conda-forge's compilers and libraries of other years.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"

wanted all "builds with other toolchains" || finish
need_separate_build
need_madgraph
unset MAKEFLAGS

need_conda gfortran7 gfortran_impl_linux-64=7.5 gcc_impl_linux-64=7.5 sysroot_linux-64=2.17
check "configure refuses gfortran 7.5" exits 1 'not gfortran 8 or later' configure_in seven FC="$conda_tool-gfortran"

# What is linked against this sysroot may not start on this machine. So the command is this build's, with the other's
# run time in the directory, and jobs start through the sysroot's loader.
need_conda glibc2.39 gfortran_impl_linux-64=14.2 gcc_impl_linux-64=14.2 gxx_impl_linux-64=14.2 libgfortran5=14.2 \
    sysroot_linux-64=2.39
group=pack/SubProcesses/P1_gg_ttx
build_run_time() {
    configure_in new --enable-werror --host=x86_64-conda-linux-gnu --build=x86_64-pc-linux-gnu \
        CC="$conda_tool-gcc" FC="$conda_tool-gfortran" GLIB_CFLAGS=' ' GLIB_LIBS=' ' \
        JSON_GLIB_CFLAGS=' ' JSON_GLIB_LIBS=' ' COMPRESSION_LIBS=' ' &&
        make --silent --directory=new libmadwarp.la libmadwarp_hooks.a
}
link_as_for_gridpack() {
    launched pack '' 'generate g g > t t~' && set_run_card pack gridpack=True && madwarp attach pack &&
        cp -L new/.libs/libmadwarp.so.0 new/libmadwarp_hooks.a pack/lib/madwarp &&
        CC=$conda_tool-gcc FC=$conda_tool-gfortran link_both pack &&
        readelf -p .comment "$group/madevent" pack/lib/madwarp/libmadwarp.so.0 | grep -c 'conda-forge gcc' | grep -x 2
}
runs_on_sysroot() {
    local libraries=$conda/x86_64-conda-linux-gnu/sysroot/lib64
    printf '#!/bin/sh\nexec "%s/ld-linux-x86-64.so.2" --library-path "%s" ../madevent\n' "$libraries" "$libraries" \
        >"$group/on_sysroot" && chmod +x "$group/on_sysroot" && job "$group" 2 on_sysroot ours &&
        ran_on_kernels "$group/ours/log.txt"
}
check "the run time builds with glibc 2.39" build_run_time &&
    check "a gridpack's madevent links with it" link_as_for_gridpack || finish
check "and asks for no newer glibc than stock's" diff <(newest_glibc "$group/madevent_stock") \
    <(newest_glibc "$group"/madevent{,_stock} pack/lib/madwarp/libmadwarp.so.0)
check "it runs on kernels" runs_on_sysroot
finish
