/* A kernel is read from the unrecycled code, so it has every helicity and amplitude, also those that vanish
 * at the sample's parameters. Weights are ratios that must hold six digits, so it is in double precision. */
#include "cli/reweight/kernels.h"

#include "cli/kernels/kernels.h"
#include "cli/kernels/processor.h"
#include "cli/support/failure.h"
#include "cli/trust/forecast.h"
#include "cli/trust/verdicts.h"

static char *backends_for(const attachment *place, const char *backend, gboolean is_portable)
{
    if (is_portable)
        return g_strdup(attachment_is_static(place) ? "cpp" : "auto");
    if (g_str_equal(backend, "auto"))
        return g_strconcat(processor_best_backend(), ",gpu", NULL);
    return g_strdup(g_str_equal(backend, "cpp") ? processor_best_backend() : backend);
}

gboolean reweight_build_kernels(const attachment *place, const char *backend, const char *output,
                                gboolean *is_portable, GError **error)
{
    madwarp_settings built, in_force;
    if (!attachment_settings(place, &built, &in_force, error))
        return FALSE;
    *is_portable = built.gridpack;
    g_autofree char *backends = backends_for(place, backend, *is_portable);
    g_autoptr(GKeyFile) report =
        kernels_build(place->source, output, &(kernels_options){.backends = backends}, error);
    if (!report)
        return FALSE;
    g_autoptr(GPtrArray) verdicts = forecast_verdicts(place, report);
    for (guint group = 0; group < verdicts->len; group++) {
        g_autoptr(GPtrArray) subprocesses =
            directory_subprocesses(place->source, place->source->groups->pdata[group]);
        for (guint i = 0; i < subprocesses->len; i++) {
            const subprocess *next = subprocesses->pdata[i];
            g_autofree char *reason = verdicts_reason(verdicts->pdata[group], next->name);
            if (reason)
                return command_fail(error, "%s stays in Fortran: %s", next->name, reason);
        }
    }
    return TRUE;
}
