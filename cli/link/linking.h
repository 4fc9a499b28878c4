/* What the steps of `madwarp link` share. It runs in a P directory, and its paths start from there. */
#ifndef MADWARP_CLI_LINK_LINKING_H
#define MADWARP_CLI_LINK_LINKING_H

#include "cli/directory/attachment.h"
#include "cli/link/symbols.h"
#include "cli/trust/verdicts.h"

#define LINKING_HOME "../../" ATTACHMENT_HOME
#define LINKING_KERNELS LINKING_HOME "/" ATTACHMENT_KERNELS
#define LINKING_DIMENSIONS LINKING_HOME "/host_dimensions.f"
#define LINKING_HOOKS "libmadwarp_hooks.a"

/* A COMMON block, a member of one, or a SAVEd variable, for the host table. */
typedef struct linked_block {
    char *name, *symbol;
    guint64 size;
    const char *role;
    guint64 offset; /* from the symbol */
} linked_block;

typedef struct linked_object {
    const char *file; /* as the command names it */
    char *member;     /* NULL unless the file is an archive */
    char *digest;
    GKeyFile *note; /* NULL if it has none */
} linked_object;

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
    const char *hooks;  /* their archive, or a copy in which some give way */

    program *routines;
    GKeyFile *verdicts; /* NULL until they are reached */
} linking;

/* fresh_kernels.c. Builds the directory's kernels unless they are fresh, and returns their checksum. */
char *linking_update_kernels(linking *self, GError **error);
/* Makes them count as stale. */
void linking_forget_kernels(void);

/* objects.c. An array of linked_object, in the command's order. */
GPtrArray *linking_note_objects(const linking *self, GError **error);
/* Whether one of them was compiled with reduced optimisation, and the settings or the verdicts now speak
 * against that. */
gboolean linking_needs_optimising(const linking *self, const GPtrArray *objects);

/* linked_program.c */
program *linking_read_program(const linking *self, const GPtrArray *objects, GError **error);

/* Whether MadGraph may send the directory's jobs to other machines. */
gboolean linking_may_use_cluster(void);

/* hooks.c. Copies each object that holds a hooked routine, and finds the blocks. */
gboolean linking_hook_routines(linking *self, GError **error);

/* Whether the hook takes the place of the routine or module of that name. */
gboolean linking_is_hooked(const linking *self, const char *name);

/* table.c. Returns the C source of the P directory's madwarp_host. */
char *linking_table_source(const linking *self, GError **error);

#endif
