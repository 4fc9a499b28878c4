#!/usr/bin/env bash
# Kernels are Lorentz and gauge invariant at seeded points. No Fortran takes part in the comparison.
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/checks.sh"

need_madgraph
check "the processes are generated" generated plain 'generate g g > t t~ g g @1' \
    'add process u d~ > e+ ve g g @2' 'add process u u~ > u u~ g QCD^2==4 @3' || finish

# Another gauge: every gluon's polarisation vector gains a multiple of its momentum.
cp -a plain shifted
sed -i '/^ *subroutine vxxxxx/,/^ *end *$/s|^ *return *$|      do nsvahl = 0, 3\
        vc(3 + nsvahl) = vc(3 + nsvahl) + (0.7d0, 0.4d0) * p(nsvahl) / p(0)\
      enddo|' shifted/Source/DHELAS/aloha_functions.f
for gauge in plain shifted; do
    check "the kernels of the $gauge gauge are built" \
        madwarp compile "$gauge" --output "$gauge/kernels" --backend "$native" || finish
done

# run SUBPROCESS ARGUMENT...: leaves a line a point in `values`: the plain gauge in two frames, then the shifted one.
run() {
    local gauge
    for gauge in plain shifted; do
        "${CC:-cc}" -I"$builddir" -I"$srcdir" -I"$srcdir/bridge" -DPROCESS="madwarp_process_$1" -o program \
            "$srcdir/tests/check/invariance.c" "$srcdir/cli/check/program/points.c" "$gauge/kernels/libmadwarp_kernels.a" \
            -L"$builddir/.libs" -Wl,-rpath,"$builddir/.libs" -lmadwarp -lm && ./program "${@:2}" >"$gauge.values" || return
    done
    paste plain.values shifted.values >values
}

# equal COLUMN: to the first, at every point.
equal() {
    awk -v column="$1" '!/nan|inf/ && $1 != 0 && ($column / $1 - 1)^2 < 1e-18 { same++; next } { print }
        END { exit same != 50 }' values
}
unequal() { ! equal "$1"; }

# Invariance needs one strong coupling in all vertices, and no width on a coloured line.
strong=('real(gc_10)=-1.2' 'aimag(gc_10)=0' 'real(gc_11)=0' 'aimag(gc_11)=1.2' 'real(gc_12)=0' 'aimag(gc_12)=1.44')
while read -r -a words; do
    check "${words[0]} runs" run "${words[@]}" "${strong[@]}" || continue
    check "it is Lorentz invariant" equal 2
    check "it is gauge invariant" equal 3
done <<'END'
P1_gg_ttxgg_1 0 0 173 173 0 0 mdl_mt=173 mdl_wt=0
P2_qq_lvlgg_1 0 0 0 0 0 0 mdl_mw=80.4 mdl_ww=2
P3_qq_qqg_1 0 0 0 0 0 mdl_mz=91.2 mdl_wz=2.5
END

check "with a wrong coupling of four gluons" run P1_gg_ttxgg_1 0 0 173 173 0 0 mdl_mt=173 mdl_wt=0 'aimag(gc_12)=1' "${strong[@]}"
check "it depends on the frame" unequal 2
check "and on the gauge" unequal 3
finish
