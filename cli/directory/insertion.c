/* Adds lines to a file, or takes them out. */
#include "cli/directory/insertion.h"

#include "cli/directory/attachment.h"

#include <string.h>

gboolean insertion_set(const insertion *self, const char *top, gboolean is_present, GError **error)
{
    g_autofree char *path = g_build_filename(top, self->path, NULL), *text = NULL;
    if (self->anchor && !g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!g_file_get_contents(path, &text, NULL, error))
        return FALSE;
    /* A launch drops the last line end of make_opts. */
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    const char *found = strstr(ended, self->text);
    attachment_remove_draft(path);
    const char *anchor = self->anchor ? strstr(text, self->anchor) : NULL;
    if (is_present == (found != NULL) || (is_present && self->anchor && !anchor))
        return TRUE;
    g_autoptr(GString) edited = g_string_new(text);
    /* A line end stays where more follows. */
    if (found)
        g_string_erase(edited, found - ended,
                       (gssize)strlen(self->text) -
                           (!g_str_equal(found + strlen(self->text), "\n") && !self->anchor));
    else
        g_string_insert(edited, anchor ? anchor - text : -1, self->text);
    return attachment_write(path, edited->str, error);
}
