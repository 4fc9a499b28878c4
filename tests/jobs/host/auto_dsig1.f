c     A small madevent with the calling sequences and COMMON blocks of MadGraph 3.7.1, around the g g > t t~ of
c     examples/top_pairs. With one warp of one event it takes the scalar path, and otherwise fills whole warps.
      module host
      implicit none
      include 'vector.inc'
      include 'sizes.inc'
      double precision :: means(3), bins(0:ng,maxinvar), strategy_tmin, polarisation(2), scales(5)
      integer :: ndim, events, itm, kn, cur_it, invar, configs, filled(ng,maxinvar), non_zero, strategy, switches(6)
      integer :: mapconfig(0:3), iconfig, mirror(2), isum_hel, ntry, ipsel
      logical :: multi_channel, goodhel(16), cuts_done(2)
      double precision :: seeds(100), clustering(64), picked(2)
      integer :: seed_places(2)
      common /sample_common/ means, ndim, events, itm, kn, cur_it, invar, configs
      common /to_grid2/ bins, filled, non_zero /to_channel_strat/ strategy_tmin, strategy
      common /to_polarization/ polarisation /to_scale/ scales, switches /to_mconfigs/ mapconfig, iconfig
      common /to_mirror/ mirror /to_matrix/ isum_hel, multi_channel /block_goodhel/ ntry, goodhel
      common /subproc/ ipsel /to_cutsdone/ cuts_done /cl_val/ clustering /hel_picked/ picked
      common /raset1/ seeds /raset2/ seed_places
      logical :: samples_subprocesses, finds_helicities
      common /to_mc_grouped_subproc/ samples_subprocesses /to_determine_zero_hel/ finds_helicities
      end module host

      program madevent
      use host
      implicit none
      double precision, external :: dsig
      integer :: skipped
      read (*, *) events
      read (*, *) means(1), skipped, skipped, isum_hel, iconfig
      call set_top(173d0, 0d0)
      seeds(1) = 12345
      mirror = 1
      polarisation = 1
      strategy = 1
      strategy_tmin = -1
      multi_channel = .true.
      ntry = maxtries + 1
      goodhel = .true.
      configs = 1
      invar = 2
      call sample_full(2, events, 1, 1, dsig, invar, configs, [vecsize_memmax])
      end program madevent

      subroutine sample_full(dimensions, ncall, itmax, itmin, dsig, ninvar, nconfigs, used)
      use host
      implicit none
      integer, intent(in) :: dimensions, ncall, itmax, itmin, ninvar, nconfigs, used(1)
      double precision, external :: dsig
      logical, external :: passcuts
      double precision :: x(2), p(0:3,4), weight, total, all_p(0:3,4,vecsize_memmax), weights(vecsize_memmax)
      integer :: waiting
      open (27, file='events.lhe')
      waiting = 0
      total = 0
      do while (non_zero < events)
        weight = 1
        call x_to_f_arg(dimensions, iconfig, 1, 1, ninvar, weight, x, p)
        if (passcuts(p, used(1))) then
          waiting = waiting + 1
          all_p(:,:,waiting) = p
          weights(waiting) = weight
        end if
        if (waiting == used(1)) then
          if (vecsize_memmax == 1) total = total + dsig(all_p, weights, 0)*weights(1)
          if (vecsize_memmax > 1) call dsig1_vec(all_p, weights, waiting, total)
          non_zero = non_zero + waiting
          waiting = 0
        end if
        kn = kn + 1
      end do
      open (66, file='results.dat')
      write (66, '(e14.6, i9)') total/kn, kn
      end subroutine sample_full

      subroutine ranmar(random)
      use host, only: seeds
      implicit none
      double precision, intent(out) :: random
      seeds(1) = mod(16807*seeds(1), 2147483647d0)
      random = seeds(1)/2147483647d0
      end subroutine ranmar

      subroutine x_to_f_arg(dimensions, config, mincfig, maxcfig, ninvar, weight, x, p)
      implicit none
      integer, intent(in) :: dimensions, config, mincfig, maxcfig, ninvar
      double precision, intent(inout) :: weight
      double precision, intent(out) :: x(2), p(0:3,4)
      double precision :: energy, size, cosine
      call ranmar(x(1))
      call ranmar(x(2))
      energy = 200 + 800*x(1)
      size = sqrt(energy**2 - 173d0**2)
      cosine = 2*x(2) - 1
      p(:,1) = energy*[1, 0, 0, 1]
      p(:,2) = energy*[1, 0, 0, -1]
      p(:,3) = [energy, size*sqrt(1 - cosine**2), 0d0, size*cosine]
      p(:,4) = [energy, -p(1:3,3)]
      weight = weight*size/energy**3
      end subroutine x_to_f_arg

      logical function passcuts(p, used)
      implicit none
      double precision, intent(in) :: p(0:3,4)
      integer, intent(in) :: used
      passcuts = p(1,3) > 400
      end function passcuts

c     Each event has a coupling, a flavour and random numbers of its own.
      subroutine prepare_event(p, ivec, helicity_random, colour_random, flavour)
      implicit none
      double precision, intent(in) :: p(0:3,4)
      integer, intent(in) :: ivec
      double precision, intent(out) :: helicity_random, colour_random
      integer, intent(out) :: flavour
      call set_couplings(8/log(p(1,3)), ivec)
      call ranmar(helicity_random)
      flavour = int(4*helicity_random)
      call ranmar(helicity_random)
      call ranmar(colour_random)
      end subroutine prepare_event

      double precision function dsig(p, weight, mode)
      use host
      implicit none
      double precision, intent(in) :: p(0:3,4), weight
      integer, intent(in) :: mode
      double precision, external :: rewgt, custom_bias
      double precision :: helicity_random, colour_random, factor
      integer :: helicity, colour
      call prepare_event(p, 1, helicity_random, colour_random, ipsel)
      factor = rewgt(p, 1)
      call smatrix1(p, helicity_random, colour_random, iconfig, 1, dsig, helicity, colour)
      dsig = dsig*factor
      dsig = 3*dsig*custom_bias(p, dsig, 1, 1)
      call unwgt(p, dsig*weight, 1, helicity, colour, 1)
      end function dsig

c     The warps take the three channels in turn.
      subroutine dsig1_vec(p_multi, weights, used, total)
      use host
      implicit none
      integer, intent(in) :: used
      double precision, intent(in) :: p_multi(0:3,4,used), weights(used)
      double precision, intent(inout) :: total
      double precision :: hel_rand(used), col_rand(used), out(used)
      integer :: channels(used), igraph(used), helicities(used), colours(used), flavours(used), i
      do i = 1, used
        call prepare_event(p_multi(:,:,i), i, hel_rand(i), col_rand(i), flavours(i))
        channels(i) = 1 + mod((i - 1)/warp_size, 3)
      end do
      igraph = 0
      call smatrix1_multi(p_multi, hel_rand, col_rand, channels, igraph, out, helicities, colours, used)
      do i = 1, used
        ipsel = flavours(i)
        call unwgt(p_multi(:,:,i), out(i)*weights(i), 1, helicities(i), colours(i), i)
      end do
      total = total + sum(out*weights)
      end subroutine dsig1_vec

      subroutine smatrix1_multi(p_multi, hel_rand, col_rand, channels, igraph, out, helicities, colours, used)
      implicit none
      integer, intent(in) :: used, channels(used), igraph(used)
      double precision, intent(in) :: p_multi(0:3,4,used), hel_rand(used), col_rand(used)
      double precision, intent(out) :: out(used)
      integer, intent(out) :: helicities(used), colours(used)
      integer :: i
      do i = 1, used
        call smatrix1(p_multi(:,:,i), hel_rand(i), col_rand(i), channels(i), i, out(i), helicities(i), colours(i))
      end do
      end subroutine smatrix1_multi

c     The example's SMATRIX1 makes the same choice by itself.
      subroutine select_color(random, jamp2, config, iproc, colour, ivec)
      use host, only: vecsize_memmax, warp_size
      implicit none
      double precision, intent(in) :: random, jamp2(0:2)
      integer, intent(in) :: config, iproc, ivec
      integer, intent(out) :: colour
      integer, external :: choose
      integer :: i
      include 'coloramps.inc'
      i = merge(config, 1 + mod((ivec - 1)/warp_size, 3), vecsize_memmax == 1)
      colour = 0
      if (jamp2(0) > 0) colour = choose(2, merge(jamp2(1:2), 0d0, icolamp(:,i,iproc)), random)
      end subroutine select_color

      double precision function rewgt(p, ivec)
      implicit none
      double precision, intent(in) :: p(0:3,4)
      integer, intent(in) :: ivec
      rewgt = 500/p(1,3)
      end function rewgt

      double precision function custom_bias(p, weight, numproc, ivec)
      implicit none
      double precision, intent(in) :: p(0:3,4), weight
      integer, intent(in) :: numproc, ivec
      custom_bias = 1
      end function custom_bias

      subroutine unwgt(p, weight, numproc, helicity, colour, ivec)
      use host, only: ipsel
      implicit none
      double precision, intent(in) :: p(0:3,4), weight
      integer, intent(in) :: numproc, helicity, colour, ivec
      write (27, '(a, /, 3i4, 5e20.11, /, a)') '<event>', ipsel, helicity, colour, weight, p(:,3), '</event>'
      end subroutine unwgt

      subroutine reset_cumulative_variable()
      end subroutine reset_cumulative_variable

      real function xran1(seed)
      implicit none
      integer, intent(in) :: seed
      xran1 = 0.5
      end function xran1
