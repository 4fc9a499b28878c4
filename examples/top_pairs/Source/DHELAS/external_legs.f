C     Wavefunctions of external quarks and gluons, in the helicity basis
C     and the chiral representation. As in MadGraph, components 1 and 2
C     hold the momentum that leaves the diagram, (E,pz) and (px,py), and
C     3 to 6 the spinor or the polarisation vector.

C     A column spinor: u for an incoming quark (FLOW = 1), v for an
C     outgoing antiquark (FLOW = -1).
      SUBROUTINE IXXXXX(P, MASS, HELICITY, FLOW, COLUMN)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: P(0:3), MASS
      INTEGER, INTENT(IN) :: HELICITY, FLOW
      DOUBLE COMPLEX, INTENT(OUT) :: COLUMN(6)
      DOUBLE PRECISION LENGTH, COS_HALF, SIN_HALF, LARGE, SMALL
      DOUBLE COMPLEX PHASE
      COLUMN(1) = -FLOW*DCMPLX(P(0), P(3))
      COLUMN(2) = -FLOW*DCMPLX(P(1), P(2))
      CALL DIRECTION(P, LENGTH, COS_HALF, SIN_HALF, PHASE)
      LARGE = SQRT(P(0) + LENGTH)
      SMALL = FLOW*MASS/LARGE
      IF (HELICITY*FLOW .EQ. 1) THEN
        COLUMN(3) = SMALL*COS_HALF
        COLUMN(4) = SMALL*SIN_HALF*PHASE
        COLUMN(5) = LARGE*COS_HALF
        COLUMN(6) = LARGE*SIN_HALF*PHASE
      ELSE
        COLUMN(3) = -LARGE*SIN_HALF*DCONJG(PHASE)
        COLUMN(4) = LARGE*COS_HALF
        COLUMN(5) = -SMALL*SIN_HALF*DCONJG(PHASE)
        COLUMN(6) = SMALL*COS_HALF
      ENDIF
      END

C     A row spinor, the Dirac conjugate of a column: for an outgoing
C     quark (FLOW = 1) or an incoming antiquark (FLOW = -1).
      SUBROUTINE OXXXXX(P, MASS, HELICITY, FLOW, ROW)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: P(0:3), MASS
      INTEGER, INTENT(IN) :: HELICITY, FLOW
      DOUBLE COMPLEX, INTENT(OUT) :: ROW(6)
      DOUBLE COMPLEX COLUMN(6)
      CALL IXXXXX(P, MASS, HELICITY, FLOW, COLUMN)
      ROW(1) = -COLUMN(1)
      ROW(2) = -COLUMN(2)
      ROW(3) = DCONJG(COLUMN(5))
      ROW(4) = DCONJG(COLUMN(6))
      ROW(5) = DCONJG(COLUMN(3))
      ROW(6) = DCONJG(COLUMN(4))
      END

C     The polarisation of an outgoing (FLOW = 1) or incoming (FLOW = -1)
C     vector boson. Only helicity 0 needs a mass.
      SUBROUTINE VXXXXX(P, MASS, HELICITY, FLOW, VECTOR)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: P(0:3), MASS
      INTEGER, INTENT(IN) :: HELICITY, FLOW
      DOUBLE COMPLEX, INTENT(OUT) :: VECTOR(6)
      DOUBLE PRECISION LENGTH, COS_HALF, SIN_HALF, COS_THETA, SIN_THETA
      DOUBLE PRECISION POLAR, AZIMUTHAL
      DOUBLE COMPLEX PHASE
      VECTOR(1) = FLOW*DCMPLX(P(0), P(3))
      VECTOR(2) = FLOW*DCMPLX(P(1), P(2))
      CALL DIRECTION(P, LENGTH, COS_HALF, SIN_HALF, PHASE)
      COS_THETA = COS_HALF**2 - SIN_HALF**2
      SIN_THETA = 2D0*COS_HALF*SIN_HALF
      IF (HELICITY .EQ. 0) THEN
        VECTOR(3) = LENGTH/MASS
        VECTOR(4) = P(0)/MASS*SIN_THETA*DBLE(PHASE)
        VECTOR(5) = P(0)/MASS*SIN_THETA*DIMAG(PHASE)
        VECTOR(6) = P(0)/MASS*COS_THETA
      ELSE
C       The real part points along increasing theta, and the imaginary
C       part along increasing phi.
        POLAR = -HELICITY*SQRT(0.5D0)
        AZIMUTHAL = FLOW*SQRT(0.5D0)
        VECTOR(3) = 0D0
        VECTOR(4) = DCMPLX(POLAR*COS_THETA*DBLE(PHASE),
     $                     -AZIMUTHAL*DIMAG(PHASE))
        VECTOR(5) = DCMPLX(POLAR*COS_THETA*DIMAG(PHASE),
     $                     AZIMUTHAL*DBLE(PHASE))
        VECTOR(6) = -POLAR*SIN_THETA
      ENDIF
      END

C     The length of a three-momentum, the cosine and sine of half its
C     polar angle, and exp(i phi). Along the beam phi is 0, and at rest
C     theta is too.
      SUBROUTINE DIRECTION(P, LENGTH, COS_HALF, SIN_HALF, PHASE)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: P(0:3)
      DOUBLE PRECISION, INTENT(OUT) :: LENGTH, COS_HALF, SIN_HALF
      DOUBLE COMPLEX, INTENT(OUT) :: PHASE
      DOUBLE PRECISION TRANSVERSE, NEAR, FAR
      TRANSVERSE = SQRT(P(1)**2 + P(2)**2)
      LENGTH = SQRT(P(1)**2 + P(2)**2 + P(3)**2)
      IF (TRANSVERSE .GT. 0D0) THEN
        PHASE = DCMPLX(P(1)/TRANSVERSE, P(2)/TRANSVERSE)
C       Measuring from the nearer beam avoids a cancellation.
        NEAR = SQRT(0.5D0*(LENGTH + ABS(P(3)))/LENGTH)
        FAR = 0.5D0*TRANSVERSE/(LENGTH*NEAR)
      ELSE
        PHASE = (1D0, 0D0)
        NEAR = 1D0
        FAR = 0D0
      ENDIF
      IF (P(3) .GE. 0D0) THEN
        COS_HALF = NEAR
        SIN_HALF = FAR
      ELSE
        COS_HALF = FAR
        SIN_HALF = NEAR
      ENDIF
      END
