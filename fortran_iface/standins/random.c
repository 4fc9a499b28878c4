/* The `random` stand-in: RANMAR on madevent's own state. */
#include "fortran_iface/standins/random.h"

#include "fortran_iface/host/randoms.h"
#include "fortran_iface/standins/standins.h"

void madwarp_stock_ranmar(double *number);

const double *madwarp_ranmar_script;

void ranmar_(double *number)
{
    if (madwarp_ranmar_script) {
        *number = *madwarp_ranmar_script++;
    } else if (madwarp_job_uses(MADWARP_FEATURE_random)) {
        *number = madwarp_ranmar_next(&raset1_, &raset2_);
        madwarp_standin_served(MADWARP_FEATURE_random);
    } else {
        madwarp_stock_ranmar(number);
    }
}
