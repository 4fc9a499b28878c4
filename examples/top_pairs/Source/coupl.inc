C     The model: gluons and a top quark. Couplings have one entry an
C     event, so that they may run. Include vector.inc first.
      DOUBLE PRECISION MDL_MT
      COMMON/MASSES/ MDL_MT

      DOUBLE PRECISION MDL_WT
      COMMON/WIDTHS/ MDL_WT

      DOUBLE COMPLEX GC_TTG(VECSIZE_MEMMAX), GC_GGG(VECSIZE_MEMMAX)
      DOUBLE COMPLEX GC_GGGG(VECSIZE_MEMMAX)
      COMMON/COUPLINGS/ GC_TTG, GC_GGG, GC_GGGG
