#include "cli/cache/source_text.h"

#include "cli/cache/store.h"

#include <stdlib.h>
#include <string.h>

static int compare_lines(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static gboolean append_sorted(const GMatchInfo *match, GString *result, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *run = g_match_info_fetch(match, 0);
    g_auto(GStrv) lines = g_strsplit(run, "\n", -1);
    qsort(lines, g_strv_length(lines) - 1, sizeof *lines, compare_lines);
    g_autofree char *sorted = g_strjoinv("\n", lines);
    g_string_append(result, sorted);
    return FALSE;
}

/* Each output of a process declares the widths of a matrix element in another order, which changes nothing.
 */
void cache_key_add_source(GChecksum *key, const char *text, gsize size)
{
    g_autoptr(GRegex) widths =
        strlen(text) == size && (strstr(text, " FK_") || strstr(text, " fk_"))
            ? g_regex_new("^( {6}(?:DOUBLE PRECISION|SAVE) FK_)\\w+ *\\n(?:\\1\\w+ *\\n)+(?=\\n* {6}[A-Z])",
                          G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_CASELESS, 0, NULL)
            : NULL;
    g_autofree char *sorted =
        widths ? g_regex_replace_eval(widths, text, -1, 0, 0, append_sorted, NULL, NULL) : NULL;
    cache_key_add(key, sorted ? sorted : text, (gssize)size);
}

char *cache_key_of_sources(const char *salt, const char *const *paths, GError **error)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    cache_key_add(key, salt, -1);
    for (; *paths; paths++) {
        g_autofree char *text = NULL;
        gsize size;
        if (!g_file_get_contents(*paths, &text, &size, error))
            return NULL;
        cache_key_add_source(key, text, size);
    }
    return g_strdup(g_checksum_get_string(key));
}
