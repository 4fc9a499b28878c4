/* The verdicts that a directory's next build will reach, from its sources as they are now. */
#ifndef MADWARP_CLI_TRUST_FORECAST_H
#define MADWARP_CLI_TRUST_FORECAST_H

#include "cli/support/failure.h"
#include "cli/trust/verdicts.h"

/* An array of key files, one for each P directory in order. `kernels` is the report of kernels.h. */
GPtrArray *forecast_verdicts(const attachment *place, GKeyFile *kernels);

/* The lines that known_routines.h lacks for a directory, sorted. */
GStrv forecast_unknown_routines(const attachment *place);

#endif
