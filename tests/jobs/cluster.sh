#!/usr/bin/env bash
# MadGraph's run_mode 1 on a Slurm of one node, which is started here in a network namespace of its own.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

wanted all "a launch on Slurm" || finish
need_madgraph
need_packages slurm-wlm munge iproute2
((EUID == 0)) && unshare --net --uts --pid --fork true 2>/dev/null ||
    { skip "a launch on Slurm" "this needs root, with leave to make namespaces" && finish; }
unset MAKEFLAGS
chmod a+x "$scratch"
export SLURM_CONF=$PWD/slurm/slurm.conf

mkdir -p slurm/{state,spool} nodes
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/slurm/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$PWD/slurm/state
SlurmdSpoolDir=$PWD/slurm/spool
SlurmctldPidFile=$PWD/slurm/slurmctld.pid
SlurmdPidFile=$PWD/slurm/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/slurm/completed
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END

# The daemons end with the process namespace. Without a second address, look-ups take the machine to have no IPv4.
launch_with_slurm() {
    hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo &&
        mungekey --create --force --keyfile=slurm/munge.key &&
        munged --force --key-file=slurm/munge.key --socket="$PWD/slurm/munge.socket" --pid-file=slurm/munged.pid \
            --log-file=slurm/munged.log --seed-file=slurm/munged.seed || return
    slurmctld -D -c >slurm/slurmctld.log 2>&1 &
    slurmd -D >slurm/slurmd.log 2>&1 &
    timeout 60 bash -c 'until sinfo --noheader | grep idle; do sleep 1; done' &&
        timeout 900 process/bin/generate_events -f "$1" --cluster
}
export -f launch_with_slurm

# in_namespaces RUN
in_namespaces() {
    unshare --net --uts --pid --fork --kill-child --mount-proc bash -c "launch_with_slurm $1"
}

# on_slurm RUN
on_slurm() {
    rm -f slurm/completed
    set_run_card process nevents=200 iseed=1 use_syst=False
    in_namespaces "$1" && (($(count_events "process/Events/$1/unweighted_events.lhe.gz") == 200)) &&
        grep JobState=COMPLETED slurm/completed &&
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "process/SubProcesses/P1_gg_ttx/G1/$1_log.txt"
}

check "gg>tt is attached" generated process 'generate g g > t t~' && madwarp attach process >/dev/null || finish
printf '%s\n' 'run_mode = 1' 'cluster_type = slurm' 'cluster_queue = all' 'cluster_status_update = 5 2' \
    'cluster_nb_retry = 0' >>process/Cards/me5_configuration.txt
check "it is launched on Slurm" on_slurm shared
check "with kernels for older nodes too" grep -aq codelets_cppnone process/SubProcesses/P1_gg_ttx/madevent

# MadGraph then copies madevent and a few inputs to a folder of the node's own.
echo "cluster_temp_path = $PWD/nodes" >>process/Cards/me5_configuration.txt
madwarp attach process --static >/dev/null
check "with --static it is launched without a shared disk" on_slurm unshared
check "status finds the jobs' logs" prints '[1-9] jobs' madwarp status process
check "and the record names the build" grep '^madwarp: built by' process/Events/unshared/madwarp.log

fallback_fails_launch() {
    sed -i 's/^ *JAMP(:,:) = .*/&\n      IF (P(0,1).LT.0D0) STOP/' process/SubProcesses/P1_gg_ttx/matrix1_orig.f &&
        exits 1 'madwarp_fallback is error' in_namespaces failed && ! ls process/Events/failed/*.lhe*
}
check "a fallback on such a node fails the launch" fallback_fails_launch
finish
