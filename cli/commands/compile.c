/* `madwarp compile`: builds a directory's matrix elements as an archive that any program can link. */
#include "cli/commands/command.h"
#include "cli/kernels/fbridge.h"
#include "cli/kernels/kernels.h"
#include "compiler/passes/passes.h"

int compile_command(int argc, char **argv, GError **error)
{
    g_autofree char *output = NULL, *given_backends = NULL, *given_precisions = NULL, *disabled = NULL;
    g_autofree char *passes = passes_names(), *about_passes = g_strconcat("Of ", passes, NULL);
    gboolean fbridge = FALSE, has_igraph = FALSE, dumps = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where " KERNELS_ARCHIVE " goes", "FOLDER"},
        {"backend", 0, 0, G_OPTION_ARG_STRING, &given_backends,
         "Only these backends, with commas between (default: all)", "LIST"},
        {"precision", 0, 0, G_OPTION_ARG_STRING, &given_precisions,
         "These of double (the default), mixed and single", "LIST"},
        {"disable-passes", 0, 0, G_OPTION_ARG_STRING, &disabled, about_passes, "LIST"},
        {"dump-passes", 0, 0, G_OPTION_ARG_NONE, &dumps, "Also write what each pass leaves to " KERNELS_DUMP,
         NULL},
        {"fbridge", 0, 0, G_OPTION_ARG_NONE, &fbridge, "Also build libraries with cudacpp's entry points",
         NULL},
        {0}};
    const char *path = command_parse(
        argc, argv,
        "Builds the matrix elements of DIR as an archive for madwarp.h. Exits 1 if one is refused.", entries,
        error);
    if (!path)
        return 0;
    if (!output)
        return command_fail(error, "say where the archive goes: `madwarp compile DIR --output FOLDER`");
    g_autofree char *backends = kernels_list(MADWARP_KEY_BACKEND, given_backends);
    g_autofree char *precisions = kernels_list(MADWARP_KEY_PRECISION, given_precisions);
    g_autoptr(directory) source = directory_open(path, error);
    if (source && fbridge && !fbridge_read_interface(source, &has_igraph, error))
        return 0;
    g_autoptr(GKeyFile) report =
        source
            ? kernels_build(source, output, &(kernels_options){backends, precisions, disabled, dumps}, error)
            : NULL;
    int status = 0;
    for (guint i = 0; report && i < source->subprocesses->len; i++) {
        const subprocess *next = source->subprocesses->pdata[i];
        g_autofree char *reason = kernels_refusal(report, next);
        if (fbridge && !reason && !fbridge_build(next, has_igraph, precisions, output, error))
            return 0;
        g_print("%s: %s%s\n", next->name, reason ? "not compiled: " : "compiled", reason ? reason : "");
        status |= reason != NULL;
    }
    return status;
}
