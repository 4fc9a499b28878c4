/* Fixed-form Fortran as text, for code that looks for a pattern in it and does not run it. */
#include "cli/directory/fortran_text.h"

#include <string.h>

enum { MARK_COLUMN = 5 };

static void add_line(GString *statements, const char *line, char *quote)
{
    const size_t indent = strspn(line, " \t\r");
    const gboolean continues =
        indent == MARK_COLUMN && !strchr("0", line[indent]) && !memchr(line, '\t', indent);
    if (strchr("cC*", *line) || !line[indent] || (line[indent] == '!' && !continues))
        return;
    if (!continues) {
        g_string_append_c(statements, '\n');
        *quote = 0;
    }
    for (const char *at = line + indent + continues; *at && (*quote || *at != '!'); at++) {
        if (*quote ? *at == *quote : *at == '\'' || *at == '"')
            *quote = *quote ? 0 : *at;
        if (!g_ascii_isspace(*at))
            g_string_append_c(statements, g_ascii_tolower(*at));
    }
}

char *fortran_text_statements(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    GString *statements = g_string_new("");
    char quote = 0;
    for (char *rest = text; rest;)
        add_line(statements, strsep(&rest, "\n"), &quote);
    return g_string_free(g_string_append_c(statements, '\n'), FALSE);
}

char *fortran_text_without(char *text, const char *pattern)
{
    g_autofree char *owned = text;
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, owned, -1, 0, "", 0, NULL);
}
