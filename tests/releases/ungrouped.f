C     Stands between 3.5.7's DSIG and a SMATRIX with the arguments of 3.6. RHEL is a number that would always
C     pick the first helicity, so a kernel that heeded it would change the events.
      SUBROUTINE ASK_SMATRIX(P, ANS)
      IMPLICIT NONE
      INCLUDE 'nexternal.inc'
      INCLUDE 'maxconfigs.inc'
      DOUBLE PRECISION P(0:3,NEXTERNAL), ANS
      INTEGER MAPCONFIG(0:LMAXCONFIGS), ICONFIG, HELICITY, COLOUR, I
      COMMON /TO_MCONFIGS/ MAPCONFIG, ICONFIG
      CHARACTER*101 HEL_BUFF
      COMMON /TO_HELICITY/ HEL_BUFF
      CALL SMATRIX(P, 0D0, 0.5D0, MAPCONFIG(ICONFIG), 1, ANS, HELICITY, COLOUR)
      WRITE (HEL_BUFF, '(20I5)') (2*IBITS(HELICITY - 1, I - 1, 1) - 1, I = 1, NEXTERNAL)
      END

C     The process has one colour flow.
      SUBROUTINE SELECT_COLOR(RANDOM, JAMP2, CONFIG, SUBPROCESS, COLOUR)
      IMPLICIT NONE
      DOUBLE PRECISION RANDOM, JAMP2(0:1)
      INTEGER CONFIG, SUBPROCESS, COLOUR
      COLOUR = 1
      END
