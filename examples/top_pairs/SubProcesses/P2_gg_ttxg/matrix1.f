C     g g > t t~ g, laid out like a matrix element of MadGraph. It has
C     what two-to-two lacks: a four-gluon vertex, diagrams that close
C     away from their centre, and several currents on the same legs.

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
     $  -1,-1,-1,-1,-1,  -1,-1,-1,-1, 1,
     $  -1,-1,-1, 1,-1,  -1,-1,-1, 1, 1,
     $  -1,-1, 1,-1,-1,  -1,-1, 1,-1, 1,
     $  -1,-1, 1, 1,-1,  -1,-1, 1, 1, 1,
     $  -1, 1,-1,-1,-1,  -1, 1,-1,-1, 1,
     $  -1, 1,-1, 1,-1,  -1, 1,-1, 1, 1,
     $  -1, 1, 1,-1,-1,  -1, 1, 1,-1, 1,
     $  -1, 1, 1, 1,-1,  -1, 1, 1, 1, 1,
     $   1,-1,-1,-1,-1,   1,-1,-1,-1, 1,
     $   1,-1,-1, 1,-1,   1,-1,-1, 1, 1,
     $   1,-1, 1,-1,-1,   1,-1, 1,-1, 1,
     $   1,-1, 1, 1,-1,   1,-1, 1, 1, 1,
     $   1, 1,-1,-1,-1,   1, 1,-1,-1, 1,
     $   1, 1,-1, 1,-1,   1, 1,-1, 1, 1,
     $   1, 1, 1,-1,-1,   1, 1, 1,-1, 1,
     $   1, 1, 1, 1,-1,   1, 1, 1, 1, 1 /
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
C     Nine times the colour matrix. The flows are the products of T(1),
C     T(2) and T(5) in the orders 125, 152, 215, 251, 512 and 521.
      DATA CF /
     $  64, -8, -8,  1,  1, 10,
     $  -8, 64,  1, 10, -8,  1,
     $  -8,  1, 64, -8, 10,  1,
     $   1, 10, -8, 64,  1, -8,
     $   1, -8, 10,  1, 64, -8,
     $  10,  1,  1, -8, -8, 64 /

      CALL VXXXXX(P(0,1),ZERO,NHEL(1),-IC(1),W(1,1))
      CALL VXXXXX(P(0,2),ZERO,NHEL(2),-IC(2),W(1,2))
      CALL OXXXXX(P(0,3),MDL_MT,NHEL(3),IC(3),W(1,3))
      CALL IXXXXX(P(0,4),MDL_MT,NHEL(4),-IC(4),W(1,4))
      CALL VXXXXX(P(0,5),ZERO,NHEL(5),IC(5),W(1,5))
C     Gluon pairs, the top with each gluon, and the top pair.
      CALL VVV1P0_1(W(1,1),W(1,2),GC_GGG(IVEC),ZERO,ZERO,W(1,6))
      CALL VVV1P0_1(W(1,2),W(1,5),GC_GGG(IVEC),ZERO,ZERO,W(1,7))
      CALL VVV1P0_1(W(1,5),W(1,1),GC_GGG(IVEC),ZERO,ZERO,W(1,8))
      CALL FFV1_1(W(1,3),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,9))
      CALL FFV1_1(W(1,3),W(1,2),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,10))
      CALL FFV1_1(W(1,3),W(1,5),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,11))
      CALL FFV1P0_3(W(1,4),W(1,3),GC_TTG(IVEC),ZERO,ZERO,W(1,12))
C     Diagrams 1 to 3: two three-gluon vertices.
      CALL VVV1_0(W(1,6),W(1,5),W(1,12),GC_GGG(IVEC),AMP(1))
      CALL VVV1_0(W(1,7),W(1,1),W(1,12),GC_GGG(IVEC),AMP(2))
      CALL VVV1_0(W(1,8),W(1,2),W(1,12),GC_GGG(IVEC),AMP(3))
C     Diagram 4: the four-gluon vertex, in its three colour structures.
      CALL VVVV1P0_1(W(1,1),W(1,2),W(1,5),GC_GGGG(IVEC),ZERO,ZERO,
     $  W(1,13))
      CALL FFV1_0(W(1,4),W(1,3),W(1,13),GC_TTG(IVEC),AMP(4))
      CALL VVVV1P0_1(W(1,2),W(1,5),W(1,1),GC_GGGG(IVEC),ZERO,ZERO,
     $  W(1,13))
      CALL FFV1_0(W(1,4),W(1,3),W(1,13),GC_TTG(IVEC),AMP(5))
      CALL VVVV1P0_1(W(1,5),W(1,1),W(1,2),GC_GGGG(IVEC),ZERO,ZERO,
     $  W(1,13))
      CALL FFV1_0(W(1,4),W(1,3),W(1,13),GC_TTG(IVEC),AMP(6))
C     Diagrams 5 to 7: the top meets one gluon, then a fused pair.
      CALL FFV1_0(W(1,4),W(1,11),W(1,6),GC_TTG(IVEC),AMP(7))
      CALL FFV1_0(W(1,4),W(1,9),W(1,7),GC_TTG(IVEC),AMP(8))
      CALL FFV1_0(W(1,4),W(1,10),W(1,8),GC_TTG(IVEC),AMP(9))
C     Diagrams 8 to 10: the antitop does.
      CALL FFV1_2(W(1,4),W(1,5),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,13),W(1,3),W(1,6),GC_TTG(IVEC),AMP(10))
      CALL FFV1_2(W(1,4),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,13),W(1,3),W(1,7),GC_TTG(IVEC),AMP(11))
      CALL FFV1_2(W(1,4),W(1,2),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,13),W(1,3),W(1,8),GC_TTG(IVEC),AMP(12))
C     Diagrams 11 to 16: the top meets the gluons one by one, in the
C     order of each colour flow.
      CALL FFV1_1(W(1,9),W(1,2),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,5),GC_TTG(IVEC),AMP(13))
      CALL FFV1_1(W(1,9),W(1,5),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,2),GC_TTG(IVEC),AMP(14))
      CALL FFV1_1(W(1,10),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,5),GC_TTG(IVEC),AMP(15))
      CALL FFV1_1(W(1,10),W(1,5),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,1),GC_TTG(IVEC),AMP(16))
      CALL FFV1_1(W(1,11),W(1,1),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,2),GC_TTG(IVEC),AMP(17))
      CALL FFV1_1(W(1,11),W(1,2),GC_TTG(IVEC),MDL_MT,MDL_WT,W(1,13))
      CALL FFV1_0(W(1,4),W(1,13),W(1,1),GC_TTG(IVEC),AMP(18))

C     f(a,b,c) T(c) is -i [T(a),T(b)].
      JAMP(1,1) = AMP(13) - AMP(1) + AMP(2) - AMP(4) + AMP(5)
     $  + IMAG1*(-AMP(8) - AMP(10))
      JAMP(2,1) = AMP(14) - AMP(2) + AMP(3) - AMP(5) + AMP(6)
     $  + IMAG1*(AMP(8) + AMP(12))
      JAMP(3,1) = AMP(15) + AMP(1) - AMP(3) + AMP(4) - AMP(6)
     $  + IMAG1*(AMP(9) + AMP(10))
      JAMP(4,1) = AMP(16) - AMP(2) + AMP(3) - AMP(5) + AMP(6)
     $  + IMAG1*(-AMP(9) - AMP(11))
      JAMP(5,1) = AMP(17) + AMP(1) - AMP(3) + AMP(4) - AMP(6)
     $  + IMAG1*(-AMP(7) - AMP(12))
      JAMP(6,1) = AMP(18) - AMP(1) + AMP(2) - AMP(4) + AMP(5)
     $  + IMAG1*(AMP(7) + AMP(11))

      MATRIX1 = 0D0
      DO I = 1, NCOLOR
        ZTEMP = (0D0,0D0)
        DO J = 1, NCOLOR
          ZTEMP = ZTEMP + CF(J,I)*JAMP(J,1)
        ENDDO
        MATRIX1 = MATRIX1 + DBLE(ZTEMP*DCONJG(JAMP(I,1)))
        JAMP2(I) = JAMP2(I) + DBLE(JAMP(I,1)*DCONJG(JAMP(I,1)))
      ENDDO
      MATRIX1 = MATRIX1/9D0

C     Diagram 4 is no channel, and its three amplitudes shift the rest.
      DO I = 1, 3
        AMP2(I) = AMP2(I) + DBLE(AMP(I)*DCONJG(AMP(I)))
      ENDDO
      DO I = 5, NDIAGS
        AMP2(I) = AMP2(I) + DBLE(AMP(I+2)*DCONJG(AMP(I+2)))
      ENDDO
      END
