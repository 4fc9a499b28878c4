/* `madwarp reweight` hands over to the plugin's Python, since MadGraph's own reads the cards. That calls
 * `madwarp reweight-kernels` when it builds a module. */
#include "cli/commands/command.h"
#include "cli/kernels/kernels.h"
#include "cli/reweight/kernels.h"
#include "cli/support/installation.h"

#include <errno.h>
#include <unistd.h>

static const char SUMMARY[] =
    "Adds to the events of IN their weights at the points of a reweight_card, as MadGraph's `reweight`\n"
    "does, on the kernels of DIR. The events must be of DIR's process. OUT may be IN.";

/* The option, or else the environment, in its usual spelling. */
static char *chosen_backend(const char *option, GError **error)
{
    madwarp_settings settings;
    madwarp_error problem;
    madwarp_settings_init(&settings);
    if (madwarp_settings_read_environment(&settings, &problem) == 0 &&
        (!option || madwarp_settings_set(&settings, MADWARP_KEY_BACKEND, option, "--backend", &problem) == 0))
        return g_strdup(settings.of[MADWARP_KEY_BACKEND].value);
    command_fail(error, "%s", problem.message);
    return NULL;
}

int reweight_command(int argc, char **argv, GError **error)
{
    g_autofree char *card = NULL, *option = NULL;
    int cores = (int)g_get_num_processors();
    const GOptionEntry entries[] = {
        {"card", 0, 0, G_OPTION_ARG_FILENAME, &card, "The reweight_card (DIR/Cards/reweight_card.dat)",
         "FILE"},
        {"backend", 0, 0, G_OPTION_ARG_STRING, &option, "As madwarp_backend (auto)", "NAME"},
        {"nb_core", 0, 0, G_OPTION_ARG_INT, &cores, "Threads (all cores)", "N"},
        {0}};
    char **paths = command_parse_paths(argc, argv, "DIR IN OUT", SUMMARY, entries, error);
    g_autoptr(directory) source = paths ? directory_open_any(paths[0], error) : NULL;
    g_autofree char *backend = source ? chosen_backend(option, error) : NULL;
    g_autofree char *command = backend ? g_file_read_link("/proc/self/exe", error) : NULL;
    if (!command)
        return 0;
    if (cores < 1)
        return command_fail(error, "--nb_core=%d is out of range: use 1 or more", cores);
    card = card ? card : g_build_filename(source->path, "Cards", "reweight_card.dat", NULL);

    g_autofree char *package = installation_source("plugin"), *count = g_strdup_printf("%d", cores);
    g_autofree char *program = installation_archive("madwarp-events");
    g_autofree char *library = installation_library("libmadwarp.so.0");
    /* The package takes the place of the present folder on Python's path. */
    const char *const start = "import runpy, sys; sys.path[0] = sys.argv.pop(1); "
                              "runpy.run_module('madwarp.reweight.command', run_name='__main__')";
    const char *const words[] = {"python3",    "-O",     "-c",     start,   package,
                                 command,      program,  library,  backend, count,
                                 source->path, paths[1], paths[2], card,    NULL};
    execvp(*words, (char **)words);
    return command_fail(error, "cannot run python3 (%s): put the one that runs MadGraph on PATH",
                        g_strerror(errno));
}

/* Prints `portable` or `local`, and then the name, the P directory and the number of each subprocess. */
int reweight_kernels_command(int argc, char **argv, GError **error)
{
    g_autofree char *output = NULL, *option = NULL;
    const GOptionEntry entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output, "Where " KERNELS_ARCHIVE " goes", "FOLDER"},
        {"backend", 0, 0, G_OPTION_ARG_STRING, &option, "As madwarp_backend", "NAME"},
        {0}};
    const char *path = command_parse(argc, argv, "A step of reweighting.", entries, error);
    g_autofree char *backend = path ? chosen_backend(option, error) : NULL;
    g_autoptr(attachment) place = backend ? attachment_open(path, error) : NULL;
    gboolean is_portable = FALSE;
    if (!place || !reweight_build_kernels(place, backend, output, &is_portable, error))
        return 0;
    g_print("%s\n", is_portable ? "portable" : "local");
    for (guint i = 0; i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        g_print("%s %s %s\n", next->name, next->group, next->number);
    }
    return 0;
}
