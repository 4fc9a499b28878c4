#!/usr/bin/env bash
# The cache of compiled codelets only ever saves time: shared by parallel builds, damaged, or out of reach.
. "$(dirname "$0")/../lib/tap.sh"

export XDG_CACHE_HOME="$scratch/the cache" CC=$scratch/counting-cc
cache=$XDG_CACHE_HOME/madwarp/kernels
cp -R "$srcdir/examples/top_pairs" process && chmod -R u+w process || exit
echo P1_gg_ttx >process/SubProcesses/subproc.mg
cat >counting-cc <<END
#!/bin/sh
case "\$*" in *codelets.c) echo >>"$scratch/compilations" ;; esac
exec cc "\$@"
END
chmod +x counting-cc

compile() {
    madwarp compile process --output "$1" --backend cppnone
}

is_right() {
    cc -o "$1/angles" "-I$srcdir/bridge" "$srcdir/examples/angles.c" "$1/libmadwarp_kernels.a" \
        "$builddir/.libs/libmadwarp.a" -lm && "$1/angles"
}

# compiles COUNT: a build compiles the codelets that often, and gives right results.
compiles() {
    : >compilations
    compile kernels && (($(wc -l <compilations) == $1)) && is_right kernels
}

# Two of the builds share their output folder too.
in_parallel() {
    local folder jobs=() job
    for folder in a b c c; do
        compile "$folder" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || return; done
    is_right a && is_right b && is_right c && (($(find "$cache" -type f | wc -l) == 1))
}

# is_mended COMMAND...: the command gets the entry as its last argument.
is_mended() {
    "$@" "$cache"/* && compiles 1 && compiles 0
}

overwrite_a_word() {
    printf 'spoilt' | dd bs=1 seek=700 conv=notrunc "of=$1"
}

edit_is_noticed() {
    sed -i 's/^\( *JAMP(1,1) = AMP(2)\) - /\1 + /' process/SubProcesses/P1_gg_ttx/matrix1.f &&
        compile kernels && ! is_right kernels
}

check "parallel builds share an empty cache" in_parallel
check "a second build compiles no codelet" compiles 0
check "an emptied entry is built again" is_mended truncate --size=0
check "a shortened entry is built again" is_mended truncate --size=-100
check "an entry with other bytes is built again" is_mended overwrite_a_word
mkdir blocked && touch blocked/madwarp
XDG_CACHE_HOME=$scratch/blocked check "a cache that cannot be made only costs time" compiles 1
check "the cache does not hide an edit of the Fortran" edit_is_noticed
finish
