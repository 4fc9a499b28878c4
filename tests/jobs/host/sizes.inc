c     The array bounds that the hooks ask a P directory for.
      integer, parameter :: nexternal = 4, nincoming = 2, max_particles = 4, ng = 2, maxdim = 2, maxinvar = 2
      integer, parameter :: maxevents = 1, maxtries = 0, maxamps = 3, maxflow = 2, maxproc = 1, maxsproc = 1
      integer, parameter :: lmaxconfigs = 3, n_max_cl = 1
