/* What the driver needs of the job around it, and of the stand-ins. */
#include "base/counters.h"
#include "fortran_iface/standins/cuts.h"
#include "fortran_iface/standins/scales.h"
#include "fortran_iface/standins/standins.h"
#include "fortran_iface/standins/vector/choice.h"
#include "fortran_iface/standins/vector/sampler.h"
#include "tests/driver/toy.h"

madwarp_settings toy_settings;
GString *toy_log;

bool madwarp_job_features[MADWARP_FEATURE_COUNT] = {[MADWARP_FEATURE_helicities] = true};
madwarp_summary madwarp_job_summary;
long madwarp_standin_calls[MADWARP_FEATURE_COUNT];
uint64_t madwarp_sampler_trials;
bool madwarp_scales_are_skipped;

double madwarp_sampler_expect(const char *backend G_GNUC_UNUSED, double trials G_GNUC_UNUSED)
{
    return 0;
}

double madwarp_choice_dsig(double *legs, double *weight, int *mode)
{
    return madwarp_cuts_dsig(legs, weight, mode);
}

const madwarp_settings *madwarp_job_settings(void)
{
    return &toy_settings;
}

#define APPEND_LINE(heading)                                                                                 \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    g_string_append_vprintf(g_string_append(toy_log, heading), format, arguments);                           \
    g_string_append_c(toy_log, '\n');                                                                        \
    va_end(arguments)

void madwarp_job_log(const char *format, ...)
{
    APPEND_LINE("");
}

void madwarp_job_remark(madwarp_remark_kind kind, const char *format, ...)
{
    APPEND_LINE(madwarp_remark_heading(kind));
}

void madwarp_job_warn(madwarp_remark_kind kind, const char *format, ...)
{
    APPEND_LINE(madwarp_remark_heading(kind));
}

void madwarp_job_fail(const char *format, ...)
{
    APPEND_LINE("stopped: ");
    g_error("%s", toy_log->str);
}

void madwarp_job_show_notice(void)
{
}

void *madwarp_job_resize(void *memory, size_t count, size_t size)
{
    return g_realloc_n(memory, MAX(count, 1), MAX(size, 1));
}

void madwarp_standins_report(void)
{
    madwarp_counters_stop(madwarp_job_summary.seconds);
}
