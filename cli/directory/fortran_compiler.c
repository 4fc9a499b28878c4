/* The hooks take the place of Fortran routines and of libgfortran's. Before release 8, gfortran passed
 * strings, arrays and I/O statements to those in another way, so a job would crash. */
#include "cli/directory/fortran_compiler.h"

#include "cli/support/failure.h"
#include "cli/support/tool.h"

gboolean fortran_compiler_check(const char *command, GError **error)
{
    g_autofree char *question = g_strconcat(command, " -dumpversion", NULL), *release = NULL;
    g_auto(GStrv) words = NULL;
    if (g_shell_parse_argv(question, NULL, &words, NULL))
        release = tool_output((const char *const *)words, NULL);
    return !release || !g_regex_match_simple("^[0-7]\\b", release, G_REGEX_RAW, 0) ||
           command_fail(
               error,
               "%s is release %s, and madwarp relies on the calling conventions of gfortran 8 or later: "
               "name such a one in FC, and run `make clean` in Source",
               command, g_strstrip(release));
}

gboolean fortran_compiler_check_directory(const directory *source, GError **error)
{
    const char *named = g_getenv("FC");
    if (named && *named)
        return fortran_compiler_check(named, error);
    g_autofree char *path = g_build_filename(source->path, "Source", "make_opts", NULL), *options = NULL;
    g_autoptr(GRegex) line =
        g_regex_new("^DEFAULT_F_COMPILER *= *(\\S.*)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(path, &options, NULL, NULL) || !g_regex_match(line, options, 0, &match))
        return TRUE;
    g_autofree char *command = g_match_info_fetch(match, 1);
    return fortran_compiler_check(command, error);
}
