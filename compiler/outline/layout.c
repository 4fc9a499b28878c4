/* Lays a COMMON block out as gfortran does, as far as plain numbers give its members' sizes. */
#include "compiler/outline/layout.h"

#include "compiler/outline/outline.h"

#include <math.h>
#include <string.h>

typedef struct layout {
    const char *digest;
    guint64 *offsets;
    guint offset_count; /* of the leading members that have one */
} layout;

/* 0 if it is not plain. */
static guint64 element_size(const char *type)
{
    const char *star = type ? strchr(type, '*') : NULL;
    char *end;
    const guint64 size = star ? g_ascii_strtoull(star + 1, &end, 10) : 0;
    if (star)
        return *end ? 0 : size;
    return g_strcmp0(type, "integer") == 0 || g_strcmp0(type, "logical") == 0 || g_strcmp0(type, "real") == 0
               ? 4
               : 0;
}

static guint64 element_count(const char *bounds)
{
    guint64 count = 1;
    for (char *end; bounds && *bounds != ')'; bounds = end) {
        gint64 lower = 1, upper = g_ascii_strtoll(bounds + 1, &end, 10);
        if (*end == ':') {
            lower = upper;
            upper = g_ascii_strtoll(end + 1, &end, 10);
        }
        if (!g_ascii_isdigit(end[-1]) || (*end != ',' && *end != ')') || lower < G_MININT32 ||
            upper > G_MAXINT32 || upper < lower)
            return 0;
        count *= (guint64)(upper - lower + 1);
    }
    return count;
}

static layout *lay_out(workspace *space, const GPtrArray *members)
{
    layout *self = WORKSPACE_NEW(space, layout, 1);
    self->offsets = WORKSPACE_NEW(space, guint64, members->len);
    g_autoptr(GString) shapes = g_string_new("");
    guint64 end = 0;
    for (guint i = 0, is_plain = TRUE; i < members->len; i++) {
        const declared_name *next = members->pdata[i];
        g_string_append_printf(shapes, "%s%s ", next->type ? next->type : next->name,
                               next->bounds ? next->bounds : "");
        const guint64 size = element_size(next->type), count = element_count(next->bounds);
        if (!(is_plain &= size > 0))
            continue;
        const guint64 alignment = g_str_has_prefix(next->type, "character") ? 1
                                  : g_str_has_prefix(next->type, "complex") ? MAX(size / 2, 1)
                                                                            : size;
        self->offsets[self->offset_count++] = end = (end + alignment - 1) / alignment * alignment;
        end += size * count;
        is_plain = count > 0;
    }
    self->digest = workspace_adopt(space, digest_of(shapes->str, -1), g_free);
    return self;
}

char *layout_access(const scope *unit, GHashTable *known, const declared_name *member)
{
    GPtrArray *members = g_hash_table_lookup(unit->blocks, member->block);
    layout *block = g_hash_table_lookup(known, members);
    if (!block)
        g_hash_table_insert(known, members, block = lay_out(unit->space, members));
    const gboolean has_offset = member->place < block->offset_count;
    return g_strdup_printf("%s %.6s %s%" G_GUINT64_FORMAT " %s", member->block, block->digest,
                           has_offset ? "" : "#", has_offset ? block->offsets[member->place] : member->place,
                           member->name);
}

/* No sum, product or range of the numbers in the text passes the product of their successors. The bounds of
 * an automatic array give 0. */
static double most_elements(scope *unit, const char *text, int depth)
{
    enum { DEEPEST_CONSTANT = 16 };
    double most = strstr(text, "**") || depth > DEEPEST_CONSTANT ? INFINITY : 1;
    for (char *end; *text && isfinite(most); text = end) {
        const gsize length = source_name_length(text);
        const declared_name *name = length ? scope_name(unit, text, length) : NULL;
        end = (char *)text + MAX(length, 1);
        if (name && (name->argument || name->block))
            return 0;
        if (name)
            most *= name->constant ? most_elements(unit, name->constant, depth + 1) : INFINITY;
        else if (g_ascii_isdigit(*text))
            most *= g_ascii_strtod(text, &end) + 1;
    }
    return most;
}

gboolean layout_may_be_static(scope *unit, const declared_name *array)
{
    /* The default of -fmax-stack-var-size before GCC 10, which doubled it. */
    enum { MOST_STACK_BYTES = 32768, LARGEST_NUMBER = 16 };
    const guint64 size = element_size(array->type);
    return array->bounds &&
           most_elements(unit, array->bounds, 0) * (double)(size ? size : LARGEST_NUMBER) > MOST_STACK_BYTES;
}
