/* What the steps of `madwarp link` share. It runs in a P directory, and its paths start from there. */
#ifndef MADWARP_CLI_LINK_LINKING_H
#define MADWARP_CLI_LINK_LINKING_H

#include "cli/attachment.h"
#include "cli/link/symbols.h"

#define LINKING_HOME "../../" ATTACHMENT_HOME
#define LINKING_KERNELS LINKING_HOME "/kernels"
#define LINKING_VERDICTS "verdicts.ini" /* a group for each feature, with `reason` if it stays off */

/* A COMMON block or SAVEd variable, for the host table. */
typedef struct linked_block {
    char *name, *symbol;
    guint64 size;
    const char *role;
} linked_block;

typedef struct linking {
    attachment *place;
    char *group;
    madwarp_settings built, in_force;

    char **command;     /* stock's: the compiler's words, -o, the program, and the rest */
    guint output_index; /* of the program's name */
    GPtrArray *inputs;  /* its objects, and those of its archives that the directory built */
    GPtrArray *symbols;

    GKeyFile *kernels;  /* the report of kernels.h */
    GHashTable *copies; /* from an object of the command to the copy that takes its place */
    GPtrArray *extras;  /* what to link besides: copies of archives' members, and flags */
    GArray *blocks;     /* of linked_block */
    char *refusals[MADWARP_FEATURE_COUNT];
} linking;

/* fresh_kernels.c. Builds the directory's kernels unless they are fresh, and returns their checksum. */
char *linking_update_kernels(linking *self, GError **error);

/* Whether MadGraph may send the directory's jobs to other machines. */
gboolean linking_may_use_cluster(void);

/* hooks.c. Copies each object that holds a hooked routine, and finds the blocks. */
gboolean linking_hook_routines(linking *self, GError **error);

/* The member of libbias.a, if that is a real bias module, or NULL. */
const symbol *linking_bias_module(const linking *self);

/* table.c. Returns the C source of the P directory's madwarp_host. */
char *linking_table_source(const linking *self, GError **error);

/* trial.c. Applies what earlier trials found. Returns the features that still need one, as a bit mask. */
guint64 linking_recall_verdicts(linking *self, GKeyFile *verdicts);

/* Tries those features with `program`. Returns whether all passed. */
gboolean linking_run_trials(linking *self, const char *program, guint64 features, GKeyFile *verdicts);

#endif
