/* Builds the libraries that link in cudacpp's place. */
#include "cli/kernels/fbridge.h"

#include "cli/kernels/kernels.h"
#include "cli/support/failure.h"
#include "cli/support/installation.h"
#include "cli/support/tool.h"
#include "compiler/fortran/file.h"

#include <glib/gstdio.h>
#include <string.h>

gboolean fbridge_read_interface(const directory *source, gboolean *has_igraph, GError **error)
{
    g_autofree char *path = g_build_filename(source->path, "SubProcesses", "fbridge.inc", NULL);
    g_autoptr(fortran_file) interface = fortran_file_read(path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return command_fail(
            error, "cannot read %s, so this is no directory for cudacpp: use `madwarp attach`", path);
    if (interface->refusal)
        return command_fail(error, "%s", interface->refusal);
    *has_igraph = fortran_file_find(interface, "igraph") != NULL;
    return fortran_file_find(interface, "chanid(*)") ||
           command_fail(error, "%s has no array CHANID: generate the directory with MadGraph 3.6 or later",
                        path);
}

gboolean fbridge_build(const subprocess *of, gboolean has_igraph, const char *precisions, const char *output,
                       GError **error)
{
    g_auto(GStrv) listed = g_strsplit(precisions ? precisions : "double", ",", 2);
    g_autofree char *folder = g_canonicalize_filename(output, NULL);
    g_autofree char *entries = installation_source("fortran_iface/fbridge/entries.c");
    g_autofree char *core = installation_archive("libmadwarp_fbridge.a");
    g_autofree char *run_time = installation_library("libmadwarp.a");
    g_autofree char *object = g_strdup_printf("%s/fbridge_%s.o", folder, of->name);
    g_autofree char *library = g_strdup_printf("libfbridge_%s.a", of->name);
    g_autofree char *command = g_strdup_printf(
        "%s -O2 -fPIC -r -nostdlib -DPROCESS=madwarp_process_%s -DPARAMETERS=madwarp_parameters_%s "
        "-DSMATRIX=smatrix%s_ -DHAS_IGRAPH=%d '-DPRECISION=\"%s\"' -o \"$@\"",
        tool_c_compiler(), of->name, of->name, of->number, has_igraph, listed[0]);
    const char *const link[] = {"sh",    "-c", command,         "sh",     object,
                                entries, core, KERNELS_ARCHIVE, run_time, NULL};
    gboolean done = tool_run(folder, link, error) &&
                    tool_run(folder, (const char *[]){"ar", "rcs", library, object, NULL}, error);
    g_remove(object);
    return done;
}
