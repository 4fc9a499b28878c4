/* The compiler: from a directory's Fortran to one library of codelets, and a plan for each matrix element. */
#ifndef MADWARP_COMPILER_COMPILER_H
#define MADWARP_COMPILER_COMPILER_H

#include <glib.h>

typedef struct compiler compiler;

/* `disabled_passes` is NULL or a comma-separated list. Fails only if that names no pass. */
compiler *compiler_new(const char *directory_path, const char *disabled_passes, GError **error);
void compiler_free(compiler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiler, compiler_free)

/* What comes of one matrix element. The compiler owns it. */
typedef struct compiled {
    const char *refusal; /* "file:line: why" if it stays in Fortran, and then the rest is NULL */
    GBytes *plan;
    const char *parameter_source; /* C that defines madwarp_parameters_NAME */
    const char *parameter_names;  /* C strings with commas between, and a last NULL */
} compiled;

/* `number` is the n of SMATRIXn in the file at `path`. */
compiled compiler_add(compiler *self, const char *name, const char *path, const char *number);

/* The C source of the codelets that the plans so far call. Free it with g_free(). */
char *compiler_codelet_source(const compiler *self);

#endif
