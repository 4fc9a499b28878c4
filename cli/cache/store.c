/* Keeps, finds and removes the entries of the user's cache. */
#include "cli/cache/store.h"

#include "cli/support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

enum { KEY_LENGTH = 64 };

const char *cache_shelf_name(cache_shelf shelf)
{
    static const char *const names[CACHE_SHELF_COUNT] = {"objects", "kernels", "recycled"};
    return names[shelf];
}

char *cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "madwarp", NULL);
}

static char *path_of(cache_shelf shelf, const char *key)
{
    g_autofree char *top = cache_folder();
    return g_build_filename(top, cache_shelf_name(shelf), key, NULL);
}

void cache_key_add(GChecksum *key, const char *part, gssize size)
{
    const guint64 length = size < 0 ? strlen(part) : (guint64)size;
    g_checksum_update(key, (const guchar *)&length, sizeof length);
    g_checksum_update(key, (const guchar *)part, (gssize)length);
}

static char *seal_of(const char *key, const void *contents, gsize size)
{
    g_autoptr(GChecksum) seal = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(seal, (const guchar *)key, -1);
    g_checksum_update(seal, contents, (gssize)size);
    return g_strdup(g_checksum_get_string(seal));
}

GBytes *cache_take(cache_shelf shelf, const char *key)
{
    g_autofree char *path = path_of(shelf, key), *entry = NULL;
    gsize size;
    if (!g_file_get_contents(path, &entry, &size, NULL) || size <= KEY_LENGTH)
        return NULL;
    size -= KEY_LENGTH;
    g_autofree char *seal = seal_of(key, entry, size);
    if (memcmp(seal, entry + size, KEY_LENGTH) != 0)
        return NULL;
    /* An entry's time is that of its last use. */
    g_utime(path, NULL);
    return g_bytes_new_take(g_steal_pointer(&entry), size);
}

void cache_put(cache_shelf shelf, const char *key, GBytes *contents)
{
    gsize size;
    const char *data = g_bytes_get_data(contents, &size);
    g_autofree char *folder = path_of(shelf, NULL), *path = path_of(shelf, key);
    g_autofree char *seal = seal_of(key, data, size);
    g_autoptr(GString) entry = g_string_append(g_string_new_len(data, (gssize)size), seal);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents(path, entry->str, (gssize)entry->len, NULL);
}

/* Each key has a byte of one empty file. The wait is limited, since the other process may be suspended. */
int cache_claim(const char *key)
{
    enum { PLACE_DIGITS = 7, PAUSE_MICROSECONDS = 20000, MOST_PAUSES = 3000 };
    g_autofree char *top = cache_folder(), *path = g_build_filename(top, "claims", NULL);
    g_autofree char *digits = g_strndup(key, PLACE_DIGITS);
    g_mkdir_with_parents(top, 0700);
    const int claims = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    const struct flock byte = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = g_ascii_strtoll(digits, NULL, 16), .l_len = 1};
    for (int pauses = 0; claims >= 0 && pauses < MOST_PAUSES && fcntl(claims, F_SETLK, &byte) != 0 &&
                         (errno == EAGAIN || errno == EACCES);
         pauses++)
        g_usleep(PAUSE_MICROSECONDS);
    return claims;
}

typedef struct entry {
    char *path;
    guint64 bytes;
    time_t last_use;
} entry;

static void entry_clear(gpointer data)
{
    g_free(((entry *)data)->path);
}

/* Drafts that a killed build left count too: their names start with a key. Other files are not ours. */
static GArray *list_entries(cache_shelf first, cache_shelf end)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_array_set_clear_func(entries, entry_clear);
    for (cache_shelf shelf = first; shelf < end; shelf++) {
        g_autofree char *folder = path_of(shelf, NULL);
        g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
        for (const char *name; names && (name = g_dir_read_name(names));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            GStatBuf facts;
            if (strspn(name, "0123456789abcdef") != KEY_LENGTH || g_lstat(path, &facts) != 0)
                continue;
            const entry found = {g_steal_pointer(&path), (guint64)facts.st_size, facts.st_mtime};
            g_array_append_val(entries, found);
        }
    }
    return entries;
}

static gint latest_first(gconstpointer first, gconstpointer second)
{
    const time_t one = ((const entry *)first)->last_use, other = ((const entry *)second)->last_use;
    return (one < other) - (one > other);
}

void cache_trim(void)
{
    g_autoptr(GArray) entries = list_entries(0, CACHE_SHELF_COUNT);
    g_array_sort(entries, latest_first);
    guint64 bytes = 0;
    for (guint i = 0; i < entries->len; i++)
        if ((bytes += g_array_index(entries, entry, i).bytes) > CACHE_MOST_BYTES)
            g_remove(g_array_index(entries, entry, i).path);
}

cache_usage cache_measure(cache_shelf shelf)
{
    g_autoptr(GArray) entries = list_entries(shelf, shelf + 1);
    cache_usage usage = {.entries = entries->len};
    for (guint i = 0; i < entries->len; i++)
        usage.bytes += g_array_index(entries, entry, i).bytes;
    return usage;
}

gboolean cache_clear(GError **error)
{
    g_autoptr(GArray) entries = list_entries(0, CACHE_SHELF_COUNT);
    for (guint i = 0; i < entries->len; i++) {
        const char *path = g_array_index(entries, entry, i).path;
        if (g_remove(path) != 0 && errno != ENOENT)
            return command_fail(error, "cannot remove %s: %s", path, g_strerror(errno));
    }
    return TRUE;
}
