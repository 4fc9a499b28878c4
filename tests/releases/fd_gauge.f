C     Routines with the calling sequences of MadGraph's FD gauge, in which a vector has a fifth component, the
C     Goldstone boson. A current is projected along a light-like direction opposite to its momentum.
      SUBROUTINE MULTIPLY_PROPAGATOR_FACTOR(BEFORE, MASS, AFTER)
      IMPLICIT NONE
      DOUBLE COMPLEX BEFORE(7), AFTER(7), K(0:4), J(0:4), ALONG, ACROSS
      DOUBLE PRECISION MASS, N(0:4), OVERLAP
      K(0) = -DBLE(BEFORE(1))
      K(1) = -DBLE(BEFORE(2))
      K(2) = -DIMAG(BEFORE(2))
      K(3) = -DIMAG(BEFORE(1))
      K(4) = (0D0, -1D0)*MASS
      CALL GAUGE_DIRECTION(K, N)
      J(0:4) = BEFORE(3:7)
      OVERLAP = N(0)*DBLE(K(0)) - SUM(N(1:3)*DBLE(K(1:3)))
      ALONG = (N(0)*J(0) - SUM(N(1:3)*J(1:3)))/OVERLAP
      ACROSS = (K(0)*J(0) - SUM(K(1:3)*J(1:3)) - DCONJG(K(4))*J(4))/OVERLAP
      AFTER(1:2) = BEFORE(1:2)
      AFTER(3:7) = J(0:4) - ALONG*K(0:4) - ACROSS*N(0:4)
      END

      SUBROUTINE GAUGE_DIRECTION(K, N)
      IMPLICIT NONE
      DOUBLE COMPLEX K(0:4)
      DOUBLE PRECISION N(0:4), LENGTH
      LENGTH = SQRT(SUM(DBLE(K(1:3))**2))
      N(0) = SIGN(1D0, DBLE(K(0)))
      N(1:4) = 0D0
      IF (LENGTH > 0D0) THEN
        N(1:3) = -DBLE(K(1:3))/LENGTH
      ELSE
        N(3) = -N(0)
      ENDIF
      END

      SUBROUTINE COMBINEAMPFD(N, ROWS, COLUMNS, CURRENT, W, AMPLITUDES)
      IMPLICIT NONE
      INTEGER N, ROWS(*), COLUMNS(*), I
      DOUBLE COMPLEX CURRENT(7), W(7,*), AMPLITUDES(*)
      DO I = 1, N
        AMPLITUDES(ROWS(I)) = SUM(CURRENT(3:7)*W(3:7,COLUMNS(I)))
      ENDDO
      END
