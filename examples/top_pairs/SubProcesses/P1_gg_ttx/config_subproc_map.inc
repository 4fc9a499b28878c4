C     The diagram of each configuration.
      DATA CONFSUB /1, 2, 3/
