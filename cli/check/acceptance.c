/* `madwarp attach --trust`: compares jobs with stock's, and notes which sources the user has accepted. */
#include "cli/check/acceptance.h"

#include "cli/check/job_pairs.h"
#include "cli/trust/forecast.h"

/* The objects give one digest. The sources, from which `status` works, give another. */
static void accept_group(attachment *place, const job_copy *copy, const char *group, GKeyFile *foreseen)
{
    g_autofree char *path = attachment_group_path(copy->place, group, ATTACHMENT_WORK "/" VERDICTS_FILE);
    g_autoptr(GKeyFile) linked = g_key_file_new();
    g_key_file_load_from_file(linked, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *of_objects = g_key_file_get_string(linked, "sources", "digest", NULL);
    g_autofree char *of_sources = g_key_file_get_string(foreseen, "sources", "digest", NULL);
    if (of_objects && job_copy_uses(copy, group))
        g_key_file_set_string_list(place->record, ATTACHMENT_TRUST, group,
                                   (const char *[]){of_objects, of_sources}, 2);
}

gboolean acceptance_seek(attachment *place, GKeyFile *kernels, gboolean *is_accepted, GError **error)
{
    g_unsetenv("MADWARP_RECORD");
    g_autoptr(GPtrArray) foreseen = forecast_verdicts(place, kernels);
    g_autoptr(job_copy) copy =
        job_copy_open(place->source->path, JOB_COPY_ALL_CHANNELS | JOB_COPY_TRUSTING, error);
    tap tests = {0};
    if (!copy || !job_pairs_check(copy, &tests, error))
        return FALSE;
    tap_finish(&tests);
    *is_accepted = tests.failures == 0;
    g_key_file_remove_group(place->record, ATTACHMENT_TRUST, NULL);
    for (guint i = 0; *is_accepted && i < place->source->groups->len; i++)
        accept_group(place, copy, place->source->groups->pdata[i], foreseen->pdata[i]);
    return TRUE;
}
