/* The user's cache of what builds have made, under XDG_CACHE_HOME/madwarp. An entry is named by a checksum of
 * all that went into it, and ends with a checksum of that name and its contents. So one that is damaged or
 * misplaced is only missing. A cache that cannot be written only costs time. */
#ifndef MADWARP_CLI_CACHE_STORE_H
#define MADWARP_CLI_CACHE_STORE_H

#include <glib.h>

/* Each is a folder. */
typedef enum cache_shelf { CACHE_OBJECTS, CACHE_KERNELS, CACHE_RECYCLED, CACHE_SHELF_COUNT } cache_shelf;

enum { CACHE_MOST_BYTES = 500 * 1000 * 1000 };

const char *cache_shelf_name(cache_shelf shelf);
char *cache_folder(void);

/* Adds a part to the checksum that becomes a key. Parts never run into each other. `size` may be -1. */
void cache_key_add(GChecksum *key, const char *part, gssize size);

/* `key` is a SHA-256 in hexadecimal. NULL if there is no sound entry. */
GBytes *cache_take(cache_shelf shelf, const char *key);
void cache_put(cache_shelf shelf, const char *key, GBytes *contents);

/* Waits while another process makes that entry. Returns a file descriptor to close(), or -1. */
int cache_claim(const char *key);

/* Removes the entries that have gone unused for longest, until the rest fit in CACHE_MOST_BYTES. */
void cache_trim(void);

typedef struct cache_usage {
    guint entries;
    guint64 bytes;
} cache_usage;

cache_usage cache_measure(cache_shelf shelf);
gboolean cache_clear(GError **error);

#endif
