C     The vertices of three and four gluons, in Feynman gauge and
C     without their colour.

C     The amplitude that multiplies f(a,b,c).
      SUBROUTINE VVV1_0(A, B, C, COUP, VERTEX)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: A(6), B(6), C(6), COUP
      DOUBLE COMPLEX, INTENT(OUT) :: VERTEX
      DOUBLE COMPLEX FUSED(6), CLOSED
      CALL FUSE_GLUONS(A, B, FUSED)
      CALL CONTRACT(FUSED, C, CLOSED)
      VERTEX = COUP*CLOSED
      END

C     The gluon that multiplies f(a,b,off).
      SUBROUTINE VVV1P0_1(A, B, COUP, MASS, WIDTH, OFF)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: A(6), B(6), COUP
      DOUBLE PRECISION, INTENT(IN) :: MASS, WIDTH
      DOUBLE COMPLEX, INTENT(OUT) :: OFF(6)
      DOUBLE COMPLEX FUSED(6), POLE, DENOM
      INTEGER I
      OFF(1) = A(1) + B(1)
      OFF(2) = A(2) + B(2)
      CALL INVERSE_PROPAGATOR(OFF, MASS, WIDTH, POLE)
      DENOM = COUP/(POLE)
      CALL FUSE_GLUONS(A, B, FUSED)
      DO I = 3, 6
        OFF(I) = DENOM*(0D0, -1D0)*FUSED(I)
      ENDDO
      END

C     The gluon that multiplies f(a,b,e) f(e,c,off). The whole vertex is
C     the sum over the cyclic orders of A, B and C.
      SUBROUTINE VVVV1P0_1(A, B, C, COUP, MASS, WIDTH, OFF)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: A(6), B(6), C(6), COUP
      DOUBLE PRECISION, INTENT(IN) :: MASS, WIDTH
      DOUBLE COMPLEX, INTENT(OUT) :: OFF(6)
      DOUBLE COMPLEX A_C, B_C, POLE, DENOM
      INTEGER I
      OFF(1) = A(1) + B(1) + C(1)
      OFF(2) = A(2) + B(2) + C(2)
      CALL INVERSE_PROPAGATOR(OFF, MASS, WIDTH, POLE)
      DENOM = COUP/(POLE)
      CALL CONTRACT(A, C, A_C)
      CALL CONTRACT(B, C, B_C)
      DO I = 3, 6
        OFF(I) = DENOM*(0D0, -1D0)*(A_C*B(I) - B_C*A(I))
      ENDDO
      END

C     The three-gluon vertex with its last index open. Sets components
C     3 to 6.
      SUBROUTINE FUSE_GLUONS(A, B, FUSED)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: A(6), B(6)
      DOUBLE COMPLEX, INTENT(OUT) :: FUSED(6)
      DOUBLE COMPLEX PA(6), PB(6), TOWARDS_A(6), TOWARDS_B(6)
      DOUBLE COMPLEX A_B, ON_A, ON_B
      INTEGER I
      CALL MOMENTUM(A, PA)
      CALL MOMENTUM(B, PB)
      DO I = 3, 6
        TOWARDS_A(I) = 2D0*PA(I) + PB(I)
        TOWARDS_B(I) = 2D0*PB(I) + PA(I)
      ENDDO
      CALL CONTRACT(A, B, A_B)
      CALL CONTRACT(TOWARDS_B, A, ON_A)
      CALL CONTRACT(TOWARDS_A, B, ON_B)
      DO I = 3, 6
        FUSED(I) = A_B*(PB(I) - PA(I)) + ON_B*A(I) - ON_A*B(I)
      ENDDO
      END

C     The Minkowski product of components 3 to 6.
      SUBROUTINE CONTRACT(A, B, A_B)
      IMPLICIT NONE
      DOUBLE COMPLEX, INTENT(IN) :: A(6), B(6)
      DOUBLE COMPLEX, INTENT(OUT) :: A_B
      A_B = A(3)*B(3) - A(4)*B(4) - A(5)*B(5) - A(6)*B(6)
      END
