/* The memory of one compilation, which is freed at once, and the way out when the source is refused. */
#include "compiler/workspace.h"

#include <setjmp.h>
#include <string.h>

enum { BLOCK_SIZE = 1 << 18, ALIGNMENT = 8 };

typedef struct possession {
    void *object;
    GDestroyNotify destroy;
} possession;

struct workspace {
    GArray *possessions;
    char *free_space;
    gsize free_size, size;
    jmp_buf *escape;
    const char *reason, *folder;
};

workspace *workspace_new(void)
{
    workspace *self = g_new0(workspace, 1);
    self->possessions = g_array_new(FALSE, FALSE, sizeof(possession));
    return self;
}

void workspace_free(workspace *self)
{
    for (guint i = self->possessions->len; i-- > 0;) {
        const possession *item = &g_array_index(self->possessions, possession, i);
        item->destroy(item->object);
    }
    g_array_unref(self->possessions);
    g_free(self);
}

void *workspace_adopt(workspace *self, void *object, GDestroyNotify destroy)
{
    possession item = {object, destroy};
    g_array_append_val(self->possessions, item);
    return object;
}

void *workspace_allocate(workspace *self, gsize count, gsize size)
{
    gsize bytes = (count * size / ALIGNMENT + (count * size % ALIGNMENT || !count || !size)) * ALIGNMENT;
    self->size += bytes;
    if (bytes > BLOCK_SIZE / 8)
        return workspace_adopt(self, g_malloc0_n(count, size), g_free);
    if (bytes > self->free_size) {
        self->free_space = workspace_adopt(self, g_malloc0(BLOCK_SIZE), g_free);
        self->free_size = BLOCK_SIZE;
    }
    self->free_size -= bytes;
    self->free_space += bytes;
    return self->free_space - bytes;
}

gsize workspace_size(const workspace *self)
{
    return self->size;
}

void *workspace_copy(workspace *self, const void *data, gsize size)
{
    void *copy = workspace_allocate(self, 1, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *workspace_printf(workspace *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return workspace_adopt(self, text, g_free);
}

GArray *workspace_array(workspace *self, gsize element_size)
{
    return workspace_adopt(self, g_array_new(FALSE, TRUE, element_size), (GDestroyNotify)g_array_unref);
}

GPtrArray *workspace_list(workspace *self)
{
    return workspace_adopt(self, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *workspace_table(workspace *self, GHashFunc hash, GEqualFunc equal)
{
    return workspace_adopt(self, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

struct memo {
    workspace *space;
    GHashTable *entries;
};

typedef struct memo_entry {
    const guchar *key;
    gsize size;
    void *slot;
} memo_entry;

static guint hash_entry(gconstpointer data)
{
    const memo_entry *entry = data;
    guint hash = 2166136261u;
    for (gsize i = 0; i < entry->size; i++)
        hash = (hash ^ entry->key[i]) * 16777619u;
    return hash;
}

static gboolean equal_entries(gconstpointer left, gconstpointer right)
{
    const memo_entry *a = left, *b = right;
    return a->size == b->size && (a->size == 0 || memcmp(a->key, b->key, a->size) == 0);
}

memo *memo_new(workspace *self)
{
    memo table = {self, workspace_table(self, hash_entry, equal_entries)};
    return workspace_copy(self, &table, sizeof table);
}

void **memo_slot(memo *self, const void *key, gsize size)
{
    memo_entry wanted = {key, size, NULL};
    memo_entry *entry = g_hash_table_lookup(self->entries, &wanted);
    if (!entry) {
        wanted.key = workspace_copy(self->space, key, size);
        entry = workspace_copy(self->space, &wanted, sizeof wanted);
        g_hash_table_add(self->entries, entry);
    }
    return &entry->slot;
}

void workspace_name_files_from(workspace *self, const char *folder)
{
    self->folder = workspace_printf(self, "%s/", folder);
}

const char *workspace_attempt(workspace *self, void (*step)(void *), void *argument)
{
    jmp_buf escape;
    jmp_buf *outer = self->escape;
    self->escape = &escape;
    if (setjmp(escape) == 0) {
        step(argument);
        self->reason = NULL;
    }
    self->escape = outer;
    return self->reason;
}

void refuse(workspace *self, location where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *why = workspace_adopt(self, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    if (self->folder && g_str_has_prefix(where.file, self->folder))
        where.file += strlen(self->folder);
    refuse_again(self, workspace_printf(self, "%s:%d: %s", where.file, where.line, why));
}

void refuse_again(workspace *self, const char *reason)
{
    self->reason = reason;
    longjmp(*self->escape, 1);
}
