/* Codelets: short straight-line programs taken out of expressions. Equal ones are kept once for a whole
 * directory. */
#ifndef MADWARP_COMPILER_EMIT_CODELET_H
#define MADWARP_COMPILER_EMIT_CODELET_H

#include "compiler/scalar.h"

typedef struct codelet {
    guint number;
    plan_stage stage;
    guint operand_count, result_size, flops;
    guint instruction_count;
    const plan_instruction *instructions;
} codelet;

typedef struct codelet_library {
    workspace *space;
    GPtrArray *codelets;
    memo *known;
} codelet_library;

codelet_library *codelet_library_new(workspace *space);
/* Appends an instruction, and returns the argument that refers to its result. */
guint codelet_put(GArray *instructions, plan_operation operation, guint a, guint b, guint c);
/* Returns the codelet with these instructions, to which it appends a mark. */
const codelet *codelet_library_add(codelet_library *library, plan_stage stage, GArray *instructions,
                                   guint operand_count, guint result_size);

/* A codelet, and what it must be given to compute the expressions that it was taken from. */
typedef struct excerpt {
    const codelet *codelet;
    /* Of scalar: an input of the item, a boundary node, or SCALAR_ZERO for the invariants. */
    GArray *operands;
    GArray *invariants; /* of scalar: what a current's codelet needs that is the same for every helicity */
} excerpt;

/* `boundary`, which may be NULL, is a set of unsigned nodes that are loaded rather than computed. */
excerpt excerpt_expressions(codelet_library *library, scalar_graph *graph, plan_stage stage,
                            const scalar *results, guint count, GHashTable *boundary);

/* print.c: the C source of all the codelets. */
char *codelet_library_print(const codelet_library *library);

#endif
