#!/usr/bin/env bash
# `generate_events --cluster` on an HTCondor of one node, which is started here in a network namespace of its own.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

wanted all "a launch on HTCondor" || finish
need_madgraph
need_packages iproute2 debian-archive-keyring
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
[[ $mirror && $(uname -m) == x86_64 ]] || { skip "a launch on HTCondor" "this needs Debian on x86-64" && finish; }
((EUID == 0)) && unshare --net --uts --pid --fork unshare --map-user=daemon true 2>/dev/null ||
    { skip "a launch on HTCondor" "this needs root, with leave to make namespaces" && finish; }
unset MAKEFLAGS
export CONDOR_CONFIG=$PWD/condor/config PATH=$PWD/condor/bin:$PATH

# conda-forge's HTCondor has no daemons, and Debian 12 has none at all. So Debian 13's is unpacked here with its
# libraries, and each of its programs gets a script that starts it on those.
unpack_condor() {
    local file root=$PWD/condor/root apt=(apt-get -qq -o "Dir::Cache=$PWD/apt" -o "Dir::State::lists=$PWD/apt"
        -o Dir::State::status=/dev/null -o "Dir::Etc::sourcelist=$PWD/apt.list" -o Dir::Etc::sourceparts=/dev/null)
    local libraries=$root/usr/lib/x86_64-linux-gnu
    mkdir -p apt/{archives/,}partial condor/{bin,root,log,spool,execute,lock,run} &&
        echo "deb $mirror trixie main" >apt.list && "${apt[@]}" update &&
        "${apt[@]}" install --yes --download-only --no-install-recommends condor || return
    for file in apt/archives/*.deb; do dpkg-deb --extract "$file" "$root" || return; done
    for file in "$root"/usr/{bin,sbin,libexec/condor}/condor_*; do
        printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$libraries/ld-linux-x86-64.so.2" \
            "$libraries:$libraries/condor:$root/usr/lib:$root/usr/lib/condor" "$file" >"condor/bin/${file##*/}"
    done
    chmod +x condor/bin/* && condor_version
}

mkdir condor
cat >"$CONDOR_CONFIG" <<END
RELEASE_DIR = $PWD/condor
LOCAL_DIR = $PWD/condor
SBIN = \$(BIN)
LIBEXEC = \$(BIN)
LOCK = \$(LOCAL_DIR)/lock
RUN = \$(LOCAL_DIR)/run
DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD STARTD
CONDOR_HOST = 127.0.0.1
NETWORK_INTERFACE = 127.0.0.1
BIND_ALL_INTERFACES = False
USE_SHARED_PORT = False
SEC_DEFAULT_AUTHENTICATION = REQUIRED
SEC_DEFAULT_AUTHENTICATION_METHODS = FS
ALLOW_READ = *
ALLOW_WRITE = daemon@*
ALLOW_DAEMON = daemon@* condor@*
ALLOW_NEGOTIATOR = \$(ALLOW_DAEMON)
BASE_CGROUP =
ENABLE_URL_TRANSFERS = False
RUNBENCHMARKS = False
NUM_CPUS = 1
NEGOTIATOR_INTERVAL = 2
NEGOTIATOR_CYCLE_DELAY = 1
UPDATE_INTERVAL = 2
END

# The daemons end with the process namespace.
launch_with_condor() {
    condor_master -f >condor/log/master 2>&1 &
    timeout 60 bash -c 'until condor_status 2>&1 | grep Unclaimed; do sleep 1; done' &&
        timeout 600 process/bin/generate_events -f "$1" --cluster && condor_history -af ExitCode >"$1.statuses"
}
export -f launch_with_condor

# on_condor RUN: HTCondor takes no job from root, which therefore goes by the name daemon there. Without a second
# address, look-ups take the machine to have no IPv4.
on_condor() {
    unshare --net --uts --pid --fork --kill-child --mount-proc bash -c "
        hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo &&
        unshare --map-user=daemon --map-group=daemon bash -c 'launch_with_condor $1'" &&
        [[ $(sort -u "$1.statuses") == 0 ]] &&
        grep -E '^madwarp: [0-9]{4,} matrix elements on kernels' "process/SubProcesses/P1_gg_ttx/G1/$1_log.txt"
}

attached() {
    generated process 'generate g g > t t~' && madwarp attach process &&
        set_run_card process nevents=200 iseed=1 use_syst=False &&
        printf '%s\n' 'cluster_status_update = 5 2' 'cluster_nb_retry = 0' >>process/Cards/me5_configuration.txt
}

check "HTCondor is unpacked" unpack_condor && check "gg>tt is attached, with no option" attached || finish
check "HTCondor runs its jobs on kernels" on_condor first || finish
check "the launch leaves its events" prints '^200$' count_events process/Events/first/unweighted_events.lhe.gz
check "with kernels for older nodes too" grep -aq codelets_cppnone process/SubProcesses/P1_gg_ttx/madevent
check "status finds the jobs' logs" prints '[1-9] jobs' madwarp status process
finish
