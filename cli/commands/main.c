/* The `madwarp` command: picks a subcommand and reports its failure. */
#include "cli/commands/command.h"

#include <locale.h>

enum { EXIT_BAD_INPUT = 2 };

static const struct {
    const char *name;
    command_function *run;
    const char *summary; /* NULL for a step that only a directory's makefiles or plugin run */
} commands[] = {
    {"attach", attach_command, "hook madwarp into the directory's build"},
    {"detach", detach_command, "undo that"},
    {"plugin", plugin_command, "install the plugin in a MadGraph installation, for `output madwarp`"},
    {"compile", compile_command, "build the matrix elements as an archive, for your own program"},
    {"check", check_command, "compare every subprocess with the directory's own Fortran"},
    {"bench", bench_command, "time the kernels beside that Fortran"},
    {"status", status_command, "show the settings, the backends, and what the last run did"},
    {"systematics", systematics_command, "add the weights for other scales and PDFs to an event file"},
    {"reweight", reweight_command, "add the weights for other parameters to an event file"},
    {"cache", cache_command, "show or empty the build cache; it takes no DIR"},
    {"prepare", prepare_command, NULL},
    {"link", link_command, NULL},
    {"link-stock", link_stock_command, NULL},
    {"note", note_command, NULL},
    {"recycled", recycled_command, NULL},
    {"reweight-kernels", reweight_kernels_command, NULL},
    {"routines", routines_command, "list the routines that are edited or of an unknown release"},
    {NULL, NULL, NULL},
};

static void print_help(void)
{
    g_print("Usage: madwarp COMMAND DIR [OPTION...]\n\n"
            "Speeds up event generation in a directory that MadGraph5_aMC@NLO wrote.\n\nCommands:\n");
    for (size_t i = 0; commands[i].name; i++)
        if (commands[i].summary)
            g_print("  %-13s%s\n", commands[i].name, commands[i].summary);
    g_print(
        "\n`madwarp COMMAND --help` lists a command's options; `madwarp --version` prints the version.\n");
}

static int dispatch(int argc, char **argv, GError **error)
{
    if (argc < 2)
        return command_fail(error, "no command given; see `madwarp --help`");
    for (size_t i = 0; commands[i].name; i++)
        if (g_str_equal(argv[1], commands[i].name))
            return commands[i].run(argc - 1, argv + 1, error);
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))
        print_help();
    else if (g_str_equal(argv[1], "--version"))
        command_print_version();
    else
        command_fail(error, "unknown command `%s`; see `madwarp --help`", argv[1]);
    return 0;
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user: numbers in generated code and JSON keep their point. */
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    int status = dispatch(argc, argv, &error);
    if (!error)
        return status;
    g_printerr("madwarp: %s\n", error->message);
    return EXIT_BAD_INPUT;
}
