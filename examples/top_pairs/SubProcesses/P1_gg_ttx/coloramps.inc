C     The colour flows to which each configuration's diagram adds.
      LOGICAL ICOLAMP(2,3,1)
      DATA (ICOLAMP(I,1,1),I=1,2) /.TRUE.,.TRUE./
      DATA (ICOLAMP(I,2,1),I=1,2) /.TRUE.,.FALSE./
      DATA (ICOLAMP(I,3,1),I=1,2) /.FALSE.,.TRUE./
