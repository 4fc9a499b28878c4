#include "cli/kernels/stamp.h"

/* The includes that a launch writes from the cards are left out: kernels read those values as they run. */
static char *checksum_of_files(const directory *source, const char *group, const char *patterns,
                               const char *salt)
{
    const char *const from_cards[] = {"param_card.inc", "run_card.inc", "run.inc", "run_config.inc", NULL};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)salt, -1);
    g_autoptr(GPtrArray) paths = directory_find(source, group, patterns);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]), *text = NULL;
        gsize size;
        if (g_strv_contains(from_cards, name) || g_str_has_suffix(name, "_optim.f") ||
            !g_file_get_contents(paths->pdata[i], &text, &size, NULL))
            continue;
        g_checksum_update(checksum, (const guchar *)name, -1);
        g_checksum_update(checksum, (const guchar *)text, (gssize)size + 1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static char *checksum_of_shared(const directory *source)
{
    return checksum_of_files(source, "",
                             "Source/*.inc Source/kin_functions.f Source/DHELAS/*.f Source/DHELAS/*.inc "
                             "Source/MODEL/*.f Source/MODEL/*.inc",
                             "");
}

static char *checksum_of_group(const directory *source, const char *group, const char *shared)
{
    return checksum_of_files(source, group, "P/matrix*.f P/template_matrix*.f P/genps.f P/*.inc", shared);
}

char *stamp_of_group(const directory *source, const char *group)
{
    g_autofree char *shared = checksum_of_shared(source);
    return checksum_of_group(source, group, shared);
}

GKeyFile *stamp_of_directory(const directory *source)
{
    g_autofree char *shared = checksum_of_shared(source);
    GKeyFile *stamp = g_key_file_new();
    for (guint i = 0; i < source->groups->len; i++) {
        g_autofree char *checksum = checksum_of_group(source, source->groups->pdata[i], shared);
        g_key_file_set_string(stamp, STAMP_SOURCES, source->groups->pdata[i], checksum);
    }
    return stamp;
}
