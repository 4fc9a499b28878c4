/* Text as JSON writes it. */
#include "cli/support/json.h"

void json_append_text(GString *json, const char *before, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_printf(json, "%s\"", before);
    for (const char *letter = valid; *letter; letter++)
        if (*letter == '"' || *letter == '\\' || (guchar)*letter < ' ')
            g_string_append_printf(json, "\\u%04x", (guint)*letter);
        else
            g_string_append_c(json, *letter);
    g_string_append_c(json, '"');
}
