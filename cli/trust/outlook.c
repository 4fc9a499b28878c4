/* Which speed-ups a directory's next build will have. */
#include "cli/trust/outlook.h"

#include "cli/trust/forecast.h"

#include <glib/gstdio.h>

void outlook_clear(outlook *self)
{
    g_hash_table_unref(self->refusals);
    g_ptr_array_unref(self->lines);
}

/* Takes over `reason`. */
static void add_last_reason(GKeyFile *verdicts, const char *name, char *reason)
{
    g_autofree char *owned = reason;
    verdicts_refuse(verdicts, name, owned ? g_strconcat("in the last build, ", owned, NULL) : NULL);
}

/* A build from before the last attach knew neither this release nor what the user has accepted since. */
static void add_last_build(const attachment *place, const char *group, GKeyFile *verdicts)
{
    g_autofree char *path = attachment_group_path(place, group, ATTACHMENT_WORK "/" VERDICTS_FILE);
    g_autofree char *manifest = g_build_filename(place->home, ATTACHMENT_MANIFEST, NULL);
    g_autoptr(GKeyFile) last = g_key_file_new();
    GStatBuf built, attached;
    if (g_stat(path, &built) != 0 || g_stat(manifest, &attached) != 0 || built.st_mtime < attached.st_mtime ||
        (built.st_mtime == attached.st_mtime && built.st_mtim.tv_nsec < attached.st_mtim.tv_nsec))
        return;
    g_key_file_load_from_file(last, path, G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) names = g_key_file_get_keys(last, "off", NULL, NULL);
    for (char **name = names; name && *name; name++)
        add_last_reason(verdicts, *name, verdicts_reason(last, *name));
}

/* Nothing can be built without sources, so the programs stay as they were linked. */
static void describe_programs(const attachment *place, const madwarp_settings *settings, GPtrArray *lines)
{
    for (guint i = 0; i < place->source->groups->len; i++) {
        const char *group = place->source->groups->pdata[i];
        g_autofree char *work = attachment_group_path(place, group, ATTACHMENT_WORK);
        g_autofree char *path = g_build_filename(work, VERDICTS_FILE, NULL);
        g_autoptr(GKeyFile) verdicts = g_key_file_new();
        g_key_file_load_from_file(verdicts, path, G_KEY_FILE_NONE, NULL);
        g_ptr_array_add(lines,
                        g_strdup_printf("%s was linked %s madwarp, and its sources were cleaned", group,
                                        g_file_test(work, G_FILE_TEST_IS_DIR) ? "with" : "without"));
        g_auto(GStrv) names = g_key_file_get_keys(verdicts, "off", NULL, NULL);
        for (char **name = names; name && *name; name++) {
            g_autofree char *reason = verdicts_reason(verdicts, *name);
            if (**name == *group)
                g_ptr_array_add(lines, g_strdup_printf("%s stays in Fortran: %s (%s)", *name, reason,
                                                       verdicts_kernel_cost));
        }
        verdicts_describe(verdicts, settings, lines);
    }
}

outlook outlook_of(const attachment *place, GKeyFile *kernels, const madwarp_settings *settings)
{
    outlook self = {g_hash_table_new_full(NULL, NULL, NULL, g_free), g_ptr_array_new_with_free_func(g_free)};
    if (!kernels) {
        describe_programs(place, settings, self.lines);
        return self;
    }
    g_autoptr(GPtrArray) foreseen = forecast_verdicts(place, kernels);
    for (guint i = 0; i < foreseen->len; i++) {
        const char *group = place->source->groups->pdata[i];
        GKeyFile *verdicts = foreseen->pdata[i];
        add_last_build(place, group, verdicts);
        g_autoptr(GPtrArray) subprocesses = directory_subprocesses(place->source, group);
        for (guint k = 0; k < subprocesses->len; k++)
            g_hash_table_insert(
                self.refusals, subprocesses->pdata[k],
                verdicts_reason(verdicts, ((const subprocess *)subprocesses->pdata[k])->name));
        if (g_key_file_has_key(place->manifest, ATTACHMENT_TRUST, group, NULL))
            g_ptr_array_add(
                self.lines,
                g_strdup_printf(g_key_file_get_boolean(verdicts, "sources", "trusted", NULL)
                                    ? "%s: its sources were accepted with `attach --trust`"
                                    : "%s: its sources have changed, so `attach --trust` no longer holds",
                                group));
        verdicts_describe(verdicts, settings, self.lines);
    }
    return self;
}
