/* The compiler: from a directory's Fortran to one library of codelets, and a plan for each matrix element. */
#ifndef MADWARP_COMPILER_COMPILER_H
#define MADWARP_COMPILER_COMPILER_H

#include <glib.h>

typedef struct compiler compiler;

/* `disabled_passes` is NULL or a comma-separated list. Fails only if that names no pass. */
compiler *compiler_new(const char *directory_path, const char *disabled_passes, GError **error);
/* Whether the directory has a MadGraph 4 model, which gets no kernel and has no ident_card.dat. */
gboolean compiler_meets_old_model(const char *directory_path);
void compiler_free(compiler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(compiler, compiler_free)

/* From now on, compiler_add() appends its intermediate form to `text` after each pass. NULL stops that. */
void compiler_dump_passes(compiler *self, GString *text);

/* What comes of one matrix element. The compiler owns it. */
typedef struct compiled {
    const char *refusal; /* "file:line: why" if it stays in Fortran, and then the rest is NULL */
    GBytes *plan;
    const char *parameter_source; /* C that defines madwarp_parameters_NAME */
    const char *parameter_names;  /* C strings with commas between, and a last NULL */
    const char *const *sources;   /* "name digest" for each routine that it was read from, and a last NULL */
    gboolean has_threshold;       /* a vertex branches on momenta */
} compiled;

/* `number` is the n of SMATRIXn in the file at `path`. */
compiled compiler_add(compiler *self, const char *name, const char *path, const char *number);

/* What a comparison of recycled code with its original has found. The compiler owns it. */
typedef struct recycling {
    const char *refusal; /* "file:line: why" unless the two are the same matrix element */
    /* The routines read on each side, as `compiled` lists them. */
    const char *const *originals, *const *sources;
    gboolean drops_diagram; /* MadGraph has found one to vanish in all helicities, at its few points */
} recycling;

/* `path` is that of matrixN_optim.f, or of the template from which a launch will make it. */
recycling compiler_compare_recycled(compiler *self, const char *original_path, const char *path,
                                    const char *number);

/* Fortran that gives the results of the recycled file, to rounding, and is as short as the original. NULL
 * unless the comparison holds. Free it with g_free(). */
char *compiler_roll_up(const compiler *self, const char *original_path, const char *path, const char *number);

/* The C source of the codelets that the plans so far call. Free it with g_free(). */
char *compiler_codelet_source(const compiler *self);

#endif
