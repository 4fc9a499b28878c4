/* An entry is an array of byte strings, in GVariant's format: the note, and then each product. */
#include "cli/cache/objects.h"

#include "cli/cache/store.h"

#include <glib/gstdio.h>
#include <string.h>

#define ENTRY_TYPE G_VARIANT_TYPE("aay")

/* Like gfortran, this leaves a module that has not changed with its time, so that make spares its users. */
static gboolean write_product(const char *name, GVariant *part, gboolean is_module)
{
    gsize size, old_size;
    const char *data = g_variant_get_fixed_array(part, &size, 1);
    g_autofree char *old = NULL;
    if (is_module && g_file_get_contents(name, &old, &old_size, NULL) && old_size == size &&
        memcmp(old, data, size) == 0)
        return TRUE;
    /* GLib would wait for the disk before it replaces a file. */
    if (!is_module)
        g_remove(name);
    return size > 0 && g_file_set_contents(name, data, (gssize)size, NULL);
}

GKeyFile *cached_object_take(const char *key, const GPtrArray *products)
{
    g_autoptr(GBytes) bytes = cache_take(CACHE_OBJECTS, key);
    g_autoptr(GVariant) entry = bytes ? g_variant_new_from_bytes(ENTRY_TYPE, bytes, FALSE) : NULL;
    if (!entry || g_variant_n_children(entry) != products->len + 1)
        return NULL;
    /* The object comes last, since make takes it as the sign that all is there. */
    for (guint i = products->len; i-- > 0;) {
        g_autoptr(GVariant) part = g_variant_get_child_value(entry, i + 1);
        if (!write_product(products->pdata[i], part, i > 0))
            return NULL;
    }
    g_autoptr(GVariant) text = g_variant_get_child_value(entry, 0);
    g_autoptr(GKeyFile) note = g_key_file_new();
    return g_key_file_load_from_data(note, g_variant_get_bytestring(text), (gsize)-1, G_KEY_FILE_NONE, NULL)
               ? g_steal_pointer(&note)
               : NULL;
}

void cached_object_put(const char *key, const GPtrArray *products, GKeyFile *note)
{
    g_auto(GVariantBuilder) parts = G_VARIANT_BUILDER_INIT(ENTRY_TYPE);
    g_autofree char *text = g_key_file_to_data(note, NULL, NULL);
    g_variant_builder_add_value(&parts, g_variant_new_bytestring(text));
    for (guint i = 0; i < products->len; i++) {
        g_autofree char *data = NULL;
        gsize size;
        if (!g_file_get_contents(products->pdata[i], &data, &size, NULL))
            return;
        g_variant_builder_add_value(&parts, g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1));
    }
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_builder_end(&parts));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(entry);
    cache_put(CACHE_OBJECTS, key, bytes);
}
