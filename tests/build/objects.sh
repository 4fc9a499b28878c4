#!/usr/bin/env bash
# The cache of objects only ever saves time. A small program in an attached directory prints a number from each of
# its ingredients, so a stale object shows.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"

need_madgraph
check "gg>tt is generated" generated first 'generate g g > t t~' && check "and attached" madwarp attach first || finish
. "$srcdir/tests/build/common.sh"
cache=$XDG_CACHE_HOME/madwarp/objects
toy=first/Source/TOY
mkdir -p "$toy"/far
cat >"$toy"/makefile <<'END'
include ../make_opts
FFLAGS += -Ifar $(OPTIONS)
toy: constants.o main.o ; $(FC) -o $@ $^
main.o: constants.o
END

# fortran FILE STATEMENT...
fortran() {
    printf '      %s\n' "${@:2}" >"$toy/$1"
}
fortran constants.f 'module constants' "include 'mass.inc'" 'end module'
fortran mass.inc 'integer, parameter :: mass = 1'
fortran main.f 'program main' 'U S E Constants' 'IN CLUDE "outer.inc" ! a remark' "print '(4i2)', mass, width, 3, kind(0)" end
fortran outer.inc "include 'width.inc'"
fortran far/width.inc 'integer, parameter :: width = 2'
cp -a first second

# gives NUMBERS [DIR [MAKE_ARGUMENT...]]: after a build from nothing.
gives() {
    local folder=${2:-first}/Source/TOY
    rm -f "$folder"/{*.o,*.mod,toy} && make --silent --directory="$folder" "${@:3}" && prints "^ $1\$" "$folder/toy"
}
both='constants.f main.f'

check "an empty cache compiles everything" compiles "$both" gives '1 2 3 4' || finish
check "a second build compiles nothing" compiles '' gives '1 2 3 4'
check "nor does another directory" compiles '' gives '1 2 3 4' second
check "which gets the same notes" diff -r {first,second}/lib/madwarp/notes/Source/TOY
check "that name the source within it" grep -x file=Source/TOY/main.f second/lib/madwarp/notes/Source/TOY/main.o
uncached() {
    MADWARP_STANDINS=-build compiles "$both" gives '1 2 3 4' second &&
        diff -r {first,second}/lib/madwarp/notes/Source/TOY && cmp {first,second}/Source/TOY/main.o
}
check "without the step all is compiled, to the same objects and notes" uncached

cp -p "$toy"/far/width.inc width.old
fortran far/width.inc 'integer, parameter :: width = 5'
touch --reference=width.old "$toy"/far/width.inc
check "an edit two includes deep counts, even with the old size and time" compiles main.f gives '1 5 3 4'
cp -p width.old "$toy"/far/width.inc
check "the restored file gets its own object back" compiles '' gives '1 2 3 4'
fortran width.inc 'integer, parameter :: width = 6'
check "a file that hides an included one counts" compiles main.f gives '1 6 3 4'
rm "$toy"/width.inc
sed -i 's/= 1/= 7/' "$toy"/mass.inc
check "so does a module that has changed" compiles "$both" gives '7 2 3 4'
sed -i 's/= 7/= 1/' "$toy"/mass.inc
in_column_six() {
    echo "     include 'width.inc'" >"$toy"/outer.inc && gives '1 2 3 4' && sed -i 's/= 2/= 8/' "$toy"/far/width.inc &&
        gives '1 8 3 4' && cp width.old "$toy"/far/width.inc && fortran outer.inc "include 'width.inc'"
}
check "so does a file whose INCLUDE starts in the sixth column" in_column_six
check "so does an option" compiles "$both" gives '1 2 3 4' first OPTIONS=-O2
MORE_OPTIONS=-fdefault-integer-8 check "and one that a wrapper adds" compiles "$both" gives '1 2 3 8'
MORE_OPTIONS=-fdefault-integer-8 check "an unusual option is never cached" compiles "$both" gives '1 2 3 8'
echo '# another release' >>"$FC"
check "another compiler starts anew" compiles "$both" gives '1 2 3 4'

# with_widths FIRST SECOND: declared as MadGraph does it.
with_widths() {
    fortran outer.inc "include 'width.inc'" "DOUBLE PRECISION FK_"{"$1","$2"} "SAVE FK_"{"$1","$2"} 'INTEGER I' &&
        gives '1 2 3 4'
}
check "a source with widths is compiled" compiles main.f with_widths ZERO MDL_WT
check "their order does not count" compiles '' with_widths MDL_WT ZERO
check "but their names do" compiles main.f with_widths MDL_WZ ZERO
cp second/Source/TOY/outer.inc "$toy"

names_its_folder() {
    gives '1 2 3 4' first OPTIONS=-g && compiles '' gives '1 2 3 4' first OPTIONS=-g &&
        gives '1 2 3 4' second OPTIONS=-g && grep -aq second/Source/TOY second/Source/TOY/main.o
}
check "debugging information names the object's own folder" names_its_folder

preprocessed() {
    fortran outer.inc 'integer, parameter :: width = 2' && sed -i '3a#include "extra.h"' "$toy"/main.f &&
        fortran extra.h "print *, 'old'" && gives '1 2 3 4' first OPTIONS=-cpp &&
        fortran extra.h "print *, 'new'" && gives new first OPTIONS=-cpp
}
check "what the preprocessor includes counts" preprocessed
cp second/Source/TOY/{main.f,outer.inc} "$toy"

edited_meanwhile() {
    madwarp cache --clear && WHILE_COMPILING='sed -i "s/= 2/= 9/" far/width.inc' gives '1 9 3 4' &&
        cp width.old "$toy"/far/width.inc && compiles main.f gives '1 2 3 4'
}
check "an object whose source changed under the compiler is not kept" edited_meanwhile

fails_twice() {
    echo '      nonsense(' >>"$toy"/outer.inc
    exits 2 Error gives '1 2 3 4' && exits 2 Error gives '1 2 3 4'
}
check "an error is reported each time" fails_twice
cp second/Source/TOY/outer.inc "$toy"

# is_mended COMMAND...: the command gets each entry as its last argument.
is_mended() {
    local entry
    madwarp cache --clear && gives '1 2 3 4' || return
    for entry in "$cache"/*; do "$@" "$entry" || return; done
    compiles "$both" gives '1 2 3 4' && compiles '' gives '1 2 3 4'
}
overwrite_a_word() {
    printf spoilt | dd bs=1 seek=700 conv=notrunc "of=$1"
}
check "emptied entries are made again" is_mended truncate --size=0
check "so are shortened ones" is_mended truncate --size=-1
check "and ones with other bytes" is_mended overwrite_a_word

is_misplaced() {
    local entries
    madwarp cache --clear && gives '1 2 3 4' && entries=("$cache"/*) && mv "$cache" kept &&
        fortran far/width.inc 'integer, parameter :: width = 8' && gives '1 8 3 4' || return
    for entry in "$cache"/*; do [[ -e kept/${entry##*/} ]] || cp "$entry" other; done
    for entry in "${entries[@]}"; do [[ -e $entry ]] || cp other "$entry"; done
    cp width.old "$toy"/far/width.inc && compiles main.f gives '1 2 3 4'
}
check "a sound entry under another's name is not taken" is_misplaced

mkdir blocked && touch blocked/madwarp
XDG_CACHE_HOME=$scratch/blocked check "a cache that cannot be made only costs time" compiles "$both" gives '1 2 3 4'
if ((EUID == 0)); then
    skip "a read-only cache serves what it has" "root may write anywhere"
else
    chmod -R a-w "$XDG_CACHE_HOME"
    fortran far/width.inc 'integer, parameter :: width = 0'
    check "a read-only cache serves what it has" compiles main.f gives '1 0 3 4'
    chmod -R u+w "$XDG_CACHE_HOME"
    cp width.old "$toy"/far/width.inc
fi

at_once() {
    local other status=0
    madwarp cache --clear || return
    gives '1 2 3 4' second &
    other=$!
    gives '1 2 3 4' first || status=1
    wait "$other" && return "$status"
}
WHILE_COMPILING='sleep 0.3' check "two builds at once compile each file once" compiles "$both" at_once

check "the command counts the entries" prints '^  objects +2 entries' madwarp cache
check "and takes no argument" exits 2 'takes no argument' madwarp cache first

# Files with holes stand for the entries of earlier builds. Building kernels trims the cache.
is_trimmed() {
    local older newer
    older=$cache/$(printf '%064d' 1) newer=$cache/$(printf '%064d' 2)
    touch --date='3 days ago' "$cache"/* && truncate --size=300MB "$older" "$newer" &&
        touch --date='2 days ago' "$older" && touch --date='1 day ago' "$newer" && gives '1 2 3 4' &&
        madwarp compile first --output kernels --backend cppnone &&
        [[ ! -e $older && -e $newer ]] && compiles '' gives '1 2 3 4'
}
check "over its limit, it drops what has gone unused for longest" is_trimmed

is_cleared() {
    touch "$cache/notes.txt" && prints '^  kernels +1 entry' madwarp cache &&
        prints '^  kernels +0 entries' madwarp cache --clear && [[ $(ls "$cache") == notes.txt ]]
}
check "--clear removes objects and kernels, and nothing else" is_cleared
finish
