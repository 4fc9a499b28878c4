/* Builds a directory's kernels: runs the compiler on each subprocess, then the C compiler on what it emits.
 */
#ifndef MADWARP_CLI_KERNELS_KERNELS_H
#define MADWARP_CLI_KERNELS_KERNELS_H

#include "cli/directory/directory.h"
#include "vector_inc/settings.h"

/* What the output folder holds afterwards. The report is a key file with one group for each subprocess's
 * name: `compiled` is true or false, and then `reason` says "file:line: why". Otherwise `sources` and
 * `has_threshold` are as in compiler.h. */
#define KERNELS_ARCHIVE "libmadwarp_kernels.a"
#define KERNELS_REPORT "kernels.ini"
#define KERNELS_DUMP "passes.txt"

typedef struct kernels_options {
    /* Comma-separated, as madwarp.h names them; gpu is each that this build has. NULL is auto, which is all.
     */
    const char *backends;
    const char *precisions;      /* comma-separated; NULL for double */
    const char *disabled_passes; /* comma-separated; NULL for none */
    gboolean dumps_passes;       /* into KERNELS_DUMP */
} kernels_options;

/* Writes the archive and the report into `output`, which is made if need be, and returns the report. With a
 * NULL `output` it only finds out what would be compiled. A subprocess that stays in Fortran is no error,
 * and has no symbols in the archive. */
GKeyFile *kernels_build(const directory *source, const char *output, const kernels_options *options,
                        GError **error);

/* Fails if this build of madwarp lacks the backend of these settings. */
gboolean kernels_check_backend(const madwarp_settings *settings, GError **error);

/* Runs the compiler, but no C compiler, and returns the report. The plans wait under `output`. */
GKeyFile *kernels_plan_ahead(const directory *source, const char *output, GError **error);

/* kernels_build() with the default passes, from the plans that wait, if their sources had this `stamp` (see
 * stamp.h). They serve only once. */
GKeyFile *kernels_build_planned(const directory *source, const char *output, const kernels_options *options,
                                GKeyFile *stamp, GError **error);
void kernels_forget_plans(const char *output);

/* Why the report leaves the subprocess in Fortran, or NULL. */
char *kernels_refusal(GKeyFile *report, const subprocess *of);

/* A list of backends or precisions as the user typed it, in the form of kernels_options; NULL if empty. */
char *kernels_list(madwarp_key key, const char *text);

#endif
