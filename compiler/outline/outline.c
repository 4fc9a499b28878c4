/* Makes the outlines of a file's routines, and keeps them in key files. */
#include "compiler/outline/outline.h"

#include <string.h>

static const char *const list_keys[LIST_COUNT] = {"entries",     "calls",  "hands_on", "reads",
                                                  "first_reads", "writes", "passes",   "constants"};

void outline_free(outline *self)
{
    g_free(self->name);
    g_free(self->file);
    g_free(self->form);
    g_free(self->exact);
    for (outline_list list = 0; list < LIST_COUNT; list++)
        g_strfreev(self->lists[list]);
    g_free(self);
}

static outline *outline_of(scope *unit)
{
    outline *self = g_new0(outline, 1);
    GHashTable *constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *exact = digest_text(unit, FALSE, constants);
    self->name = g_strdup(unit->name);
    self->file = g_strdup(((const source_statement *)unit->statements->pdata[0])->where.file);
    self->form = known_form(unit, &self->sum_properties);
    self->exact = digest_of(exact, -1);
    self->argument_count = unit->argument_count;
    self->lists[LIST_CONSTANTS] = digest_sorted(constants);
    effects_find(unit, self);
    return self;
}

typedef struct reading {
    workspace *space;
    const char *path, *text;
    const source_dialect *dialect;
    GPtrArray *units;
} reading;

static void read_units(void *data)
{
    reading *self = data;
    const source_dialect dialect =
        self->dialect ? *self->dialect : source_usual_dialect(self->space, self->path);
    const GArray *own = self->text
                            ? source_split(self->space, self->path, &dialect, self->text, strlen(self->text))
                            : source_read(self->space, self->path, &dialect, (location){self->path, 1});
    self->units =
        units_split(self->space, source_expand(self->space, (const source_statement *)(void *)own->data,
                                               own->len, &dialect));
}

gboolean outline_file(const char *path, const char *text, const source_dialect *dialect, GPtrArray *outlines)
{
    g_autoptr(workspace) space = workspace_new();
    reading self = {space, path, text, dialect, NULL};
    if (workspace_attempt(space, read_units, &self))
        return FALSE;
    for (guint i = 0; i < self.units->len; i++)
        g_ptr_array_add(outlines, outline_of(scope_read(space, self.units->pdata[i])));
    return TRUE;
}

outline *outline_unreadable(const char *name)
{
    outline *self = g_new(outline, 1);
    *self = (outline){.name = g_path_get_basename(name),
                      .file = g_strdup(name),
                      .form = g_strdup(""),
                      .exact = g_strdup(""),
                      .traits = TRAIT_OPAQUE,
                      .written_arguments = G_MAXUINT64};
    for (outline_list list = 0; list < LIST_COUNT; list++)
        self->lists[list] = g_new0(char *, 1);
    return self;
}

outline *outline_foreign_file(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    outline *self = outline_unreadable(path);
    g_free(self->form);
    g_free(self->exact);
    self->form = digest_of(bytes, (gssize)size);
    self->exact = g_strdup(self->form);
    return self;
}

gboolean outline_is_foreign(const outline *self)
{
    return self->traits & TRAIT_OPAQUE && g_str_has_suffix(self->file, self->name);
}

scope *outline_scope(workspace *space, const source_routine *routine)
{
    const source_dialect dialect = source_usual_dialect(space, routine->statements->where.file);
    return scope_read(space, source_expand(space, routine->statements, routine->count, &dialect));
}

char *outline_source(workspace *space, const source_routine *routine)
{
    g_autofree char *text = digest_text(outline_scope(space, routine), FALSE, NULL),
                    *digest = digest_of(text, -1);
    return workspace_printf(space, "%s %s", routine->name, digest);
}

void outline_save(const outline *self, GKeyFile *file, const char *group)
{
    g_autofree char *path = g_utf8_make_valid(self->file, -1);
    g_key_file_set_string(file, group, "name", self->name);
    g_key_file_set_string(file, group, "file", path);
    g_key_file_set_string(file, group, "form", self->form);
    g_key_file_set_string(file, group, "exact", self->exact);
    g_key_file_set_uint64(file, group, "traits", self->traits);
    g_key_file_set_uint64(file, group, "argument_count", self->argument_count);
    g_key_file_set_uint64(file, group, "sum_properties", self->sum_properties);
    g_key_file_set_uint64(file, group, "written_arguments", self->written_arguments);
    for (outline_list list = 0; list < LIST_COUNT; list++)
        g_key_file_set_string_list(file, group, list_keys[list], (const char *const *)self->lists[list],
                                   g_strv_length(self->lists[list]));
}

outline *outline_load(GKeyFile *file, const char *group)
{
    outline *self = g_new(outline, 1);
    *self = (outline){.name = g_key_file_get_string(file, group, "name", NULL),
                      .file = g_key_file_get_string(file, group, "file", NULL),
                      .form = g_key_file_get_string(file, group, "form", NULL),
                      .exact = g_key_file_get_string(file, group, "exact", NULL),
                      .traits = (guint)g_key_file_get_uint64(file, group, "traits", NULL),
                      .argument_count = (guint)g_key_file_get_uint64(file, group, "argument_count", NULL),
                      .sum_properties = (guint)g_key_file_get_uint64(file, group, "sum_properties", NULL),
                      .written_arguments = g_key_file_get_uint64(file, group, "written_arguments", NULL)};
    gboolean is_whole = self->name && self->file && self->form && self->exact;
    for (outline_list list = 0; list < LIST_COUNT; list++)
        is_whole &= (self->lists[list] =
                         g_key_file_get_string_list(file, group, list_keys[list], NULL, NULL)) != NULL;
    if (!is_whole)
        g_clear_pointer(&self, outline_free);
    return self;
}
