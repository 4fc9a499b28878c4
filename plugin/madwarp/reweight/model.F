! What events/reweight/module.c calls in a directory's model. It is compiled with the model's includes, which are in
! fixed form. card.inc gives each parameter of the param_card its place in MADWARP_VALUES, and VECTOR is 1 where the
! couplings are arrays, as from MadGraph 3.6 on.

      subroutine madwarp_model_set_card(madwarp_values) bind(c)
      use, intrinsic :: iso_c_binding, only: c_double
      implicit none
      real(c_double), intent(in) :: madwarp_values(*)
#if VECTOR
      include '../vector.inc'
#endif
      include 'coupl.inc'
      include 'input.inc'
      logical :: updateloop
      common /to_updateloop/ updateloop
      ! Kernels read these too. Reweighting takes each width as it is, and weighs no channel.
      double precision :: small_width_treatment, bwcutoff, collider(3)
      common /narrow_width/ small_width_treatment
      common /to_bwcutoff/ bwcutoff
      common /to_stot/ collider

      small_width_treatment = 0d0
      collider = 1d0
      bwcutoff = madwarp_values(1)
      include 'card.inc'
      updateloop = .true.
      call coup()
      updateloop = .false.
      end subroutine madwarp_model_set_card

      subroutine madwarp_model_set_running(scale, alpha_s) bind(c)
      use, intrinsic :: iso_c_binding, only: c_double
      implicit none
      real(c_double), value, intent(in) :: scale, alpha_s
#if VECTOR
      call update_as_param2(scale**2, alpha_s, 1)
#else
      call update_as_param2(scale**2, alpha_s)
#endif
      end subroutine madwarp_model_set_running
