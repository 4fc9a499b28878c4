# shellcheck shell=bash
# An empty cache, and a Fortran compiler that lists what it compiles. Source it after madgraph.sh.

: "${scratch:?source tap.sh first}"
export XDG_CACHE_HOME="$scratch/the cache" FC=$scratch/listing-fortran
unset MAKEFLAGS FFLAGS

# A line of the list has the source and the level of optimisation in force. MORE_OPTIONS are added unseen, as some
# sites' wrappers do, and WHILE_COMPILING is run first.
cat >"$FC" <<END
#!/bin/sh
for word; do
    case \$word in *.f | *.F) source=\${word##*/} ;; -O*) level=\$word ;; '-###' | -E) asks=1 ;; esac
done
if [ -n "\$source" ] && [ -z "\$asks" ]; then
    echo "\$source \$level" >>"$scratch/compiled"
    eval "\$WHILE_COMPILING"
fi
exec gfortran "\$@" \$MORE_OPTIONS
END
chmod +x "$FC"

# compiles 'SOURCE...' COMMAND...: it succeeds, and the compiler gets just these, which are in alphabetical order. The
# link's own small file does not count.
compiles() {
    : >"$scratch/compiled"
    "${@:2}" || return
    diff <(xargs <<<"$1") <(cut -d ' ' -f 1 "$scratch/compiled" | grep -vx host_dimensions.f | LC_ALL=C sort | xargs)
}
