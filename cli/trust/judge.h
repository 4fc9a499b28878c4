/* What the rules of trust share. Each rule returns NULL if the source shows that a speed-up is safe, and
 * otherwise a sentence that names the routine in the way, and its file. */
#ifndef MADWARP_CLI_TRUST_JUDGE_H
#define MADWARP_CLI_TRUST_JUDGE_H

#include "cli/trust/accesses.h"
#include "cli/trust/verdicts.h"

/* The routines of the loop of MadGraph 3.6 and later that run only under madwarp_driver=madevent. */
#define VECTOR_LOOP "dsig_vec update_scale_coupling_vec prepare_grouping_choice select_grouping"

typedef struct judge {
    const program *of;
    GPtrArray *all, *loop; /* what the program can reach, and what its event loop can */
    GPtrArray *ahead,
        *later;             /* what the driver runs ahead of the matrix elements, and what runs after them */
    GHashTable *understood; /* the routines that kernels have been read from */
} judge;

/* purity.c */
/* Whether the routine is neither known nor read into a kernel. */
gboolean judge_is_strange(const judge *self, const routine *of);
/* A routine of the model, which computes couplings for whichever parameters it has. */
gboolean routine_is_model(const routine *self);
char *judge_known(const GPtrArray *routines);
char *judge_pure(const judge *self, const GPtrArray *routines);
/* Adds the helpers that the strange routines among these call. */
GPtrArray *judge_strangers(const judge *self, const GPtrArray *routines);

/* interference.c */
/* No strange routine among these may read what a speed-up leaves unwritten. */
char *judge_hidden(const judge *self, const GPtrArray *routines, const accesses *hidden);
/* No strange routine of the loop may write what it reads only once, itself or through any callee but
 * `harmless` ones. */
char *judge_cached(const judge *self, const accesses *cached, const char *harmless);

/* batches.c. Adds the COMMON blocks that the driver must keep for each event, beyond the usual, to a set. */
char *judge_batches(const judge *self, GHashTable *kept);

/* standins.c */
char *judge_standin(const judge *self, madwarp_feature feature);
/* What no decision of the user's can mend: the compiler's options let the Fortran round in its own way. */
char *judge_rounding(const judge *self, madwarp_feature feature);

/* kernel.c. The first says whether the kernel is the linked matrix element, and adds to `understood`. The
 * second says whether the rest of the program leaves it so. */
char *judge_matrix(judge *self, const subprocess *of, GKeyFile *kernels, compiler *reader);
char *judge_surroundings(const judge *self, const subprocess *of);
/* What no decision of the user's can mend: the hook could not stand in for SMATRIXn. */
char *judge_arguments(const judge *self, const subprocess *of);

#endif
