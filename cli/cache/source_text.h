/* A Fortran file's part in a key of the cache. */
#ifndef MADWARP_CLI_CACHE_SOURCE_TEXT_H
#define MADWARP_CLI_CACHE_SOURCE_TEXT_H

#include <glib.h>

/* `text` ends with a null character, which `size` does not count. */
void cache_key_add_source(GChecksum *key, const char *text, gsize size);

/* A key from `salt` and the files at `paths`, which end with NULL. NULL if one cannot be read. */
char *cache_key_of_sources(const char *salt, const char *const *paths, GError **error);

#endif
