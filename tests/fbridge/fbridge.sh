#!/usr/bin/env bash
# cudacpp's entry points, in both signatures, under a host written here.
. "$(dirname "$0")/../lib/tap.sh"

cp -R "$srcdir/examples/top_pairs" 'a process' && chmod -R u+w 'a process' && cd 'a process' || exit
echo P2_gg_ttxg >SubProcesses/subproc.mg
sed -i 's/NB_WARP=16/NB_WARP=160/' Source/vector.inc

# declare_interface ARRAY...: all that madwarp reads of an fbridge.inc.
declare_interface() {
    echo 'C     IGRAPH in a comment does not count.' >SubProcesses/fbridge.inc
    printf '      integer*4 %s(*)\r\n' "$@" >>SubProcesses/fbridge.inc
}

# link_host FLAG...: names no other library of ours.
link_host() {
    gfortran -O1 -std=gnu -Wall -Werror -Wno-unused-parameter -fimplicit-none -ISource "$@" -o host \
        "$srcdir/tests/fbridge/host.F90" Source/model.f Source/DHELAS/*.f SubProcesses/helicity_sum.f \
        SubProcesses/P2_gg_ttxg/matrix1.f -Llib -lfbridge_P2_gg_ttxg_1
}

compile() {
    madwarp compile . --output lib --fbridge --precision double,mixed
}

exact='agree to 1[0-6] digits'

check "a directory without fbridge.inc is refused" exits 2 'use .madwarp attach' compile
declare_interface SELHEL
check "an interface without a channel for each event is refused" exits 2 '3.6 or later' compile

declare_interface chanid
check "3.6: the library is built" compile && check "3.6: the host links" link_host || finish
check "3.6: a ragged batch agrees with the Fortran" prints "$exact" ./host 45 5

declare_interface chanid igraph
check "3.7.1: the library is built" compile && check "3.7.1: the host links" link_host -DHAS_IGRAPH || finish
for events in 1 45 5119; do
    check "3.7.1: a batch of $events agrees with the Fortran" prints "$exact" ./host $events 5
done
check "helicities that flip a massless quark are dropped" prints '^16 of 32 helicities' ./host 45 5
check "the environment picks the backend" prints 'backend cppnone' env MADWARP_BACKEND=cppnone ./host 45 5
check "the environment picks the precision" prints 'agree to [3-8] digits' env MADWARP_PRECISION=m ./host 45 5
check "a precision that was not built is named" exits 1 'not built.*single' env MADWARP_PRECISION=f ./host 45 5
check "another subprocess's legs are refused" exits 1 'at least 1 event of 5' ./host 45 4

sed -i 's/NB_WARP=160/NB_WARP=200/' Source/vector.inc
link_host -DHAS_IGRAPH
check "kernels from before a change of vector.inc stop the job" exits 1 'compile --fbridge. again' ./host 45 5
finish
