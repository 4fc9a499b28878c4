#!/usr/bin/env bash
# attach, detach and status on a directory that is never launched: bad input, faults, and what is restored.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"

need_madgraph
process="a process \$(touch x) 'n"
check "gg>tt is generated" generated "$process" 'generate g g > t t~' || finish
printf '# no line end' >>"$process/SubProcesses/makefile"
pristine=$(fingerprint "$process")

is_pristine() {
    [[ $(fingerprint "$process") == "$pristine" ]]
}

# refuses PATTERN COMMAND...: with one line, and the directory untouched.
refuses() {
    local before
    before=$(fingerprint "$process")
    exits 2 "$@" && (($("${@:2}" 2>&1 | wc -l) == 1)) && [[ $(fingerprint "$process") == "$before" ]]
}

# with_file PATH TEXT COMMAND...: that file has this line too while the command runs.
with_file() {
    local file=$process/$1 status=0
    [[ ! -e $file ]] || cp -p "$file" kept
    echo "$2" >>"$file"
    "${@:3}" || status=$?
    if [[ -e kept ]]; then mv kept "$file"; else rm "$file"; fi
    return "$status"
}

for command in attach detach status; do
    check "$command refuses a missing path" refuses 'not a directory' madwarp $command missing
    check "$command refuses another folder" refuses 'not a madevent directory' madwarp $command "$process/Cards"
done
check "an NLO directory is refused" with_file Cards/FKS_params.dat '' refuses 'NLO' madwarp attach "$process"
check "a loop-induced one is refused" with_file Cards/MadLoopParams.dat '' refuses 'loop-ind' madwarp attach "$process"
check "a misspelt key is named" with_file Cards/run_card.dat 'cpp = madwarp_bakend' \
    refuses 'madwarp_bakend.*madwarp_backend' madwarp attach "$process"
check "a bad value is named" refuses 'MADWARP_PRECISION.*half.*double' env MADWARP_PRECISION=half madwarp attach "$process"
for command in attach status check bench; do
    check "$command names a misspelt variable" refuses 'MADWARP_FALBACK.*MADWARP_FALLBACK' \
        env MADWARP_FALBACK=error madwarp $command "$process"
done
grep -q 'WITH_HIP 1' "$builddir/config.h" || check "a backend that was not built is refused" \
    refuses 'hip.*--with-backend' env MADWARP_BACKEND=hip madwarp attach "$process"
check "a bad option is named" refuses 'nb-warp.*whole number' madwarp attach "$process" --nb-warp=0

# capped COMMAND...: in 500 MB and 10 s of CPU time.
capped() {
    (ulimit -v 500000 -t 10 && "$@")
}
check "a batch past the limit is refused" refuses 'from 1 to 1000000000' capped madwarp attach "$process" --nb-warp=1000000001
check "so are too many points" refuses 'use 1 to 1000000$' capped madwarp check "$process" --points=1000001
check "and too large a batch to time" refuses 'use 1 to 4194304' capped madwarp bench "$process" --batch=4194305
check "3.5 has no loop of its own" refuses 'only from 3.6' env MADWARP_DRIVER=madevent madwarp attach "$process"
chmod -R a-w "$process"
check "a read-only directory is refused" refuses 'read-only' madwarp attach "$process"
chmod -R u+w "$process"
mv "$process/SubProcesses/P1_gg_ttx/matrix1_orig.f" .
check "a gridpack without sources is refused" refuses 'attach it before making' madwarp attach "$process"
mv matrix1_orig.f "$process/SubProcesses/P1_gg_ttx"

sed -i.stock 's/get_channel_cut/other_name/Ig' "$process/SubProcesses/genps.f"
check "a release before 2.9 is refused" refuses 'older than 2.9' madwarp attach "$process"
check "and status says so" refuses 'older than 2.9' madwarp status "$process"
mv "$process"/SubProcesses/genps.f{.stock,}

# The files that MadGraph's make_gridpack adds.
mkdir pack && cp -a "$process" pack/madevent && cp pack/madevent/bin/{internal/Gridpack/*,} && cp pack/madevent/bin/run.sh pack
check "attach says that an unpacked gridpack gains nothing" prints 'run.sh builds nothing' madwarp attach pack/madevent
(cd pack/madevent && bash bin/clean4grid >/dev/null)
check "and refuses it after clean4grid" exits 2 'attach it before making' madwarp attach pack/madevent

check "status works before attach" prints '^Not attached' madwarp status "$process"
grep -q 'WITH_HIP 1' "$builddir/config.h" || check "and foresees a backend that attach would refuse" \
    refuses 'hip.*--with-backend' env MADWARP_BACKEND=hip madwarp status "$process"
check "jobs take one backend" refuses '--backend for jobs.*cpp,reference' madwarp check --events --backend cpp,reference "$process"
check "and one precision" refuses '--precision for jobs.*double,mixed' madwarp bench --jobs --precision double,mixed "$process"
check "detach does nothing before attach" prints 'was not attached' madwarp detach "$process"
check "nothing has changed so far" is_pristine
check "attach lists each subprocess" prints 'P1_gg_ttx_1 +matrix element on cpp' madwarp attach "$process" --nb-warp=1d2
once=$(fingerprint "$process")
check "attach can be repeated" madwarp attach "$process"
check "that changes nothing, and keeps the option" test "$(fingerprint "$process")" = "$once"

check "a terminal shows progress, which is erased before the results" \
    prints '\[1/1\] reading P1_gg_ttx_1\^M\^\[\[K +P1_gg_ttx_1 ' on_terminal madwarp attach "$process"
check "a log gets none" exits 1 '^0$' grep -c reading <(madwarp attach "$process" 2>&1)

setting_is() {
    madwarp status --json "$process" | jq -e --arg v "$1" --arg o "$2" '.settings.nb_warp | .value == $v and (.origin | test($o))'
}
check "attach's option is a default" setting_is 100 attach
check "the run_card overrides it" with_file Cards/run_card.dat '7 = nb_warp' setting_is 7 'run_card line'
MADWARP_NB_WARP=9 check "the environment overrides both" with_file Cards/run_card.dat '7 = nb_warp' setting_is 9 MADWARP_NB
check "make names a bad key before it compiles" with_file Cards/run_card.dat '1 = madwarp_x' \
    exits 2 'madwarp_x. is no setting' make -C "$process/Source"
for command in attach detach status; do
    check "$command refuses a newer format by name" with_file lib/madwarp/attachment.ini $'format=99\nversion=7.1' \
        refuses 'madwarp 7.1 in format 99' madwarp $command "$process"
done

# A copy with the two includes by which MadGraph 3.6 and later are known.
refuses_large_loop() {
    cp -a "$process" newer && echo '      PARAMETER (WARP_SIZE=1, NB_WARP=1)' >newer/Source/vector.inc &&
        echo '      INTEGER VECSIZE_MEMMAX' >>newer/Source/coupl.inc &&
        MADWARP_DRIVER=madevent MADWARP_NB_WARP=4097 exits 2 'limit of 131072 events' capped make -C newer/Source
}
check "a batch past the limit of madevent's own loop is refused" refuses_large_loop
check "detach works" prints '^Detached' madwarp detach "$process"
check "attach, attach, detach restores every byte" is_pristine

# A directory can be launched if its makefiles can be read, and either all of ours is there or none is used.
can_build() {
    local home=$process/lib/madwarp
    make -n -C "$process/SubProcesses/P1_gg_ttx" driver.o >/dev/null &&
        python3 -c 'import ast, sys; [ast.parse(open(name).read()) for name in sys.argv[1:]]' \
            "$process"/bin/{generate_events,madevent} &&
        [[ ! -e $home/madwarp.mk || (-s $home/libmadwarp_hooks.a && -s $home/host_dimensions.f) ]]
}

# killed_at COMMAND CALL: the command is killed at the given one of its own calls that change a file.
killed_at() {
    strace -o /dev/null -e inject=rename,unlink,mkdir,chmod,wait4:signal=KILL:when="$2" madwarp "$1" "$process"
}

# survives_kills KILLED_COMMAND COMMAND_BEFORE COMMAND_AFTER
survives_kills() {
    local step
    for ((step = 1; step < 100; step++)); do
        madwarp "$2" "$process" || return
        killed_at "$1" "$step" && break
        can_build && madwarp "$3" "$process" && can_build && madwarp detach "$process" && is_pristine || return
    done
    ((step > 3 && step < 100))
}

# No file may grow past 100 kB, as if the disk were full.
survives_full_disk() {
    (trap '' XFSZ && ulimit -f 100 && exits 2 'cannot write' madwarp attach "$process") && can_build &&
        madwarp attach "$process" && can_build && madwarp detach "$process" && is_pristine
}

detach_survives_full_disk() {
    madwarp attach "$process" && (trap '' XFSZ && ulimit -f 1 && exits 2 'cannot write' madwarp detach "$process") &&
        can_build && madwarp detach "$process" && is_pristine
}

check "attach survives a full disk" survives_full_disk
check "so does detach" detach_survives_full_disk
need_packages strace
if strace -o /dev/null true; then
    check "attach can be killed at any step" survives_kills attach detach attach
    check "and then undone" survives_kills attach detach detach
    check "detach can be killed at any step" survives_kills detach attach detach
else
    skip "attach and detach can be killed" "strace cannot trace here"
fi
finish
