/* Writes a plan: the arrays of plan/format.h, as they grow. */
#ifndef MADWARP_COMPILER_EMIT_EMITTER_H
#define MADWARP_COMPILER_EMIT_EMITTER_H

#include "compiler/emit/codelet.h"
#include "compiler/intermediate.h"

typedef struct emitter {
    const process *process;
    workspace *space;
    codelet_library *library;
    gboolean skips_zeros;
    guint flow_count;
#define SECTION(type, name) GArray *name;
    PLAN_SECTIONS(SECTION)
#undef SECTION
    GArray *used_parameters; /* of model_parameter, in the plan's order */
    memo *known_constants, *known_values, *known_maps, *variants;
    GHashTable *local_codelets, *expansions;
} emitter;

/* plan.c. Adds the parameters that the plan reads to `parameters`. */
GBytes *emit_plan(const intermediate *optimised, codelet_library *library, GArray *parameters);

/* value.c. Each returns an index into its section, and adds an entry only if there is no equal one. */
guint emit_constant(emitter *self, double complex constant);
guint emit_value(emitter *self, plan_value_kind kind, guint which, guint size, const plan_operand *operands,
                 guint count);
/* The value that holds a parameter, the run_card's tmin, or an external momentum. */
guint emit_input(emitter *self, scalar input);
/* Gives the operand for one of an excerpt's that emit_input() does not know. */
typedef plan_operand operand_function(emitter *self, scalar wanted, const void *data);
guint emit_excerpt(emitter *self, const excerpt *source, operand_function *provide, const void *data);

/* expand.c: a current, with a value for each of its helicity states. */
guint emit_current(emitter *self, const current *source);

/* colours.c. The codelets follow from the tables, which come first. A large process gets no flow codelet. */
void emit_colours(emitter *self, const colour_basis *basis, const colour_sum *sum);
plan_codelet emit_flow_codelet(emitter *self, plan_range pairings);
plan_codelet emit_colour_codelet(emitter *self, plan_stage stage);

/* channels.c: the channels, with values for their factors. */
void emit_channels(emitter *self);

#endif
