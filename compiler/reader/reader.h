/* Reads a process from a directory's Fortran, by running it on unknowns. */
#ifndef MADWARP_COMPILER_READER_READER_H
#define MADWARP_COMPILER_READER_READER_H

#include "compiler/process.h"

enum { MOST_ARGUMENTS = 128 };

typedef struct reader {
    machine *machine;
    process *process;
    const char *folder; /* the P directory */
    const char *number; /* the n of SMATRIXn */
    memo *routines;     /* what each routine, with given scalar arguments, turned out to be */
} reader;

/* process.c. `model` is a table from names to source_routine, of what the matrix element may call. */
process *read_process(workspace *space, const char *path, const char *number, GHashTable *model);
/* "name digest" for each routine that the machine has read: the exact digest of its outline. */
void list_sources(const machine *from, GPtrArray *sources);
/* Gives a variable, if the routine has it, a value for this compilation. */
void reader_fix(reader *self, unit *owner, const char *name, value fixed);
/* Cells that hold a four-momentum for each external leg. */
value *reader_momenta(reader *self);
/* Where to keep what was learnt from a call. An argument with a mark is known by that, any other but the last
 * by its value. */
void **reader_recall(reader *self, const char *routine, const reference *arguments, const guint *marks,
                     guint count);

/* sum.c. `routines` are those of the matrix element's own file. */
void check_helicity_sum(reader *self, GHashTable *routines);
/* Once the process is read: SMATRIXn clears all that MATRIXn adds to. */
void check_cleared_sums(reader *self, GHashTable *routines);

/* amplitudes.c runs MATRIXn, and channels.c GET_CHANNEL_CUT. */
void read_amplitudes(reader *owner);
void read_channels(reader *self, const unit *smatrix);

/* wavefunction.c. The call's first argument is the leg's momentum and its last the result. `helicity` is the
 * place of that argument, or 0 if there is none. */
const wavefunction *read_wavefunction(reader *self, const char *routine, const reference *arguments,
                                      guint count, guint leg, guint helicity);
/* How many components a routine set, after the two that hold the momentum. */
guint wavefunction_length(reader *self, const value *cells);
void wavefunction_pack_momentum(value *cells, const scalar *momentum);

/* vertex.c. `inputs` holds the branch of each argument that is a wavefunction, and NULL for the others. */
const branch *read_vertex(reader *self, const char *routine, const reference *arguments,
                          const branch *const *inputs, guint count, gboolean is_amplitude);

/* The cells of a vertex's leg, which hold unknowns. */
reference unknown_wavefunction(scalar_graph *graph, guint leg, guint component_count);

/* A current's routine, run with INPUT_MASS for its mass and without dividing by its denominator. */
typedef struct split_routine {
    guint child_count, component_count;
    complex_scalar mass, denominator;
    complex_scalar whole[PLAN_MOST_COMPONENTS], numerator[PLAN_MOST_COMPONENTS];
} split_routine;

/* propagator.c. If the routine is a vertex followed by a known kind of propagator, returns that propagator
 * and leaves the vertex's components in `amputated`. If not, returns NULL and leaves the whole there. */
const vertex *separate_propagator(reader *self, const split_routine *routine, complex_scalar *amputated);
/* The vertex whose last leg is contracted with `components`. */
complex_scalar close_vertex(scalar_graph *graph, const complex_scalar *components, guint count,
                            guint last_leg);
/* The sum of the momenta of a vertex's first legs. */
void total_momentum(scalar_graph *graph, guint leg_count, scalar *total);

#endif
