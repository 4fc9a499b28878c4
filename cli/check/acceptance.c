/* `madwarp attach --trust`: makes the copy whose jobs are compared with stock's, and notes which sources the
 * user has accepted. */
#include "cli/check/acceptance.h"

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
        g_key_file_set_string_list(place->manifest, ATTACHMENT_TRUST, group,
                                   (const char *[]){of_objects, of_sources}, 2);
}

acceptance acceptance_open(const attachment *place, GKeyFile *kernels, GError **error)
{
    g_unsetenv("MADWARP_RECORD");
    acceptance self = {.foreseen = forecast_verdicts(place, kernels)};
    self.copy = job_copy_open(place->source->path, JOB_COPY_ALL_CHANNELS | JOB_COPY_TRUSTING, error);
    return self;
}

void acceptance_clear(acceptance *self)
{
    g_ptr_array_unref(self->foreseen);
    g_clear_pointer(&self->copy, job_copy_close);
}

void acceptance_grant(const acceptance *self, attachment *place)
{
    g_key_file_remove_group(place->manifest, ATTACHMENT_TRUST, NULL);
    for (guint i = 0; i < place->source->groups->len; i++)
        accept_group(place, self->copy, place->source->groups->pdata[i], self->foreseen->pdata[i]);
}
