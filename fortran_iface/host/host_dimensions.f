c     Hands the array bounds in a P directory's include files to the hooks. It is compiled in that
c     directory, and is in fixed form because those files are. The order is madwarp_host_dimensions's.
      subroutine madwarp_host_read_dimensions(bounds) bind(c)
      use, intrinsic :: iso_c_binding, only: c_int
      implicit none
      integer(c_int), intent(out) :: bounds(14)
      include 'genps.inc'
      include 'nexternal.inc'
      include 'maxamps.inc'
      include 'maxconfigs.inc'
      include 'ncombs.inc'

      bounds = [nexternal, nincoming, max_particles, ng, maxdim, maxinvar, maxevents, maxtries,
     &          maxamps, maxflow, maxproc, maxsproc, lmaxconfigs, n_max_cl]
      end subroutine madwarp_host_read_dimensions
