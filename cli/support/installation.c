/* Finds the files that the command hands to compilers, whether it is installed or still in its build folder.
 */
#include "cli/support/installation.h"

/* The command, the program behind libtool's wrapper, and the tests' programs. */
static gboolean runs_from_build(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    const char *const folders[] = {BUILD_TOP, BUILD_TOP "/.libs", BUILD_TOP "/tests",
                                   BUILD_TOP "/tests/.libs", NULL};
    return g_strv_contains(folders, folder);
}

char *installation_source(const char *relative)
{
    return g_build_filename(runs_from_build() ? SOURCE_TOP : PKGDATADIR, relative, NULL);
}

char *installation_library(const char *name)
{
    return g_build_filename(runs_from_build() ? BUILD_TOP "/.libs" : LIBDIR, name, NULL);
}

char *installation_archive(const char *name)
{
    return g_build_filename(runs_from_build() ? BUILD_TOP : PKGLIBDIR, name, NULL);
}
