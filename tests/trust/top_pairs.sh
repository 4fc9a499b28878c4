#!/usr/bin/env bash
# Edits of the matrix element and of what users are meant to edit. Each gives stock's files in every channel.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../lib/tap.sh"
. "$srcdir/tests/lib/madgraph.sh"
. "$srcdir/tests/lib/jobs.sh"
. "$srcdir/tests/trust/common.sh"

need_madgraph
check "gg>tt is launched" launched tt global_flag=-O0 'generate g g > t t~' &&
    check "unedited, it gives stock's files" original tt || finish
group=SubProcesses/P1_gg_ttx

# stays_in_fortran PATTERN: `status` and the jobs agree on that.
stays_in_fortran() {
    prints "P1_gg_ttx_1 +stays in Fortran: .*$1" madwarp status copy && grep "^madwarp: fallback: .*$1" copy/"$group"/ours1/log.txt
}

# relaunch: the copy is built as a launch builds it. Its jobs keep the first launch's grids and seed.
relaunch() {
    survey copy && (cd tt && cp --parents SubProcesses/randinit "$group"/G*/ftn26 ../copy)
}

# in_template SED_SCRIPT: a launch writes matrix1_optim.f from this file.
in_template() {
    replace "$group"/template_matrix1.f "s/^ *Include 'maxamps.inc'/&\n      real*8 ebeam(2), xbk(2)\n      common\/to_collider\/ebeam,xbk/I; $1" && relaunch
}
above_2_tev='if (xbk(1)*xbk(2)*13d3**2.gt.4d6)'
check "the template's MATRIX1 vanishes above 2 TeV" edited tt 'batches kernel' \
    in_template "s/^ *if\(sde_strat.eq.1\) then/        $above_2_tev TS(K)=0d0\n&/" &&
    check "and that is said" stays_in_fortran 'matrix1'
check "the template's SMATRIX1 does, after a first launch" edited tt 'batches kernel' \
    in_template "s/^ *ANS=ANS\/DBLE\(IDEN\)/&\n      $above_2_tev ANS=0d0/" &&
    check "and that is said" stays_in_fortran 'smatrix1'
check "matrix1_optim.f gains a factor above 500 GeV" edited tt 'batches kernel' \
    replace $group/matrix1_optim.f 's/^ *ANS=ANS\/DBLE\(IDEN\)/&\n      IF (P(0,1).GT.250D0) ANS=10*ANS/' &&
    check "and that is said" stays_in_fortran 'SMATRIX1 in .*matrix1_optim.f'

limhel() {
    replace Source/genps.inc 's/LIMHEL=1e-8/LIMHEL=2e-2/' && set_run_card copy hel_recycling=False && relaunch
}
check "another LIMHEL keeps everything" edited tt '' limhel

check "a pure DUMMY_CUTS keeps everything" edited tt '' \
    replace SubProcesses/dummy_fct.f 's/dummy_cuts=.true./dummy_cuts = abs(p(1,3)).gt.50d0/'
scale() {
    custom_functions dynamical_scale_choice=0 <<'END'
      double precision function user_dynamical_scale(p)
      implicit none
      include 'nexternal.inc'
      double precision p(0:3,nexternal), et
      integer i
      user_dynamical_scale = 0d0
      do i = 3, nexternal
         user_dynamical_scale = user_dynamical_scale + et(p(0,i))/2
      enddo
      end
END
}
check "a pure scale keeps all that it still uses" edited tt clustering scale
module() {
    set_run_card copy bias_module=ptj_bias "bias_parameters={'ptj_bias_target_ptj': 100.0, 'ptj_bias_enhancement_power': 1.0}" &&
        relaunch
}
check "MadGraph's ptj_bias keeps everything" edited tt '' module
check "so do a named loop, WHERE and DATANH" edited tt '' replace SubProcesses/dummy_fct.f \
    's/dummy_cuts=.true./real*8 w(0:3)\n      integer i\n      w=p(:,3)\n      where (w.lt.0) w=-w\n      legs: do i=1,2\n      dummy_cuts=datanh(w(3)\/w(0)).gt.0.1\n      enddo legs/'
check "a large local array is saved, although nothing says so" edited tt 'batches cuts' replace SubProcesses/dummy_fct.f \
    's/dummy_cuts=.true./integer n\n      parameter (n=500)\n      real*8 h(n,200)\n      h(1,1)=h(1,1)+1\n      dummy_cuts=mod(int(h(1,1)),7).ne.0/'
check "SET_REN_SCALE adds to what its last call has left" edited tt cuts \
    replace SubProcesses/setscales.f '0,/^ *rscale *= *0d0/s//         rscale=(rscale+p(0,3))\/2/'
check "a cut that counts its calls does not" edited tt 'batches cuts' replace SubProcesses/dummy_fct.f \
    's/dummy_cuts=.true./integer calls\n      data calls\/0\/\n      calls=calls+1\n      dummy_cuts = mod(calls,97).ne.0/'
finish
