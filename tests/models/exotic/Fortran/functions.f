      double complex function threshold(s)
c     A form factor in the style of a loop function, with branches that leave early.
      implicit none
      double complex, intent(in) :: s
      double precision tau, root
      double precision pi
      parameter (pi = 3.141592653589793d0)
      tau = dble(s) / 346d0**2
      if (tau .le. 0d0) then
        threshold = 1d0 / cosh(tanh(tau))
        return
      endif
      if (tau .gt. 1d0) goto 10
      threshold = asin(sqrt(tau))**2 / tau
      return
 10   root = sqrt(1d0 - 1d0 / tau)
      threshold = -dcmplx(log((1d0 + root) / (1d0 - root)), -pi)**2 / (4d0 * tau)
      end
