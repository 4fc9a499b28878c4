/* The cache's entries for Fortran: an object, the modules that were written with it, and its note. */
#ifndef MADWARP_CLI_CACHE_OBJECTS_H
#define MADWARP_CLI_CACHE_OBJECTS_H

#include <glib.h>

/* In both, `products` are the names of the object and then of its modules, in the present folder. */

/* Writes them, and returns the note. NULL if they must be compiled. */
GKeyFile *cached_object_take(const char *key, const GPtrArray *products);

void cached_object_put(const char *key, const GPtrArray *products, GKeyFile *note);

#endif
