/* The state of each SMATRIXn, which decides the route of a call: whether the kernel or the Fortran answers
 * it. That depends only on the calls before it, so it is the same at every batch size.
 *
 *     LEARNING --> COMPARING --> KERNEL
 *                      |           |
 *                      +-----------+--> FORTRAN */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_EVALUATOR_H
#define MADWARP_FORTRAN_IFACE_DRIVER_EVALUATOR_H

#include "fortran_iface/driver/helicities.h"
#include "fortran_iface/driver/queue.h"

/* An evaluator's state is the route that its calls usually take. */
typedef enum madwarp_route {
    MADWARP_ROUTE_LEARNING,  /* unrecycled Fortran is finding its live helicities */
    MADWARP_ROUTE_COMPARING, /* the Fortran answers, and the kernel must agree */
    MADWARP_ROUTE_KERNEL,
    MADWARP_ROUTE_FORTRAN,
} madwarp_route;

/* One SMATRIXn, or one mirror of it where the live helicities depend on the mirror. */
typedef struct madwarp_evaluator {
    struct madwarp_evaluator_set *set;
    const madwarp_host_matrix *matrix;
    int mirror;                   /* from 0 */
    madwarp_route after_learning; /* the state, whenever madevent's own counts say that learning is over */
    madwarp_queue *queue;         /* opened when first needed */

    long learning_calls;
    long goodhel_version; /* of the live helicities that the kernel has, or 0 if it has all */

    int agreeing_points, agreeing_zeros; /* the second counts picked helicities that vanish on both sides */
    int zeros_in_a_row;                  /* compared points at which the sum over helicities vanishes */
    unsigned char *channel_states;       /* [picked helicity, or 0 for their sum][channel] */

    int rollbacks; /* batches that were made again because of one of its events */
} madwarp_evaluator;

typedef struct madwarp_evaluator_set {
    madwarp_evaluator *members; /* [matrix][mirror] */
    int count;
    madwarp_helicity_source helicity_source;
    long goodhel_version; /* rises with each call that may add to GOODHEL, which subprocesses can share */
    bool has_helicity_grid;
    long on_kernels, in_fortran; /* answers given so far */
} madwarp_evaluator_set;

/* Reports each fallback that is known at the start of the job. Returns the queue of the first subprocess that
 * has a kernel, or NULL. */
const madwarp_queue *madwarp_evaluators_open(madwarp_evaluator_set *set);
void madwarp_evaluators_close(madwarp_evaluator_set *set);

/* For the mirror that madevent has chosen. */
madwarp_evaluator *madwarp_evaluator_for(const madwarp_evaluator_set *set, int matrix);

madwarp_route madwarp_evaluator_state(const madwarp_evaluator *self);

/* The state, unless this call is an exception to it. */
madwarp_route madwarp_evaluator_route(madwarp_evaluator *self, const madwarp_call *call);

/* Opens the queue if need be. False if there is no kernel to use, and then the state is FORTRAN. */
bool madwarp_evaluator_has_kernel(madwarp_evaluator *self);

/* What the kernel's sums over helicities take in. */
typedef enum madwarp_summed { MADWARP_SUM_LIVE, MADWARP_SUM_ALL } madwarp_summed;

/* Adds an event to the queue, and returns its slot. */
size_t madwarp_evaluator_enqueue(madwarp_evaluator *self, const madwarp_call *call, double random,
                                 madwarp_summed summed);

/* The Fortran's own counts and flags for this subprocess and mirror. It needs the queue. */
madwarp_helicity_filter madwarp_evaluator_filter(const madwarp_evaluator *self);

/* Compares an evaluated slot with what the Fortran has just given for that call, and changes the state
 * accordingly. The slot's results are lost. */
void madwarp_evaluator_compare(madwarp_evaluator *self, const madwarp_call *call, size_t slot,
                               madwarp_answer fortran, madwarp_summed summed);

/* Whether at most one more point has to agree. */
bool madwarp_evaluator_is_nearly_confirmed(const madwarp_evaluator *self);

#endif
