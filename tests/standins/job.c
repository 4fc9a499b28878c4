/* What the stand-ins under test need of a job, without a madevent. */
#include "fortran_iface/standins/standins.h"

#include <glib.h>

bool madwarp_job_features[MADWARP_FEATURE_COUNT];
long madwarp_standin_calls[MADWARP_FEATURE_COUNT];

void madwarp_job_fail(const char *format, ...)
{
    g_error("the job failed: %s", format);
}

void *madwarp_job_resize(void *memory, size_t count, size_t size)
{
    return g_realloc_n(memory, count, size);
}
