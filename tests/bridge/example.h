/* What the bridge's tests share: the two processes of examples/top_pairs on each backend, random events, and
 * the results that the example's own Fortran gives them. */
#ifndef MADWARP_TESTS_BRIDGE_EXAMPLE_H
#define MADWARP_TESTS_BRIDGE_EXAMPLE_H

#include "madwarp.h"
#include "plan/format.h"
#include "plan/process.h"
#include "tests/bridge/backends.h"

enum { MOST_LEGS = 5, MOST_HELICITIES = 32, MOST_FLOWS = 6, MOST_DIAGRAMS = 16 };

/* Two vectors of the widest backend in single precision, and a ragged rest. */
enum { EVENT_COUNT = 37 };

typedef struct event {
    double momenta[MOST_LEGS][4];
    double mass, width, coupling;
    double helicity_random, colour_random;
    int channel, fixed_helicity;
} event;

/* Has no padding, so that memcmp() compares two of them. */
typedef struct result {
    double matrix_element, channel_weight, colour_weights[MOST_FLOWS];
    int helicity, colour;
} result;

typedef void smatrix_subroutine(const double *p, const double *rhel, const double *rcol, const int *channel,
                                const int *ivec, double *ans, int *ihel, int *icol);
typedef double matrix_function(const double *p, const int *nhel, const int *ic, double *amp2, double *jamp2,
                               const int *ivec);

typedef struct example {
    const char *name;
    int legs, helicities, flows, diagrams;
    int four_gluon_diagram; /* the one that is no channel, or 0 */
    const madwarp_process *(*process)(void);
    void (*copy_parameters)(int ivec, double *values);
    smatrix_subroutine *smatrix;
    matrix_function *matrix;
} example;

typedef struct fixture {
    const example *example;
    const char *backend, *precision;
    madwarp_bridge *bridge;
    GRand *random;
    event events[EVENT_COUNT]; /* random ones, with a channel each */
} fixture;

/* A batch whose arrays are on the heap and no longer than they must be, so that ASan sees any overrun. */
typedef struct packed_batch {
    madwarp_batch batch;
    GPtrArray *arrays;
} packed_batch;

/* Runs `test` for each process on each backend that this machine has, in double precision or in each one. */
void example_add_test(const char *name, void (*test)(fixture *));
void example_add_precision_test(const char *name, void (*test)(fixture *));

/* Tests that are added from now on run only on the backends that `wanted` takes. */
void example_limit_backends(gboolean (*wanted)(const char *backend));

madwarp_bridge *example_bridge(const fixture *self, const char *backend, const char *precision);

/* What rounding may do to a result: `in_double`, or more in the other precisions. */
double example_tolerance(const fixture *self, double in_double);

/* Every event has its own mass, width and coupling. */
event random_event(const fixture *self);

/* Sets the energies of the outgoing legs, the last one's momentum and the beams: in the centre of mass. */
void complete_event(const fixture *self, event *point);
void boost_event(event *point, int axis, double rapidity);

packed_batch pack_batch(const fixture *self, const event *events, size_t count);
void packed_batch_clear(packed_batch *packed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(packed_batch, packed_batch_clear)

/* Asserts success, and returns a new array with a result for each event. */
result *evaluate_batch(madwarp_bridge *bridge, const madwarp_batch *batch);
result *evaluate(const fixture *self, madwarp_bridge *bridge, const event *events, size_t count);

/* Gives the event's parameters to the Fortran, as entry `ivec`. */
void load_parameters(const event *point, int ivec);

/* Sums the Fortran's MATRIX1 as madwarp.h specifies; `live` and `weights` may be NULL. Chooses nothing. If
 * `squares` is not NULL, it gets each helicity's part of the sum. */
result fortran_sum(const fixture *self, const event *point, const int *live, const double *weights,
                   double *squares);

/* Compares the real numbers, relative to the unweighted matrix element or to the largest colour weight. */
void assert_close(const result *found, const result *expected, double tolerance);
void assert_identical(const result *found, const result *expected, size_t count);
void assert_fortran_agrees(const fixture *self, const event *events, const result *found, size_t count);

/* Gives the process a copy of its plan, which the caller may change and must free. */
plan_header *copy_plan(struct madwarp_process *process);

#endif
