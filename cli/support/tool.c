/* Runs outside programs. */
#include "cli/support/tool.h"

#include "cli/support/failure.h"

#include <string.h>

enum { MOST_COMPLAINT = 1500 };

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
    const char *start = length > MOST_COMPLAINT ? strchr(complaint + length - MOST_COMPLAINT, '\n') : NULL;
    return status == 0 || command_fail(error, "`%s` failed:\n%s", command[0],
                                       start ? start + 1 : complaint + length - MIN(length, MOST_COMPLAINT));
}

gboolean tool_run(const char *folder, const char *const *command, GError **error)
{
    return spawn(folder, command, NULL, FALSE, error);
}

gboolean tool_run_confined(const char *folder, const char *const *command, GError **error)
{
    return spawn(folder, command, NULL, TRUE, error);
}

char *tool_output(const char *const *command, GError **error)
{
    g_autofree char *output = NULL;
    return spawn(NULL, command, &output, FALSE, error) ? g_steal_pointer(&output) : NULL;
}

const char *tool_c_compiler(void)
{
    const char *const usual[] = {"cc", "gcc", "clang"}, *named = g_getenv("CC");
    if (named && *named)
        return named;
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        g_autofree char *path = g_find_program_in_path(usual[i]);
        if (path)
            return usual[i];
    }
    return usual[0];
}
