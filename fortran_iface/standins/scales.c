/* These hooks tell the counters about scales and couplings. Later versions of MadGraph have more arguments,
 * all by reference, so each passes on the most that any has. */
#include "fortran_iface/standins/scales.h"

#include "base/counters.h"

int setclscales_(void *momenta, void *keeps, void *event), madwarp_stock_setclscales(void *, void *, void *);
void update_as_param_(void *event), madwarp_stock_update_as_param(void *event);

bool madwarp_scales_are_skipped;

int setclscales_(void *momenta, void *keeps, void *event)
{
    if (madwarp_scales_are_skipped)
        return true;
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_SCALES);
    const int passes = madwarp_stock_setclscales(momenta, keeps, event);
    madwarp_phase_leave(outer);
    return passes;
}

void update_as_param_(void *event)
{
    if (madwarp_scales_are_skipped)
        return;
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_SCALES);
    madwarp_stock_update_as_param(event);
    madwarp_phase_leave(outer);
}
