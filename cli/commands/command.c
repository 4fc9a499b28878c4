/* What the subcommands of `madwarp` have in common. */
#include "cli/commands/command.h"

#include "config.h"

#include <stdlib.h>

gboolean command_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(COMMAND_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}

void command_print_version(void)
{
    g_print("%s\n", PACKAGE_STRING);
}

const char *command_parse(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                          GError **error)
{
    gboolean version = FALSE;
    const GOptionEntry common[] = {{"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
                                   {0}};
    g_autofree char *name = g_strconcat("madwarp ", argv[0], NULL);
    g_autoptr(GOptionContext) context = g_option_context_new("DIR");
    g_set_prgname(name);
    g_option_context_set_summary(context, summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause)) {
        command_fail(error, "%s; see `%s --help`", cause->message, name);
        return NULL;
    }
    if (version) {
        command_print_version();
        exit(EXIT_SUCCESS);
    }
    int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    if (argc != first + 1) {
        command_fail(error, "give one directory that MadGraph generated: `%s DIR`", name);
        return NULL;
    }
    return argv[first];
}
