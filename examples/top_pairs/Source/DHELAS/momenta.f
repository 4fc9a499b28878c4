C     The momentum that a wavefunction carries in components 1 and 2.

C     Unpacks it into components 3 to 6 of Q, as (E, px, py, pz).
      SUBROUTINE MOMENTUM(W, Q)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: W(6)
      DOUBLE COMPLEX, INTENT(OUT) :: Q(6)
      Q(3) = DBLE(W(1))
      Q(4) = DBLE(W(2))
      Q(5) = DIMAG(W(2))
      Q(6) = DIMAG(W(1))
      END

      SUBROUTINE INVERSE_PROPAGATOR(W, MASS, WIDTH, POLE)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: W(6)
      DOUBLE PRECISION, INTENT(IN) :: MASS, WIDTH
      DOUBLE COMPLEX, INTENT(OUT) :: POLE
      POLE = DCMPLX(DBLE(W(1))**2 - DBLE(W(2))**2 - DIMAG(W(2))**2
     $              - DIMAG(W(1))**2 - MASS**2, MASS*WIDTH)
      END
