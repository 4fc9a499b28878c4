/* Sets of members of COMMON blocks. Routines name a block's members as they like, so only places count. */
#include "cli/trust/accesses.h"

#include <string.h>

enum { BLOCK, LAYOUT, PLACE, NAME };

struct accesses {
    GHashTable *places;  /* "block layout place" */
    GHashTable *layouts; /* from a block to the one "block layout" of its members here, or to "" if several */
};

/* The words up to and with `last`. */
static char *words_of(const char *access, int last)
{
    const char *end = access + strcspn(access, " ");
    for (int word = BLOCK; word < last && *end; word++)
        end += 1 + strcspn(end + 1, " ");
    return g_strndup(access, (gsize)(end - access));
}

char *access_block(const char *access)
{
    return words_of(access, BLOCK);
}

gint64 access_offset(const char *access)
{
    g_autofree char *before = access ? words_of(access, LAYOUT) : NULL;
    const char *place = before ? access + strlen(before) + 1 : "";
    return g_ascii_isdigit(*place) ? g_ascii_strtoll(place, NULL, 10) : -1;
}

char *access_describe(const char *access)
{
    g_autofree char *upper = g_ascii_strup(access, -1), *block = access_block(upper);
    const char *name = strrchr(upper, ' ') + 1;
    return *name == '*' ? g_strdup_printf("/%s/", block) : g_strdup_printf("%s of /%s/", name, block);
}

accesses *accesses_new(void)
{
    accesses *self = g_new(accesses, 1);
    self->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->layouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

void accesses_free(accesses *self)
{
    g_hash_table_unref(self->places);
    g_hash_table_unref(self->layouts);
    g_free(self);
}

void accesses_add(accesses *self, const char *access)
{
    char *block = access_block(access), *layout = words_of(access, LAYOUT);
    const char *earlier = g_hash_table_lookup(self->layouts, block);
    if (earlier && !g_str_equal(earlier, layout))
        *layout = '\0';
    g_hash_table_insert(self->layouts, block, layout);
    g_hash_table_add(self->places, words_of(access, PLACE));
}

gboolean accesses_overlap(const accesses *self, const char *access)
{
    g_autofree char *block = access_block(access);
    const char *only_layout = g_hash_table_lookup(self->layouts, block);
    if (!only_layout)
        return FALSE;
    g_autofree char *layout = words_of(access, LAYOUT), *place = words_of(access, PLACE);
    return !g_str_equal(only_layout, layout) || g_hash_table_contains(self->places, place);
}

accesses *accesses_read_by(const GPtrArray *routines)
{
    accesses *self = accesses_new();
    for (guint i = 0; i < routines->len; i++)
        for (char **access = ((const routine *)routines->pdata[i])->outline->lists[LIST_READS]; *access;
             access++)
            accesses_add(self, *access);
    return self;
}

accesses *accesses_written_by(const GPtrArray *routines)
{
    accesses *self = accesses_new();
    for (guint i = 0; i < routines->len; i++) {
        GHashTableIter each;
        const char *access;
        g_hash_table_iter_init(&each, ((const routine *)routines->pdata[i])->writes);
        while (g_hash_table_iter_next(&each, (void **)&access, NULL))
            accesses_add(self, access);
    }
    return self;
}

const char *accesses_find_member(const program *in, const char *block, const char *member)
{
    g_autofree char *start = g_strconcat(block, " ", NULL), *end = g_strconcat(" ", member, NULL);
    const char *of_stranger = NULL;
    for (guint i = 0; i < in->routines->len; i++) {
        const routine *next = in->routines->pdata[i];
        const GStrv lists[] = {next->outline->lists[LIST_READS], next->outline->lists[LIST_WRITES]};
        for (gsize k = 0; k < G_N_ELEMENTS(lists); k++)
            for (char **access = lists[k]; *access; access++) {
                if (!g_str_has_prefix(*access, start) || !g_str_has_suffix(*access, end))
                    continue;
                if (next->is_known)
                    return *access;
                of_stranger = *access;
            }
    }
    return of_stranger;
}

accesses *accesses_named(const program *in, const char *names)
{
    accesses *self = accesses_new();
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++) {
        char *member = *name, *block = strsep(&member, "/");
        const char *found = member ? accesses_find_member(in, block, member) : NULL;
        g_autofree char *whole = g_strconcat(block, " * 0 *", NULL);
        accesses_add(self, found ? found : whole);
    }
    return self;
}

const char *accesses_first_read(const accesses *self, const routine *of)
{
    for (char **access = of->outline->lists[LIST_READS]; *access; access++)
        if (accesses_overlap(self, *access))
            return *access;
    return NULL;
}

const char *accesses_first_written(const accesses *self, const routine *of)
{
    GHashTableIter each;
    const char *access, *first = NULL;
    for (g_hash_table_iter_init(&each, of->writes); g_hash_table_iter_next(&each, (void **)&access, NULL);)
        if (accesses_overlap(self, access) && (!first || strcmp(access, first) < 0))
            first = access;
    return first;
}
