/* `madwarp status`: what a directory's next launch will use, and what its last one did. */
#include "cli/status.h"

#include "cli/kernels.h"
#include "cli/link/sources.h"

void status_print_subprocesses(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    const GPtrArray *subprocesses = place->source->subprocesses;
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *reason = sources_refusal(place, kernels, next);
        g_print("  %-24s %s%s\n", next->name, reason ? "stays in Fortran: " : "",
                reason ? reason : settings->of[MADWARP_KEY_BACKEND].value);
    }
}
