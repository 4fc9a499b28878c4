/* What the `formats` stand-in needs of a job, without a madevent. */
#include "fortran_iface/standins/standins.h"

bool madwarp_job_features[MADWARP_FEATURE_COUNT];
long madwarp_standin_calls[MADWARP_FEATURE_COUNT];
