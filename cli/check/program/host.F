! Stands in for madevent around one SMATRIX; host.h describes the routines. It is compiled for each subprocess
! with that P directory's includes, which are in fixed form. The macros:
!   SMATRIX_N, NUMBER             the routine, and its place in the P directory
!   GROUPED                       1 unless group_subprocesses was False
!   VECTOR                        1 for the calling sequence of MadGraph 3.6 and later
!   HELICITIES, COLUMNS, COLUMN   the shape of GOODHEL, and the column that the routine uses

      module madwarp_host
      use, intrinsic :: iso_c_binding, only: c_double, c_int
      implicit none
      include 'genps.inc'
      include 'maxconfigs.inc'
      include 'nexternal.inc'
      include 'maxamps.inc'
#if VECTOR
      include 'vector.inc'
      integer, parameter :: ivec = min(2, vecsize_memmax)
#else
      integer, parameter :: ivec = 1
#endif
      integer, parameter :: most_legs = 20

      type, bind(c) :: host_sizes
        integer(c_int) :: legs, incoming, configs, colour_flows, ivec, filter_calls
        real(c_double) :: masses(most_legs)
      end type host_sizes

      integer :: i, confsub(maxsproc, lmaxconfigs)
      include 'config_subproc_map.inc'
      include 'coloramps.inc'

      double precision :: amp2(maxamps), jamp2(0:maxflow)
      common /to_amps/ amp2, jamp2
      character(len=101) :: hel_buff
      common /to_helicity/ hel_buff
      integer :: mapconfig(0:lmaxconfigs), iconfig
      common /to_mconfigs/ mapconfig, iconfig

      double precision :: card_coupling, next_random
      integer :: chosen_row = 0

      contains

      subroutine host_start(sizes) bind(c)
      type(host_sizes), intent(out) :: sizes
      double precision, parameter :: zero = 0d0
      double precision :: pmass(nexternal), small_width_treatment, bwcutoff, pol(2)
      integer :: imirror, iproc
      common /narrow_width/ small_width_treatment
      common /to_bwcutoff/ bwcutoff
      common /to_polarization/ pol
      common /to_mirror/ imirror, iproc
      include 'coupl.inc'

      ! The helicity filter prints what it finds.
      open (6, file='/dev/null')
      call setpara('param_card.dat')
      card_coupling = g
      small_width_treatment = 1d-6
      bwcutoff = 15d0
      pol = 1d0
      imirror = 1
      iproc = NUMBER
      hel_jacobian = 1d0
      include 'pmass.inc'
      sizes = host_sizes(nexternal, nincoming, mapconfig(0), maxflow, ivec, max(maxtries, 10) + 1, 0d0)
      sizes%masses(1:nexternal) = pmass
      end subroutine host_start

      integer(c_int) function host_channel(config) bind(c)
      integer(c_int), value, intent(in) :: config
      host_channel = merge(confsub(NUMBER, config), mapconfig(config), GROUPED == 1)
      end function host_channel

      integer(c_int) function host_colour_row(config) bind(c)
      integer(c_int), value, intent(in) :: config
      host_colour_row = merge(config, mapconfig(config), GROUPED == 1)
      end function host_colour_row

      integer(c_int) function host_allows_colour(flow, row) bind(c)
      integer(c_int), value, intent(in) :: flow, row
      host_allows_colour = 0
      if (flow <= size(icolamp, 1)) host_allows_colour = merge(1, 0, icolamp(flow, row, NUMBER))
      end function host_allows_colour

      integer(c_int) function host_helicity_lives(helicity) bind(c)
      integer(c_int), value, intent(in) :: helicity
      integer :: ntry(COLUMNS)
      logical :: goodhel(HELICITIES, COLUMNS)
      common /block_goodhel/ ntry, goodhel
      host_helicity_lives = merge(1, 0, goodhel(helicity, COLUMN))
      end function host_helicity_lives

      subroutine host_scale_coupling(factor) bind(c)
      real(c_double), value, intent(in) :: factor
      include 'coupl.inc'
      g = factor * card_coupling
#if VECTOR
      call update_as_param(ivec)
#else
      call update_as_param()
#endif
      end subroutine host_scale_coupling

      subroutine host_set_channel_strategy(strategy, tmin) bind(c)
      integer(c_int), value, intent(in) :: strategy
      real(c_double), value, intent(in) :: tmin
      double precision :: tmin_for_channel
      integer :: sde_strat
      common /to_channel_strat/ tmin_for_channel, sde_strat
      sde_strat = strategy
      tmin_for_channel = tmin
      end subroutine host_set_channel_strategy

      subroutine host_set_collider_energy(energy) bind(c)
      real(c_double), value, intent(in) :: energy
      double precision :: stot, m1, m2
      common /to_stot/ stot, m1, m2
      stot = energy**2
      end subroutine host_set_collider_energy

      real(c_double) function host_evaluate(momenta, config, fixed_helicity, helicity_random) bind(c)
      real(c_double), intent(in) :: momenta(0:3, nexternal)
      integer(c_int), value, intent(in) :: config, fixed_helicity
      real(c_double), value, intent(in) :: helicity_random
      integer :: isum_hel, subdiag(maxsproc), ib(2), colour
      logical :: multi_channel
      common /to_matrix/ isum_hel, multi_channel
      common /to_sub_diag/ subdiag, ib

      multi_channel = config > 0
      iconfig = max(config, 1)
      subdiag(NUMBER) = host_channel(iconfig)
      isum_hel = min(fixed_helicity, 1)
      hel_picked = fixed_helicity
      next_random = helicity_random
      ! SMATRIX clears JAMP2 only when it has a channel.
      if (.not. multi_channel) jamp2 = 0d0
#if VECTOR
      chosen_row = 0
      call SMATRIX_N(momenta, helicity_random, 0d0, subdiag(NUMBER), ivec, host_evaluate, chosen_row, colour)
#else
      call SMATRIX_N(momenta, host_evaluate)
#endif
      end function host_evaluate

      subroutine host_outcome(row, leg_helicities, colour_weights) bind(c)
      integer(c_int), intent(out) :: row, leg_helicities(nexternal)
      real(c_double), intent(out) :: colour_weights(maxflow)
      row = chosen_row
      leg_helicities = 0
#if !VECTOR
      read (hel_buff, '(20i5)') leg_helicities
#endif
      colour_weights = jamp2(1:)
      end subroutine host_outcome

      end module madwarp_host

! What SMATRIX calls in madevent.

      subroutine ranmar(random)
      use madwarp_host, only: next_random
      implicit none
      double precision, intent(out) :: random
      random = next_random
      end subroutine ranmar

      real function xran1(seed)
      use madwarp_host, only: next_random
      implicit none
      integer, intent(in) :: seed
      xran1 = real(next_random)
      end function xran1

      subroutine reset_cumulative_variable()
      end subroutine reset_cumulative_variable

! From 3.6 on, JAMP2 is local to SMATRIX and can be seen only here.
      subroutine select_color(random, weights)
      use madwarp_host, only: jamp2, maxflow
      implicit none
      double precision, intent(in) :: random, weights(0:maxflow)
      jamp2(0:int(weights(0))) = weights(0:int(weights(0)))
      end subroutine select_color
