/* What the subcommands of `madwarp` have in common. */
#include "cli/commands/command.h"

#include "config.h"

#include <stdlib.h>

void command_print_version(void)
{
    g_print("%s\n", PACKAGE_STRING);
}

/* Leaves in `argv` what is no option. `arguments` is for the help. */
static gboolean read_options(int *argc, char **argv, const char *arguments, const char *summary,
                             const GOptionEntry *entries, GError **error)
{
    gboolean version = FALSE;
    const GOptionEntry common[] = {{"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
                                   {0}};
    g_autofree char *name = g_strconcat("madwarp ", argv[0], NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(arguments);
    g_set_prgname(name);
    g_option_context_set_summary(context, summary);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, &argv, &cause))
        return command_fail(error, "%s; see `%s --help`", cause->message, name);
    if (version) {
        command_print_version();
        exit(EXIT_SUCCESS);
    }
    return TRUE;
}

gboolean command_parse_options(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                               GError **error)
{
    return read_options(&argc, argv, NULL, summary, entries, error) &&
           (argc == 1 ||
            command_fail(error, "`madwarp %s` takes no argument, but got `%s`", argv[0], argv[1]));
}

const char *command_parse(int argc, char **argv, const char *summary, const GOptionEntry *entries,
                          GError **error)
{
    if (!read_options(&argc, argv, "DIR", summary, entries, error))
        return NULL;
    int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    if (argc != first + 1) {
        command_fail(error, "give one directory that MadGraph generated: `madwarp %s DIR`", argv[0]);
        return NULL;
    }
    return argv[first];
}

char **command_parse_paths(int argc, char **argv, const char *names, const char *summary,
                           const GOptionEntry *entries, GError **error)
{
    if (!read_options(&argc, argv, names, summary, entries, error))
        return NULL;
    g_auto(GStrv) wanted = g_strsplit(names, " ", -1);
    const int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
    if (argc == first + (int)g_strv_length(wanted))
        return argv + first;
    command_fail(error, "give %u paths: `madwarp %s %s`", g_strv_length(wanted), argv[0], names);
    return NULL;
}

GOptionEntry *command_harness_entries(harness_options *options, const GOptionEntry *own)
{
    const GOptionEntry common[] = {
        {"backend", 0, 0, G_OPTION_ARG_STRING, &options->backends,
         "Only these backends, with commas between (default: all that this machine has)", "LIST"},
        {"precision", 0, 0, G_OPTION_ARG_STRING, &options->precisions,
         "These of double (the default), mixed and single", "LIST"},
        {"disable-passes", 0, 0, G_OPTION_ARG_STRING, &options->disabled_passes,
         "Compile without these passes; `madwarp compile --help` lists them", "LIST"},
        {"subprocess", 0, 0, G_OPTION_ARG_STRING, &options->only,
         "Only the subprocesses whose names match, as in 'P1_gg_*'", "PATTERN"},
        {"points", 0, 0, G_OPTION_ARG_INT, &options->points,
         "Use this many phase-space points (check: 101, or one a channel; bench: 1024)", "N"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME, &options->keep,
         "Also leave the programs in this folder, to run on a machine without gfortran", "FOLDER"},
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    g_array_append_vals(entries, common, G_N_ELEMENTS(common));
    return (GOptionEntry *)(void *)g_array_free(entries, FALSE);
}
