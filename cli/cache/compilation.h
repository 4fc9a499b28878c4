/* A command with which a makefile calls a compiler. */
#ifndef MADWARP_CLI_CACHE_COMPILATION_H
#define MADWARP_CLI_CACHE_COMPILATION_H

#include "compiler/fortran/syntax/source.h"

typedef struct compilation {
    const char *source, *object; /* NULL unless the command names them */
    gboolean links, preprocesses;
    guint source_count;
    GPtrArray *options; /* the compiler's words, without the files, and a last NULL */
    GPtrArray *folders;
    source_dialect dialect;
} compilation;

/* `words` end with NULL, and must outlast the result. */
compilation compilation_read(char **words);
void compilation_clear(compilation *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compilation, compilation_clear)

/* The path of the object, for a command that has a source. */
char *compilation_object(const compilation *self);

#endif
