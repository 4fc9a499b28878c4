/* `madwarp compile`: builds a directory's matrix elements as an archive that any program can link. */
#include "cli/compile.h"

#include "cli/fbridge.h"
#include "cli/kernels.h"

int command_compile(int argc, char **argv, GError **error)
{
    g_autofree char *output = NULL, *backends = NULL, *precisions = NULL, *disabled = NULL;
    gboolean fbridge = FALSE, has_igraph = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where " KERNELS_ARCHIVE " goes", "FOLDER"},
        {"backends", 0, 0, G_OPTION_ARG_STRING, &backends, "Instruction sets to build; all by default",
         "A,B"},
        {"precisions", 0, 0, G_OPTION_ARG_STRING, &precisions, "Of double (the default), mixed and single",
         "A,B"},
        {"disable-passes", 0, 0, G_OPTION_ARG_STRING, &disabled,
         "Of zeros, centre, merge, gram and colour-blocks", "A,B"},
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
    g_autoptr(directory) source = directory_open(path, error);
    if (source && fbridge && !fbridge_read_interface(source, &has_igraph, error))
        return 0;
    g_autoptr(GKeyFile) report =
        source ? kernels_build(source, output, &(kernels_options){backends, precisions, disabled}, error)
               : NULL;
    int status = 0;
    for (guint i = 0; report && i < source->subprocesses->len; i++) {
        const subprocess *next = source->subprocesses->pdata[i];
        g_autofree char *reason = g_key_file_get_string(report, next->name, "reason", NULL);
        if (fbridge && !reason && !fbridge_build(next, has_igraph, precisions, output, error))
            return 0;
        g_print("%s: %s%s\n", next->name, reason ? "not compiled: " : "compiled", reason ? reason : "");
        status |= reason != NULL;
    }
    return status;
}
