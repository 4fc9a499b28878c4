/* The hook on SAMPLE_PUT_POINT, which adds each trial to the integral and the grids, and ends iterations. */
#include "base/counters.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/events.h"
#include "fortran_iface/standins/standins.h"

/* MadGraph 3.6 added the last argument. */
typedef void filling_routine(double *weight, double *point, int *iteration, int *channel, void *may_update);
filling_routine sample_put_point_, madwarp_stock_sample_put_point;

void sample_put_point_(double *weight, double *point, int *iteration, int *channel, void *may_update)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_GRID);
    madwarp_stock_sample_put_point(weight, point, iteration, channel, may_update);
    /* results.dat comes next, and tells MadGraph that the events are there. */
    if (sample_common_.cur_it > sample_common_.itm)
        madwarp_events_finish();
    madwarp_phase_leave(outer);
}
