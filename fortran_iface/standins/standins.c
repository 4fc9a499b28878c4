/* What a job's log says about the stand-ins. */
#include "fortran_iface/standins/standins.h"

#include "base/counters.h"
#include "fortran_iface/standins/pdf/lhapdf.h"
#include "fortran_iface/standins/vector/choice.h"
#include "fortran_iface/standins/vector/sampler.h"

#include <stdio.h>
#include <string.h>

void none_pass_(int *trials), madwarp_stock_none_pass(int *trials);

long madwarp_standin_calls[MADWARP_FEATURE_COUNT];

static void report_phases(void)
{
#define KEY(constant, key, title) key,
    static const char *const keys[] = {MADWARP_PHASES(KEY)};
    double *seconds = madwarp_job_summary.seconds;
    madwarp_counters_stop(seconds);
    memcpy(madwarp_job_summary.calls, madwarp_phase_calls, sizeof madwarp_phase_calls);
    madwarp_job_summary.has_phases = true;

    char text[64 * MADWARP_PHASE_COUNT];
    size_t length = 0;
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++)
        length += snprintf(text + length, sizeof text - length, " %s=%.6f/%ld", keys[phase], seconds[phase],
                           madwarp_phase_calls[phase]);
    madwarp_job_log(MADWARP_PHASE_LINE "%s", text);
}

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
    madwarp_choice_report();
    report_phases();
}

/* A channel without any weight ends here, and never returns from SAMPLE_FULL. */
void none_pass_(int *trials)
{
    madwarp_standins_report();
    madwarp_stock_none_pass(trials);
}
