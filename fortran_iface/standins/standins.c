/* What a job's log says about the stand-ins. */
#include "fortran_iface/standins/standins.h"

#include "base/counters.h"
#include "fortran_iface/standins/lhapdf.h"
#include "fortran_iface/standins/madevent.h"
#include "fortran_iface/standins/sampler.h"

#include <stdio.h>

void none_pass_(int *trials), madwarp_stock_none_pass(int *trials);

long madwarp_standin_calls[MADWARP_FEATURE_COUNT];

void madwarp_standins_report(void)
{
    char text[48 * MADWARP_FEATURE_COUNT] = "";
    size_t length = 0;
    for (madwarp_feature standin = MADWARP_FIRST_STANDIN; standin < MADWARP_FEATURE_COUNT; standin++)
        if (madwarp_standin_calls[standin])
            length += snprintf(text + length, sizeof text - length, " %s=%ld", madwarp_feature_name(standin),
                               madwarp_standin_calls[standin]);
    madwarp_job_log("calls served by stand-ins:%s", length ? text : " none");
    if (madwarp_lhapdf_points)
        madwarp_job_log("LHAPDF gave all flavours of %ld points at once", madwarp_lhapdf_points);
    madwarp_sampler_report();
    madwarp_counters_report();
}

/* A channel without any weight ends here, and never returns from SAMPLE_FULL. */
void none_pass_(int *trials)
{
    madwarp_standins_report();
    madwarp_stock_none_pass(trials);
}
