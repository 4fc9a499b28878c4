#!/usr/bin/env bash
# Directories whose Fortran compiler is not the one that built madwarp.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"
need_madgraph
unset MAKEFLAGS FC

if wanted all "a real gfortran 7"; then
    need_conda gfortran7 gfortran_impl_linux-64=7.5 gcc_impl_linux-64=7.5 sysroot_linux-64=2.17
    seven=$conda_tool-gfortran
else
    seven=$PWD/gfortran-7
    # shellcheck disable=SC2016
    printf '%s\n' '#!/bin/sh' '[ "$1" != -dumpversion ] || exec echo 7.5.0' 'exec gfortran "$@"' >"$seven"
    chmod +x "$seven"
fi
refusal='release 7.5.0, and madwarp relies on .* gfortran 8'

check "gg>tt is launched" launched seven '' 'generate g g > t t~' || finish
before=$(fingerprint seven)
FC=$seven check "attach refuses gfortran 7 in FC" exits 2 "$refusal" madwarp attach seven
check "and leaves the directory as it was" test "$(fingerprint seven)" = "$before"
madwarp attach seven >/dev/null
sed -i "s|^DEFAULT_F_COMPILER=.*|DEFAULT_F_COMPILER=$seven|" seven/Source/make_opts
check "it refuses one in make_opts" exits 2 "$refusal" madwarp attach seven
check "so does the link, if it is chosen later" exits 2 "$refusal" relink seven

wanted all "a sysroot of glibc 2.17" || finish
# MadGraph's own FORMATs need a libgfortran that is not too new.
need_conda glibc2.17 gfortran_impl_linux-64=12.4 gcc_impl_linux-64=12.4 gxx_impl_linux-64=12.4 libgfortran5=12.4 \
    sysroot_linux-64=2.17
export FC=$conda_tool-gfortran
group=old/SubProcesses/P1_gg_ttx
launches() {
    generated old 'generate g g > t t~' && madwarp attach old &&
        set_run_card old nevents=200 iseed=1 use_syst=False madwarp_sampling=vector && launch old &&
        readelf -p .comment "$group/madevent" | grep 'conda-forge gcc' &&
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' old/Events/run_01/madwarp.log &&
        grep 'vector sampling: [0-9]* trials$' old/Events/run_01/madwarp.log
}
check "with a sysroot of glibc 2.17, a launch runs on kernels with vector sampling" launches || finish
check "it links with --static too" attach_beside_stock old --static
MADWARP_SAMPLING=stock check "and gives stock's events" all_same_as_stock old
check "and asks for no glibc after 2.17" prints '^GLIBC_2\.(1[0-7]|[0-9])(\.|$)' newest_glibc "$group/madevent"
finish
