/* The symbols of the objects and archives that a link command names. */
#ifndef MADWARP_CLI_LINK_SYMBOLS_H
#define MADWARP_CLI_LINK_SYMBOLS_H

#include <glib.h>

typedef struct symbol {
    char *name, *section;
    char *file;   /* as the command names it */
    char *member; /* NULL unless the file is an archive */
    char kind;    /* nm's letter: T a routine, C a COMMON block, D one with DATA, b or d a SAVEd variable, U
                     undefined */
    guint64 address, size;
} symbol;

/* Returns the symbols that `files` define or use, in their order. */
GPtrArray *symbols_read(const GPtrArray *files, GError **error);

/* Those of one object. They still belong to `symbols`. */
GPtrArray *symbols_of_object(const GPtrArray *symbols, const char *file, const char *member);

/* Those of the libraries that a link command names by their path or in a folder, other than `inputs`. */
GPtrArray *symbols_of_libraries(char **command, const GPtrArray *inputs);

/* The name by which Fortran knows a symbol: a routine's, a block's or a module's. */
char *symbols_fortran_name(const char *symbol_name);

/* The definition of a routine that the linker would take, or NULL. */
const symbol *symbols_find_routine(const GPtrArray *symbols, const char *name);

/* The SAVEd variable of this name in the object that holds `neighbour`; NULL unless there is exactly one. */
const symbol *symbols_find_local(const GPtrArray *symbols, const symbol *neighbour, const char *variable);

#endif
