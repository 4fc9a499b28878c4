/* Divides a file into its program units. A module, or a routine with inner ones, is one unit. */
#include "compiler/outline/scope.h"

#include <string.h>

static gboolean opens_interface(const char *text)
{
    return (g_str_has_prefix(text, "interface") || g_str_equal(text, "abstractinterface")) &&
           (!source_find(text, '='));
}

/* Returns the place of the END of the unit whose heading is at `first`. */
static guint find_end(const GPtrArray *statements, guint first)
{
    /* For each unit that is open, whether a heading comes next: after CONTAINS, and in an INTERFACE. */
    g_autoptr(GByteArray) lists_routines = g_byte_array_append(g_byte_array_new(), &(guint8){FALSE}, 1);
    for (guint i = first; i < statements->len; i++) {
        const char *text = ((const source_statement *)statements->pdata[i])->text;
        guint8 *lists = &lists_routines->data[lists_routines->len - 1];
        if (source_is_end(text)) {
            if (g_byte_array_set_size(lists_routines, lists_routines->len - 1)->len == 0)
                return i;
        } else if (g_str_equal(text, "contains") || opens_interface(text)) {
            *lists = TRUE;
        } else if (*lists && (g_str_has_prefix(text, "endinterface") || g_str_has_prefix(text, "endtype"))) {
            *lists = FALSE;
        } else if (*lists && (strstr(text, "subroutine") || strstr(text, "function")) &&
                   !g_str_has_prefix(text, "moduleprocedure")) {
            g_byte_array_append(lists_routines, &(guint8){FALSE}, 1);
        }
    }
    return statements->len;
}

GPtrArray *units_split(workspace *space, const GPtrArray *statements)
{
    GPtrArray *units = workspace_list(space);
    for (guint first = 0, end; first < statements->len; first = end + 1) {
        GPtrArray *next = workspace_list(space);
        for (end = find_end(statements, first); first < end; first++)
            g_ptr_array_add(next, statements->pdata[first]);
        if (next->len)
            g_ptr_array_add(units, next);
    }
    return units;
}
