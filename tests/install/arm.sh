#!/usr/bin/env bash
# The run time and generated codelets, built for 64-bit Arm and run under qemu. NEON has FMA, so it must give
# AVX2's bits, which the unit tests vouch for.
. "$(dirname "$0")/../lib/tap.sh"

if [[ $(uname -m) != x86_64 ]] || ! grep -qw fma /proc/cpuinfo || [[ -e $srcdir/config.status ]]; then
    skip "NEON agrees with AVX2" "this needs AVX2, and a build outside the source folder"
    finish
fi
need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
triplet=aarch64-linux-gnu

# Nothing that uses GLib or Fortran is built.
build_library() {
    mkdir arm && ln -s "$srcdir" source || return
    (cd arm && ../source/configure --quiet --host="$triplet" --enable-werror --disable-shared CC="$triplet-gcc" \
        CFLAGS=-O1 FC=gfortran GLIB_CFLAGS=' ' GLIB_LIBS=' ' && env -u MAKEFLAGS make --silent libmadwarp.la)
}

# This machine's madwarp passes its own flag for 128 bits, which Arm lacks.
build_programs() {
    # shellcheck disable=SC2016
    printf '#!/bin/bash\nexec %s-gcc "${@/#-msse4.2/-O2}"\n' "$triplet" >arm-cc && chmod +x arm-cc || return
    local options=(-O1 -ffp-contract=off "-I$srcdir/bridge" "$srcdir/tests/install/digest.c")
    CC=$PWD/arm-cc madwarp compile "$srcdir/examples/top_pairs" --output arm --backend cppnone,cppsse4 \
        --precision double,single &&
        "$triplet-gcc" -static -o arm/digest "${options[@]}" arm/libmadwarp_kernels.a arm/.libs/libmadwarp.a -lm &&
        cc -o digest "${options[@]}" "$builddir/tests/bridge/kernels/libmadwarp_kernels.a" \
            "$builddir/.libs/libmadwarp.a" -lm
}

# agree ARM_BACKEND OWN_BACKEND PRECISION
agree() {
    qemu-aarch64 arm/digest "$1" "$3" >arm.txt && ./digest "$2" "$3" >own.txt && [[ -s own.txt ]] &&
        diff arm.txt own.txt
}

uses_neon() {
    "$triplet-objdump" --disassemble "$1" >listing && (($(grep -Ec 'fml[as].*v[0-9]+\.2d' listing) > 20))
}

check "the run time builds for Arm" build_library && check "so do the kernels" build_programs || finish
check "the library uses NEON's registers" uses_neon arm/.libs/libmadwarp.a
check "generated codelets use NEON's registers" uses_neon arm/libmadwarp_kernels.a
for precision in double mixed single; do
    check "NEON, which auto picks, gives AVX2's bits in $precision precision" agree auto cppavx2 $precision
done
check "Arm's scalar code gives x86's bits" agree cppnone cppnone double
finish
