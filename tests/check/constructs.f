c     Factors for an amplitude, each written with constructs that people use in form factors and ALOHA does not.
c     X differs from event to event, and lies between -1 and 1.

      double complex function everything(x)
      implicit none
      double precision, intent(in) :: x
      double precision, external :: early_returns, forward_jumps, loops, old_style, arrays
      double complex, external :: functions
      everything = early_returns(x) * forward_jumps(x) * loops(x) * old_style(x)
     &  * arrays(x) * functions(x)
      end

      double precision function early_returns(x)
      implicit none
      double precision, intent(in) :: x
      early_returns = 1.5d0
      if (x .lt. -0.6d0) return
      if (x .gt. 0d0) then
        early_returns = 2d0 + log(x)**2
        if (x .gt. 0.5d0 .neqv. x .gt. 0.8d0) return
        early_returns = early_returns + 1d0
      else if (x .gt. -0.2d0) then
        early_returns = 1d0 + sqrt(-x)
        return
      endif
      early_returns = 3d0 * early_returns
      end

      double precision function forward_jumps(x)
      implicit none
      double precision, intent(in) :: x
      integer turns
      forward_jumps = 1d0
      turns = 0
 5    turns = turns + 1
      if (x .gt. 0.5d0) goto 30
      if (x .lt. -0.5d0) then
        goto 20
      else if (x .lt. 0d0) then
        goto 10
      endif
      forward_jumps = forward_jumps + 0.25d0
 10   forward_jumps = forward_jumps * 1.1d0
      if (x .lt. -0.25d0) go to 40
 20   forward_jumps = forward_jumps + x * x
 30   forward_jumps = forward_jumps * 1.3d0
 40   continue
      if (turns .lt. 2) goto 5
      end

      double precision function loops(x)
      implicit none
      double precision, intent(in) :: x
      integer i, j
      loops = 1d0
      do i = 1, 4
        if (x .gt. 0.2d0 * i .eqv. i .ne. 2) cycle
        do 10 j = 3, 1, -1
          if (x .lt. -0.3d0 * j) goto 10
          if (x * i .gt. 1.9d0) return
          loops = loops + 0.01d0 * i * j
 10     continue
        if (x * i .lt. -1.5d0) exit
        loops = loops * 1.05d0
      enddo
      loops = loops + 0.5d0
      end

      double precision function arrays(x)
      implicit none
      double precision, intent(in) :: x
      double precision a(0:3), b(2, 3)
      double complex c(4)
      double precision, external :: first_two
      a = 1d0
      a(1:2) = x
      a(2) = a(2) * x
      a(1:) = a(:2) + 0.5d0 * abs(a(1:3))
      b(1, :) = a(0:2)
      b(2, :) = first_two(a(2:3)) - a(1:3)
      b(:, 2:3) = b(:, 1:2) * b(:, 2:)
      c(:) = dcmplx(a, x) / sum(a**2)
      arrays = 20d0 + sum(b(2, :)) + first_two(b(:, 3)) + dimag(dot_product(c, c * a + (0d0, 1d0)))
      end

      double precision function first_two(a)
      implicit none
      double precision, intent(in) :: a(*)
      first_two = a(1) - 0.3d0 * a(2)
      end

      function old_style(x)
      implicit real*8 (a-h, o-z)
      common /own_constants/ offset, slopes(2)
      call set_constants
      old_style = offset + slopes(2) * x + 0.1
      end

      subroutine set_constants
      implicit double precision (a-z)
      common /own_constants/ level, first, second
      level = 2d0
      first = 0.1d0
      second = 0.3d0
      end

      double complex function functions(x)
      implicit none
      double precision, intent(in) :: x
      double complex z
      double precision, dimension(0:1) :: parts
      parts(0) = x
      parts(1) = 0.3d0
      z = complex(parts(0), parts(1))
      functions = 9d0 + tan(x) + 2d0 * asin(x) + acos(x) + sinh(x) + 3d0 * cosh(x) + tanh(900d0 * x)
     &  + log10(2d0 + x) + sin(z) + 2d0 * cos(z) + tan(z) + tanh(z) + z**1.5d0 + atan2(x, 0.5d0)
      end
