/* Temporary folders, and the outside programs that work in them. */
#include "cli/scratch.h"

#include "cli/command.h"

#include <string.h>

enum { MOST_COMPLAINT = 1500 };

char *scratch_make(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("madwarp-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

void scratch_remove(char *folder)
{
    scratch_run(NULL, (const char *[]){"rm", "-rf", "--", folder, NULL}, NULL);
    g_free(folder);
}

static gboolean spawn(const char *folder, const char *const *command, char **output, gboolean confined,
                      GError **error)
{
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "MAKEFLAGS");
    if (output)
        environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    if (confined)
        environment = g_environ_setenv(environment, "TMPDIR", ".", TRUE);
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)command, environment,
                      G_SPAWN_SEARCH_PATH | (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL), NULL, NULL, output,
                      &complaint, &status, error))
        return FALSE;
    size_t length = strlen(g_strchomp(complaint));
    return status == 0 || command_fail(error, "`%s` failed:\n%s", command[0],
                                       complaint + length - MIN(length, MOST_COMPLAINT));
}

gboolean scratch_run(const char *folder, const char *const *command, GError **error)
{
    return spawn(folder, command, NULL, FALSE, error);
}

gboolean scratch_run_confined(const char *folder, const char *const *command, GError **error)
{
    return spawn(folder, command, NULL, TRUE, error);
}

char *scratch_output(const char *const *command, GError **error)
{
    g_autofree char *output = NULL;
    return spawn(NULL, command, &output, FALSE, error) ? g_steal_pointer(&output) : NULL;
}
