C     Fills the model's COMMON blocks.

      SUBROUTINE SET_TOP(MASS, WIDTH)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: MASS, WIDTH
      INCLUDE 'vector.inc'
      INCLUDE 'coupl.inc'
      MDL_MT = MASS
      MDL_WT = WIDTH
      END

C     The vertex factors of event IVEC, for the strong coupling G.
      SUBROUTINE SET_COUPLINGS(G, IVEC)
      IMPLICIT NONE
      DOUBLE PRECISION, INTENT(IN) :: G
      INTEGER, INTENT(IN) :: IVEC
      INCLUDE 'vector.inc'
      INCLUDE 'coupl.inc'
      GC_TTG(IVEC) = DCMPLX(0D0, G)
      GC_GGG(IVEC) = DCMPLX(G, 0D0)
      GC_GGGG(IVEC) = DCMPLX(0D0, -G**2)
      END
