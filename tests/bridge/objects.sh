#!/usr/bin/env bash
# What the object code shows: each instruction set uses its own registers and none wider, in the library and in
# generated codelets; and the library keeps to itself.
. "$(dirname "$0")/../lib/tap.sh"

# multiplies ARCHIVE MEMBERS: the multiplications in the members whose names match, one a line.
multiplies() {
    objdump --disassemble --no-show-raw-insn "$1" |
        awk -v members="$2" '/file format/ { inside = $1 ~ members } inside && $2 ~ /mul|^vfn?m|^fml/'
}

# uses ARCHIVE MEMBERS USUAL NEVER: over four multiplications in five match USUAL, and none matches NEVER.
uses() {
    local all usual
    multiplies "$1" "$2" | grep -Ev '[[:space:]][isu]?mul[bwlqxh]?[[:space:]]' >listing
    all=$(wc -l <listing)
    usual=$(grep -Ec "$3" listing)
    echo "$usual of $all multiplications match /$3/"
    ((all >= 20 && 5 * usual > 4 * all)) && ! grep -E -m 5 "$4" listing
}

# instruction_set NAME USUAL NEVER
instruction_set() {
    check "$1: the library's kernel uses its registers" \
        uses "$builddir/.libs/libmadwarp.a" "^lib$1_la-" "${@:2}"
    check "$1: generated codelets use its registers" \
        uses "$builddir/tests/bridge/kernels/libmadwarp_kernels.a" "^codelets_$1_" "${@:2}"
}

if [[ $(uname -m) == x86_64 ]]; then
    instruction_set cppnone '[[:space:]]muls[sd] .*xmm' 'mulp[sd]|[[:space:]]v'
    instruction_set cppsse4 '[[:space:]]mulp[sd] .*xmm' '[[:space:]]v'
    instruction_set cppavx2 'p[sd] .*ymm' 'zmm|mm(1[6-9]|[23][0-9])'
    instruction_set cpp512y 'p[sd] .*ymm' 'zmm'
    instruction_set cpp512z 'p[sd] .*zmm' '[[:space:]]mul'
    multiplies "$builddir/tests/bridge/kernels/libmadwarp_kernels.a" cpp512y >listing
    check "cpp512y: codelets use the upper 16 registers" grep -Eq 'ymm(1[6-9]|[23][0-9])' listing
else
    instruction_set cppnone 'fmul[[:space:]]+[sd][0-9]' 'v[0-9]+\.(2d|4s)'
    instruction_set cppsse4 'v[0-9]+\.(2d|4s)' 'z[0-9]+\.'
fi

# A variable outside a bridge would be in .data or .bss.
has_no_variables() {
    objdump --syms "$builddir/.libs/libmadwarp.a" >symbols &&
        grep -q madwarp_bridge_create symbols &&
        ! grep -E ' O (\.t?(data|bss)|\*COM\*)' symbols | grep -Ev '\.data\.rel\.ro|asan'
}
check "the library has no global state" has_no_variables

is_quiet() {
    nm --dynamic --undefined-only "$builddir/.libs/libmadwarp.so" >symbols &&
        grep -q ' free' symbols &&
        ! grep -E ' _*(f?printf|f?puts|perror|stdout|stderr|exit|abort)(_chk)?(@|$)' symbols
}
check "the library neither prints nor exits" is_quiet

exports_only_its_own() {
    nm --dynamic --defined-only "$builddir/.libs/libmadwarp.so" >symbols &&
        grep -q madwarp_bridge_create symbols && ! grep -v ' madwarp_' symbols
}
check "every exported name starts with madwarp_" exports_only_its_own

needs_only_libc() {
    objdump --private-headers "$builddir/.libs/libmadwarp.so" | grep NEEDED >needed &&
        ! grep -Ev ' (lib(c|m|dl|pthread)|ld-linux[^ ]*)\.so' needed
}
check "the library needs libc and libm alone" needs_only_libc
finish
