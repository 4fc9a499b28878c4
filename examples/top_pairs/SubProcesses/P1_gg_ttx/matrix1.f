C     g g > t t~, laid out like a matrix element of MadGraph.

      SUBROUTINE SMATRIX1(P, RHEL, RCOL, CHANNEL, IVEC, ANS, IHEL, ICOL)
      IMPLICIT NONE
      INCLUDE 'process.inc'
      DOUBLE PRECISION, INTENT(IN) :: P(0:3,NEXTERNAL), RHEL, RCOL
      INTEGER, INTENT(IN) :: CHANNEL, IVEC
      DOUBLE PRECISION, INTENT(OUT) :: ANS
      INTEGER, INTENT(OUT) :: IHEL, ICOL
      DOUBLE PRECISION MATRIX1
      EXTERNAL MATRIX1
      INTEGER NHEL(NEXTERNAL,NCOMB), CONFSUB(1,LMAXCONFIGS), IDEN, I
      INCLUDE 'config_subproc_map.inc'
      INCLUDE 'coloramps.inc'
      DATA NHEL /
     $  -1,-1,-1,-1,  -1,-1,-1, 1,  -1,-1, 1,-1,  -1,-1, 1, 1,
     $  -1, 1,-1,-1,  -1, 1,-1, 1,  -1, 1, 1,-1,  -1, 1, 1, 1,
     $   1,-1,-1,-1,   1,-1,-1, 1,   1,-1, 1,-1,   1,-1, 1, 1,
     $   1, 1,-1,-1,   1, 1,-1, 1,   1, 1, 1,-1,   1, 1, 1, 1 /
C     Two helicities and eight colours for each incoming gluon.
      DATA IDEN /256/
      CALL HELICITY_SUM(MATRIX1, NEXTERNAL, NCOMB, NHEL, NDIAGS,
     $  LMAXCONFIGS, CONFSUB, NCOLOR, ICOLAMP, P, RHEL, RCOL, CHANNEL,
     $  IVEC, ANS, IHEL, ICOL)
      ANS = ANS/IDEN
      END

C     One helicity's squared amplitude, summed over colours. It adds
C     each diagram's square to AMP2, and each colour flow's to JAMP2.
      REAL*8 FUNCTION MATRIX1(P, NHEL, IC, AMP2, JAMP2, IVEC)
      IMPLICIT NONE
      INCLUDE 'process.inc'
      INCLUDE '../../Source/vector.inc'
      INCLUDE '../../Source/coupl.inc'
      DOUBLE PRECISION, INTENT(IN) :: P(0:3,NEXTERNAL)
      INTEGER, INTENT(IN) :: NHEL(NEXTERNAL), IC(NEXTERNAL), IVEC
      DOUBLE PRECISION, INTENT(INOUT) :: AMP2(NDIAGS), JAMP2(0:NCOLOR)
      DOUBLE PRECISION ZERO
      DOUBLE COMPLEX IMAG1
      PARAMETER (ZERO=0D0, IMAG1=(0D0,1D0))
      DOUBLE COMPLEX W(6,NWAVEFUNCS), AMP(NGRAPHS), JAMP(NCOLOR,1)
      DOUBLE COMPLEX ZTEMP
      INTEGER CF(NCOLOR,NCOLOR), I, J
C     Three times the colour matrix of the flows T(1)T(2) and T(2)T(1).
      DATA CF /16, -2, -2, 16/

      CALL VXXXXX(P(0,1),ZERO,NHEL(1),-IC(1),W(1,1))
      CALL VXXXXX(P(0,2),ZERO,NHEL(2),-IC(2),W(1,2))
      CALL OXXXXX(P(0,3),MDL_MT,NHEL(3),IC(3),W(1,3))
      CALL IXXXXX(P(0,4),MDL_MT,NHEL(4),-IC(4),W(1,4))
C     Diagram 1: a gluon in the s channel.
      CALL VVV1P0_1(W(1,1),W(1,2),GC_GGG(IVEC),ZERO,ZERO,W(1,5))
      CALL FFV1_0(W(1,4),W(1,3),W(1,5),GC_TTG(IVEC),AMP(1))
C     Diagram 2: the top meets gluon 1 first.
      CALL FFV1_1(W(1,3),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,5))
      CALL FFV1_0(W(1,4),W(1,5),W(1,2),GC_TTG(IVEC),AMP(2))
C     Diagram 3: the antitop does.
      CALL FFV1_2(W(1,4),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,5))
      CALL FFV1_0(W(1,5),W(1,3),W(1,2),GC_TTG(IVEC),AMP(3))

C     f(a,b,c) T(c) is -i [T(a),T(b)].
      JAMP(1,1) = AMP(2) - IMAG1*AMP(1)
      JAMP(2,1) = AMP(3) + IMAG1*AMP(1)

      MATRIX1 = 0D0
      DO I = 1, NCOLOR
        ZTEMP = (0D0,0D0)
        DO J = 1, NCOLOR
          ZTEMP = ZTEMP + CF(J,I)*JAMP(J,1)
        ENDDO
        MATRIX1 = MATRIX1 + DBLE(ZTEMP*DCONJG(JAMP(I,1)))
        JAMP2(I) = JAMP2(I) + DBLE(JAMP(I,1)*DCONJG(JAMP(I,1)))
      ENDDO
      MATRIX1 = MATRIX1/3D0

      DO I = 1, NDIAGS
        AMP2(I) = AMP2(I) + DBLE(AMP(I)*DCONJG(AMP(I)))
      ENDDO
      END
