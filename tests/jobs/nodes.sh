#!/usr/bin/env bash
# A madevent that is linked on a login node, and runs as a cluster runs it: as a copy, on other processors.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/install/systems.sh"
need_madgraph
export JOB_POINTS='500 1 1'

group=process/SubProcesses/P1_gg_ttx
path_without laptop condor_submit sbatch qsub bsub
mkdir login && ln -s /bin/false login/condor_submit

check "gg>tt is launched" launched process '' 'generate g g > t t~' && madwarp attach process >/dev/null || finish
kernel_sets() {
    nm "$group/madevent" | grep -c ' madwarp_codelets_cpp'
}
PATH=$PWD/laptop check "it links where no job can be submitted" relink process
check "with this machine's kernels alone" prints '^1$' kernel_sets
check "and a run path that may move" prints 'path: \[.ORIGIN[^:]*\]' readelf -d "$group/madevent"

PATH=$PWD/login:$PWD/laptop check "it links where HTCondor takes jobs" relink process

# in_scratch DIR: as HTCondor runs a job, with copies of the program and its inputs.
in_scratch() {
    rm -rf node && mkdir node &&
        cp -L "$1"/SubProcesses/{randinit,P1_gg_ttx/{madevent,symfact.dat,iproc.dat,dname.mg}} node &&
        cp "$1"/lib/Pdfdata/NNPDF23* node && job node 2 madevent ours && ran_on_kernels node/ours/log.txt
}
check "a copy in a scratch folder runs on kernels" in_scratch process
mv process moved
PATH=$PWD/login:$PWD/laptop check "the directory is moved, and links" relink moved
check "and a copy runs from there too" in_scratch moved
group=moved/SubProcesses/P1_gg_ttx

[[ $(uname -m) == x86_64 ]] || { skip "older processors" "this needs x86-64" && finish; }
need_packages qemu-user

# on_processor NAME BACKEND
on_processor() {
    printf '#!/bin/sh\nexec qemu-x86_64 -cpu %s ../madevent\n' "$1" >"$group/emulated" && chmod +x "$group/emulated" &&
        job "$group" 2 emulated "$1" && grep "backend $2" "$group/$1/log.txt" && ran_on_kernels "$group/$1/log.txt" &&
        grep 'vector sampling: [0-9]* trials$' "$group/$1/log.txt"
}
export MADWARP_SAMPLING=vector
check "a Nehalem node runs its own kernels" on_processor Nehalem cppsse4
check "so does a Haswell node" on_processor Haswell cppavx2
grep -qw avx2 /proc/cpuinfo || { skip "a Haswell node gives this machine's bytes" "this processor lacks AVX2" && finish; }
job "$group" 2 madevent here
check "which gives this machine's bytes with vector sampling" cmp "$group"/{Haswell,here}/events.lhe
finish
