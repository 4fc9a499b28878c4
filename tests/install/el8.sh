#!/usr/bin/env bash
# madwarp built and used with EL8's compilers, glibc and GLib, as conda-forge has them.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"

wanted all "a build as on EL8" || finish
need_separate_build
need_madgraph
unset MAKEFLAGS

# These compilers see their sysroot's headers and none of the machine's. MadGraph's own FORMATs need a libgfortran
# that is not too new.
need_conda el8 gfortran_impl_linux-64=8.5 gcc_impl_linux-64=8.5 gxx_impl_linux-64=8.5 libgfortran5=12 \
    sysroot_linux-64=2.28 glib=2.56 zlib libdeflate

# conda-forge has no json-glib for that GLib. The machine's stands in, and the build allows only the calls of EL8's 1.4.
json_library=$(pkg-config --variable=libdir json-glib-1.0)/libjson-glib-1.0.so
if LD_LIBRARY_PATH=$conda/lib ldd -r "$json_library" 2>&1 | grep -q 'undefined symbol'; then
    skip "a build as on EL8" "this machine's json-glib needs a later GLib than 2.56"
    finish
fi
mkdir json && ln -s "$json_library" json

build_as_el8() {
    configure_in el8 PKG_CONFIG_LIBDIR="$conda/lib/pkgconfig" \
        CPPFLAGS="-isystem $conda/include" LDFLAGS="-L$conda/lib -Wl,-rpath,$conda/lib" \
        JSON_GLIB_CFLAGS="-isystem $(pkg-config --variable=includedir json-glib-1.0)/json-glib-1.0" \
        JSON_GLIB_LIBS="-L$PWD/json -ljson-glib-1.0 -lgio-2.0 -lgobject-2.0 -Wl,--allow-shlib-undefined" &&
        make --silent --directory=el8 && ldd el8/madwarp | grep "$conda/.*libglib-2.0"
}
launches_as_el8() {
    generated process 'generate g g > t t~' && el8/madwarp attach process &&
        set_run_card process nevents=200 iseed=1 use_syst=False && launch process &&
        readelf -p .comment process/SubProcesses/P1_gg_ttx/madevent | grep 'GCC: .* 8\.5' &&
        link_both process && all_same_as_stock process
}
pass_unit_tests() {
    make --silent --directory=el8 check-unit && return
    cat el8/test-suite.log
    return 1
}
as_el8() {
    CC=$conda_tool-gcc FC=$conda_tool-gfortran "$@"
}
if check "it builds with EL8's GCC 8.5, glibc 2.28 and GLib 2.56" as_el8 build_as_el8; then
    check "a launch with those gives stock's events on kernels" as_el8 launches_as_el8
    check "check passes" as_el8 el8/madwarp check process --points 8
    check "status prints JSON" prints '^true$' eval 'el8/madwarp status --json process | jq ".last_run.on_kernels > 1000"'
    check "the unit tests pass" as_el8 pass_unit_tests
fi
finish
