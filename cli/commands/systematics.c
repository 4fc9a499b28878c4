/* `madwarp systematics` hands over to madwarp-events, which reads the options. They are listed here for
 * --help. */
#include "cli/commands/command.h"
#include "cli/support/installation.h"

#include <errno.h>
#include <unistd.h>

static const char SUMMARY[] =
    "Adds to the leading-order events of IN their weights for other scales and PDFs, as MadGraph's\n"
    "`systematics` does, and prints the uncertainties. OUT may be IN. The PDF sets are those in\n"
    "LHAPDF_DATA_PATH and in LHAPDF's own folder.";

static gboolean pass_on(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *value,
                        G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED GError **error)
{
    return TRUE;
}

#define OPTION(name, value, description)                                                                     \
    {                                                                                                        \
        name, 0, G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK, G_GNUC_EXTENSION(gpointer) pass_on,      \
            description, value                                                                               \
    }

static const GOptionEntry ENTRIES[] = {
    OPTION("mur", "LIST", "Factors on the renormalisation scale (0.5,1,2)"),
    OPTION("muf", "LIST", "Factors on the factorisation scale (0.5,1,2)"),
    OPTION("alps", "LIST", "Factors on the scales of MLM's emissions (1)"),
    OPTION("dyn", "LIST", "Dynamical scales, where -1 is the events' own (-1,1,2,3,4)"),
    OPTION("pdf", "LIST",
           "errorset, central, or sets' names or numbers, each with @MEMBER or whole (errorset)"),
    OPTION("together", "LIST", "Quantities to vary in every combination; may be repeated (mur,muf,dyn)"),
    OPTION("from_card", "FILE", "Take the options from this run_card, or without =FILE from the one in IN"),
    OPTION("remove_wgts", "LIST", "Old weights to remove: all, names, or regular expressions"),
    OPTION("keep_wgts", "LIST", "Old weights to keep nevertheless"),
    OPTION("start_id", "N", "The number of the first new weight"),
    OPTION("weight_format", "FORMAT", "The weights' names, with fields such as %(id)i"),
    OPTION("weight_info", "FORMAT", "Their descriptions in the header"),
    OPTION("start_event", "N", "Leave out the first N events, and the header"),
    OPTION("stop_event", "N", "Leave out all after the first N events, and the closing tag"),
    OPTION("write_banner", "True", "Write the header and the closing tag nevertheless"),
    OPTION("result", "FILE", "Write the table of cross sections there"),
    OPTION("lhapdf_config", "PROGRAM", "The lhapdf-config that names LHAPDF's folder"),
    OPTION("nb_core", "N", "Threads (all cores)"),
    {0},
};

int systematics_command(int argc, char **argv, GError **error)
{
    gboolean version = FALSE;
    const GOptionEntry common[] = {{"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
                                   {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("IN OUT");
    g_set_prgname("madwarp systematics");
    g_option_context_set_summary(context, SUMMARY);
    g_option_context_add_main_entries(context, ENTRIES, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_auto(GStrv) parsed = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &parsed, error))
        return 0;
    if (version) {
        command_print_version();
        return 0;
    }

    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_autofree char *program = installation_archive("madwarp-events");
    g_ptr_array_add(command, program);
    int paths = -1;
    for (int index = 0; index < argc; index++) {
        g_ptr_array_add(command, argv[index]);
        paths += *argv[index] != '-';
    }
    g_ptr_array_add(command, NULL);
    if (paths != 2)
        return command_fail(
            error, "give two event files, and options as --NAME=VALUE: `madwarp systematics IN OUT`");
    execv(program, (char **)command->pdata);
    return command_fail(error, "cannot run %s: %s", program, g_strerror(errno));
}
