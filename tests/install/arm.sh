#!/usr/bin/env bash
# The run time and generated codelets, built for 64-bit Arm and run under qemu. NEON has FMA, so it must give
# AVX2's bits. MADWARP_TESTS=all builds the rest for Arm too, and runs the unit tests there.
. "$(dirname "$0")/../lib/tap.sh"
wanted long "Arm" || finish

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
        CFLAGS=-O1 FC=gfortran GLIB_CFLAGS=' ' GLIB_LIBS=' ' JSON_GLIB_CFLAGS=' ' JSON_GLIB_LIBS=' ' \
        COMPRESSION_LIBS=' ' &&
        env -u MAKEFLAGS make --silent libmadwarp.la)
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

wanted all "the command and all unit tests on Arm" || finish
need_packages gfortran-aarch64-linux-gnu

# Debian has no cross package of GLib. Arm's own is unpacked here, with package lists apart from the machine's.
unpack_glib() {
    local package apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::Cache=$PWD/apt"
        -o "Dir::State::lists=$PWD/apt" -o Dir::State::status=/dev/null)
    mkdir -p apt/partial && "${apt[@]}" update || return
    # The libraries' headers, and all that json-glib loads here but libc.
    { echo glibconfig.h json-glib.h libz.a libdeflate.a &&
        ldd "$(pkg-config --variable=libdir json-glib-1.0)/libjson-glib-1.0.so" |
        awk '/=>/ && !/lib[cm]\.so/ { print $1 }' && echo libjson-glib-1.0.so.0; } |
        xargs printf '*/%s\n' | xargs dpkg-query --search | cut -d: -f1 | sort -u |
        xargs "${apt[@]}" download || return
    for package in *_arm64.deb; do dpkg-deb --extract "$package" glib || return; done
}

# The build runs the command, so a script that emulates it takes its place.
build_everything() {
    local libraries=$PWD/glib/usr/lib/$triplet
    mkdir whole && (cd whole && ../source/configure --quiet --host="$triplet" --enable-werror --disable-shared \
        GLIB_CFLAGS="-isystem $scratch/glib/usr/include/glib-2.0 -isystem $libraries/glib-2.0/include" \
        GLIB_LIBS="-L$libraries -lglib-2.0" JSON_GLIB_CFLAGS="-isystem $scratch/glib/usr/include/json-glib-1.0" \
        JSON_GLIB_LIBS="-L$libraries -ljson-glib-1.0 -lgio-2.0 -lgobject-2.0" \
        CPPFLAGS="-idirafter $scratch/glib/usr/include" COMPRESSION_LIBS="$libraries/libz.a $libraries/libdeflate.a" \
        LDFLAGS="-Wl,--disable-new-dtags,-rpath,$libraries:$PWD/../glib/lib/$triplet") &&
        make --silent --directory=whole codelet_support.inc && make --silent --directory=whole madwarp &&
        mv whole/madwarp{,.arm} &&
        printf '#!/bin/sh\nexec qemu-aarch64 "%s" "$@"\n' "$PWD/whole/madwarp.arm" >whole/madwarp && chmod +x whole/madwarp
}

pass_unit_tests() {
    make --silent --directory=whole check-unit LOG_COMPILER=qemu-aarch64 && return
    cat whole/test-suite.log
    return 1
}

ran_on_neon() {
    grep -E '^ok .*/cppsse4' "whole/tests/bridge/$1.log" | grep -v SKIP
}

unset MAKEFLAGS MAKELEVEL MFLAGS
export CC=$triplet-gcc QEMU_LD_PREFIX=/usr/$triplet
check "GLib for Arm is unpacked" unpack_glib && check "the command builds for Arm" build_everything || finish
check "the unit tests pass on Arm" pass_unit_tests
for test in agreement helicities independence; do
    check "bridge/$test ran on NEON" ran_on_neon $test
done
finish
