/* Builds, in a scratch folder, one program for each subprocess that holds its kernels beside the directory's
 * own Fortran. The programs' fixed part is in program/. The directory is only read. */
#ifndef MADWARP_CLI_CHECK_HARNESS_H
#define MADWARP_CLI_CHECK_HARNESS_H

#include "cli/directory/directory.h"

/* What `check` and `bench` let the user choose. */
typedef struct harness_options {
    char *backends;
    char *precisions;
    char *disabled_passes;
    char *only; /* a pattern for the subprocesses' names */
    char *keep; /* a folder for the programs */
    int points;
} harness_options;

void harness_options_clear(harness_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(harness_options, harness_options_clear)

typedef struct harness {
    directory *source; /* with the chosen subprocesses only */
    const harness_options *options;
    char *backends;    /* comma-separated, or NULL for all */
    char *precisions;  /* comma-separated */
    gboolean is_timed; /* if so, the Fortran is optimised as the directory's own build does it */
    char *folder;
    GKeyFile *kernels;
    GString *defaulted; /* parameters that the param_card gives no number */
} harness;

harness *harness_open(const char *path, const harness_options *options, gboolean is_timed, GError **error);
void harness_close(harness *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(harness, harness_close)

/* Why the subprocess stays in Fortran, or NULL. Free it with g_free(). */
char *harness_refusal(const harness *self, const subprocess *of);

/* Builds the subprocess's program. Returns which Fortran is in it, in words. */
char *harness_build(const harness *self, const subprocess *of, GError **error);

/* Runs it as `MODE`, the shared options, `REST...`, and returns what it printed. `rest` ends with NULL. A
 * mismatch is no error. */
char *harness_run(const harness *self, const subprocess *of, const char *mode, const char *const *rest,
                  GError **error);

#endif
