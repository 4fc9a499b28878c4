/* The Fortran that madevent links for a subprocess, and the helicities that live in it. */
#include "cli/directory/linked.h"

#include "cli/commands/command.h"
#include "cli/directory/fortran_text.h"

#include <string.h>

void linked_source_free(linked_source *self)
{
    g_free(self->path);
    g_free(self->statements);
    g_array_unref(self->helicities);
    g_free(self);
}

static char *linked_path(const subprocess *of)
{
    g_autofree char *folder = g_path_get_dirname(of->source);
    char *recycled = g_strconcat(folder, "/matrix", of->number, "_optim.f", NULL);
    if (g_str_has_suffix(of->source, "_orig.f") && g_file_test(recycled, G_FILE_TEST_IS_REGULAR))
        return recycled;
    g_free(recycled);
    return g_strdup(of->source);
}

/* Where a row starts at I=0, that entry is its number in the unrecycled code. */
static gboolean add_row(linked_source *self, const GMatchInfo *match)
{
    g_autofree char *first = g_match_info_fetch(match, 1);
    g_autofree char *list = g_match_info_fetch(match, 2);
    g_auto(GStrv) entries = g_strsplit(list, ",", -1);
    char **values = entries + g_str_equal(first, "0");
    if (self->helicities->len > 0 && self->legs != g_strv_length(values))
        return FALSE;
    self->legs = g_strv_length(values);
    for (; *values; values++) {
        int value = (int)g_ascii_strtoll(*values, NULL, 10);
        g_array_append_val(self->helicities, value);
    }
    return TRUE;
}

linked_source *linked_source_read(const subprocess *of, GError **error)
{
    g_autoptr(linked_source) self = g_new0(linked_source, 1);
    self->path = linked_path(of);
    self->helicities = g_array_new(FALSE, FALSE, sizeof(int));
    const char *statements = self->statements = fortran_text_statements(self->path);
    if (!statements) {
        command_fail(error, "cannot read %s: mend its permissions, or generate the directory again",
                     self->path);
        return NULL;
    }
    const GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_RAW;
    self->recycled = g_regex_match_simple("^subroutinematrix\\d*\\(", statements, flags, 0);

    g_autoptr(GRegex) row =
        g_regex_new("^data\\(nhel\\(i,\\d+\\),i=([01]),\\d+\\)/([-+\\d,]+)/", flags, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(row, statements, 0, &match);
    while (g_match_info_matches(match) && add_row(self, match))
        g_match_info_next(match, NULL);
    if (g_match_info_matches(match) || (self->recycled && self->helicities->len == 0)) {
        command_fail(error,
                     "%s has no readable DATA NHEL rows: launch again, or generate the directory again",
                     self->path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void linked_source_append_rows(const linked_source *self, GString *code, const char *count, const char *rows)
{
    if (!self->recycled)
        return;
    g_string_append_printf(code, "     .%s = %u, .%s = (const int[]){", count,
                           self->helicities->len / self->legs, rows);
    for (guint i = 0; i < self->helicities->len; i++)
        g_string_append_printf(code, "%s%d,", i % self->legs ? " " : "\n         ",
                               g_array_index(self->helicities, int, i));
    g_string_append(code, "},\n");
}
