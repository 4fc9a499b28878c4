#!/usr/bin/env bash
# The vector sampler gives the same bits with 128-bit vectors as with AVX2.
. "$(dirname "$0")/../lib/tap.sh"

[[ $(uname -m) == x86_64 ]] || { skip "the sampler on other processors" "this needs x86-64" && finish; }
need_packages qemu-user

# agrees_on PROCESSOR
agrees_on() {
    "$builddir/tests/physics/digest" >here && (($(cut -d ' ' -f 2 here | sort -u | wc -l) == 12)) &&
        qemu-x86_64 -cpu "$1" "$builddir/tests/physics/digest" >there && diff here there
}
check "a Haswell has this machine's trials" agrees_on Haswell
check "so has a processor with fused multiply-add and no AVX2" agrees_on Haswell,-avx2
check "and one with neither" agrees_on Nehalem
finish
