/* madevent's VEGAS grids, and the peaks that it flattens before them. Each integration variable has one of
 * both. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_VEGAS_H
#define MADWARP_FORTRAN_IFACE_HOST_VEGAS_H

#include "fortran_iface/host/commons.h"
#include "physics/sampling/peak.h"
#include "physics/sampling/vegas.h"

extern double data_grid_[], to_brietwigner_[], narrow_width_;
extern int to_invar_[], to_lastbin_[];

/* MINVAR: the grid that a channel uses for one of its variables. */
static inline int madwarp_grid_number(int variable, int channel)
{
    return to_invar_[(channel - 1) * madwarp_dimensions.maxdim + variable - 1];
}

static inline madwarp_bin *madwarp_grid_bins(int grid)
{
    return (madwarp_bin *)data_grid_ + grid * madwarp_dimensions.ng;
}

/* Brings `peak` up to date with that of a grid, and tells whether it had to. */
static inline bool madwarp_peak_update(madwarp_peak *peak, int grid)
{
    const double pole = grid > 0 ? to_brietwigner_[grid - 1] : 0;
    const double width = grid > 0 ? to_brietwigner_[madwarp_dimensions.maxinvar + grid - 1] : 0;
    if (pole == peak->pole && width == peak->given_width)
        return false;
    *peak = madwarp_peak_of(pole, width, narrow_width_);
    return true;
}

#endif
