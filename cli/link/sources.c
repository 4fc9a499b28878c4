/* Tells the files of madevent that madwarp was tested with from those that are edited or of another version.
 */
#include "cli/link/sources.h"

#include "cli/fortran_text.h"

#include <string.h>

enum { CHECKSUM_DIGITS = 16 };

static const char *const feature_files[] = {
#define MADWARP_FEATURE(name, files) files,
#include "fortran_iface/feature_list.h"
#undef MADWARP_FEATURE
};

static const char *const known_checksums[] = {
#define MADWARP_KNOWN(file, checksum) checksum,
#include "fortran_iface/known_sources.h"
#undef MADWARP_KNOWN
    NULL};

/* In auto_dsig*.f: the statements that follow the process, which are declarations, the parton luminosity, and
 * lists of subprocesses. The driver does not depend on them. */
static const char PROCESS_STATEMENTS[] =
    "^(data|integer|real|logical|doubleprecision(?!function)|parameter|write|callprint_zero_amp|"
    "if\\(iproc\\.eq\\.\\d+\\)).*\\n|^if\\(imode\\.ne\\.0.*\\)return\\n(?s:.*?)^if\\(imode\\.eq\\.4\\)"
    "then\\n";

/* In matrix*.f: all after SMATRIXn, its declarations, and the forms that beam polarisation takes. */
static const char MATRIX_STATEMENTS[] =
    "^end\\n(?s:.*)|^(data|integer|real|logical|doubleprecision|parameter|\\$\\{).*\\n|"
    "^(dojj=1,nincoming\\n)?if\\(pol\\(\\w+\\)\\.ne\\..*\\nt=t\\*abs\\(pol\\(\\w+\\)\\)\\nelseif.*\\n"
    "t=t\\*\\(2d0-abs\\(pol\\(\\w+\\)\\)\\)\\nendif\\n(?(2)enddo\\n)";

/* What is left of a generated file is the same for every subprocess, once its number is gone too. */
static char *checksum_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path), *statements = fortran_text_statements(path);
    if (statements && g_str_has_prefix(name, "auto_dsig"))
        statements = fortran_text_without(
            fortran_text_without(g_steal_pointer(&statements), PROCESS_STATEMENTS), "\\d+");
    if (statements && strstr(name, "matrix"))
        statements = fortran_text_without(
            fortran_text_without(g_steal_pointer(&statements), MATRIX_STATEMENTS), "\\d+");
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, statements ? statements : "", -1);
    return g_strndup(checksum, CHECKSUM_DIGITS);
}

char *sources_unknown(const attachment *place, const char *group, madwarp_feature feature,
                      GChecksum *checksum)
{
    g_autoptr(GPtrArray) paths = directory_find(place->source, group, feature_files[feature]);
    GString *names = g_string_new("");
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *found = checksum_of(paths->pdata[i]), *name = g_path_get_basename(paths->pdata[i]);
        if (g_strv_contains(known_checksums, found))
            continue;
        g_autofree char *statements = fortran_text_statements(paths->pdata[i]);
        g_checksum_update(checksum, (const guchar *)(statements ? statements : ""), -1);
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    return g_string_free(names, names->len == 0);
}

static GPtrArray *matrix_files(const attachment *place, const subprocess *of)
{
    g_autofree char *patterns =
        g_strdup_printf("P/matrix%s.f P/matrix%s_orig.f P/matrix%s_optim.f P/template_matrix%s.f", of->number,
                        of->number, of->number, of->number);
    return directory_find(place->source, of->group, patterns);
}

gboolean sources_know_smatrix(const attachment *place, const subprocess *of)
{
    g_autoptr(GPtrArray) paths = matrix_files(place, of);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *found = checksum_of(paths->pdata[i]);
        if (!g_strv_contains(known_checksums, found))
            return FALSE;
    }
    return TRUE;
}

/* Takes over `paths`. */
static void print_missing(GPtrArray *paths, GHashTable *seen)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *found = checksum_of(paths->pdata[i]), *name = g_path_get_basename(paths->pdata[i]);
        if (!g_strv_contains(known_checksums, found) && g_hash_table_add(seen, g_strdup(found)))
            g_print("MADWARP_KNOWN(\"%s\", \"%s\")\n", name, found);
    }
    g_ptr_array_unref(paths);
}

int checksums_command(int argc, char **argv, GError **error)
{
    const char *path = command_parse(argc, argv, "Prints the lines that known_sources.h lacks.", NULL, error);
    g_autoptr(attachment) place = path ? attachment_open(path, error) : NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; place && i < place->source->subprocesses->len; i++) {
        const subprocess *next = place->source->subprocesses->pdata[i];
        for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++)
            print_missing(directory_find(place->source, next->group, feature_files[feature]), seen);
        print_missing(matrix_files(place, next), seen);
    }
    return 0;
}
