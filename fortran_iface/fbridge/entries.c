/* cudacpp's entry points. `madwarp compile --fbridge` compiles this for each subprocess, with the names of
 * its PROCESS, PARAMETERS and SMATRIX functions, a PRECISION, and HAS_IGRAPH as the directory's fbridge.inc
 * says. */
#include "fbridge.h"

#include <stddef.h>

#ifndef PRECISION
#define PRECISION "double"
#define HAS_IGRAPH 1
#endif

/* MadGraph 3.7.1 put IGRAPH before the outputs. */
#if HAS_IGRAPH
#define IGRAPH_PARAMETER const int *igraph,
#define IGRAPH igraph
#else
#define IGRAPH_PARAMETER
#define IGRAPH NULL
#endif

const struct madwarp_process *PROCESS(void);
void PARAMETERS(int ivec, double *values);
madwarp_smatrix SMATRIX __attribute__((weak));

void fbridgecreate_(madwarp_fbridge **bridge, const int *event_count, const int *legs, const int *components)
{
    static const madwarp_fbridge_binding binding = {PROCESS, PARAMETERS, SMATRIX, PRECISION};
    *bridge = madwarp_fbridge_create(&binding, *event_count, *legs, *components);
}

void fbridgedelete_(madwarp_fbridge **bridge)
{
    madwarp_fbridge_delete(*bridge);
    *bridge = NULL;
}

void fbridgesequence_(madwarp_fbridge **bridge, const double *momenta, const double *gs, const double *rndhel,
                      const double *rndcol, const int *channels, IGRAPH_PARAMETER double *mes, int *selhel,
                      int *selcol, const int *helicities_only)
{
    const madwarp_fbridge_arrays arrays = {momenta, gs,  rndhel, rndcol, channels,
                                           IGRAPH,  mes, selhel, selcol};
    madwarp_fbridge_sequence(*bridge, &arrays, *helicities_only);
}

void fbridgesequence_nomultichannel_(madwarp_fbridge **bridge, const double *momenta, const double *gs,
                                     const double *rndhel, const double *rndcol, IGRAPH_PARAMETER double *mes,
                                     int *selhel, int *selcol, const int *helicities_only)
{
    const madwarp_fbridge_arrays arrays = {momenta, gs, rndhel, rndcol, NULL, IGRAPH, mes, selhel, selcol};
    madwarp_fbridge_sequence(*bridge, &arrays, *helicities_only);
}

void fbridgegetngoodhel_(madwarp_fbridge **bridge, int *good, int *total)
{
    madwarp_fbridge_count_helicities(*bridge, good, total);
}
