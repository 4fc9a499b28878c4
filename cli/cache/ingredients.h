/* All that decides what a Fortran compilation makes: the compiler, its options, the source, the files that it
 * includes and the modules that it uses. The directory's own path is no part of it, unless the object holds
 * that. */
#ifndef MADWARP_CLI_CACHE_INGREDIENTS_H
#define MADWARP_CLI_CACHE_INGREDIENTS_H

#include "cli/cache/compilation.h"

typedef struct ingredients ingredients;

/* Asks the compiler what it would run for `words`, the command that `of` was read from. NULL if that is more
 * than gfortran on one fixed-form file of the present folder, with options that read and write no other file.
 * `salt` goes into the key. */
ingredients *ingredients_new(const compilation *of, char **words, const char *salt);
void ingredients_free(ingredients *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ingredients, ingredients_free)

/* A key for the cache, from the files as they are now. NULL if it cannot tell which files count. */
char *ingredients_key(ingredients *self);

/* After ingredients_key(): the names of the files that the compilation writes, with the object first. */
const GPtrArray *ingredients_products(const ingredients *self);

#endif
