/* Recognises a leading-order madevent directory and lists its matrix elements. */
#ifndef MADWARP_CLI_DIRECTORY_DIRECTORY_H
#define MADWARP_CLI_DIRECTORY_DIRECTORY_H

#include <glib.h>

typedef struct subprocess {
    char *group;  /* its P directory: P1_gg_ttx */
    char *number; /* the n of SMATRIXn; empty in ungrouped output */
    char *name;   /* a C and Fortran identifier, unique in the directory: P1_gg_ttx_1 */
    char *source; /* the absolute path of matrixn_orig.f, matrixn.f or matrix.f */
} subprocess;

typedef struct directory {
    char *path;                /* absolute */
    GPtrArray *groups;         /* of char *: the P directories, as SubProcesses/subproc.mg lists them */
    GPtrArray *subprocesses;   /* of subprocess *, by group and then by number */
    const char *cleaned_group; /* one that has no matrix element source, as in a finished gridpack; or NULL */
} directory;

/* Reads and changes nothing else. Refuses what is no madevent directory, or is NLO or loop-induced. */
directory *directory_open(const char *path, GError **error);
/* The same, but accepts one whose sources were cleaned, which the check then refuses. */
directory *directory_open_any(const char *path, GError **error);
gboolean directory_check_sources(const directory *self, GError **error);
void directory_free(directory *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(directory, directory_free)

/* Those of one P directory, which still belong to `self`. */
GPtrArray *directory_subprocesses(const directory *self, const char *group);

/* The sorted absolute paths that match `patterns`, such as "Source/dsample.f P/matrix?.f". P is `group`. */
GPtrArray *directory_find(const directory *self, const char *group, const char *patterns);

#endif
