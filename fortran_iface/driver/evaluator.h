/* What matrix.c, which routes each call of SMATRIXn, shares with requests.c, which puts calls off. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_EVALUATOR_H
#define MADWARP_FORTRAN_IFACE_DRIVER_EVALUATOR_H

#include "fortran_iface/driver/queue.h"

enum { MIRRORS = 2 };

/* One SMATRIXn, or one mirror of it where the live helicities depend on the mirror. */
typedef struct madwarp_evaluator {
    const madwarp_host_matrix *matrix;
    int mirror; /* from 0 */
    bool stays_in_fortran;
    bool is_sifting;      /* the present call sums every helicity, live or not */
    madwarp_queue *queue; /* opened when first needed */
    size_t evaluated;     /* the slots before this one have results */
    long learning_calls, goodhel_version;
    int credit, zeros, misses;
} evaluator;

typedef enum route { ROUTE_LEARN, ROUTE_FORTRAN, ROUTE_COMPARE, ROUTE_KERNEL } route;

extern evaluator *madwarp_evaluators; /* [matrix][mirror] */

/* For the mirror that madevent has chosen. */
evaluator *madwarp_evaluator_for(int matrix);

route madwarp_evaluator_route(const evaluator *self);
route madwarp_evaluator_route_call(const evaluator *self, const madwarp_call *call);
madwarp_answer madwarp_evaluator_answer(route way, evaluator *self, const madwarp_call *call);

/* Draws the call's random number, and leaves it in the queue. The slot is delivered once it is evaluated. */
size_t madwarp_evaluator_defer(evaluator *self, const madwarp_call *call, size_t trial);
madwarp_answer madwarp_evaluator_deliver(const evaluator *self, size_t slot);

/* Before MadGraph 3.6, SMATRIXn draws the random number for the helicity itself: from RANMAR if it is
 * grouped. */
static inline bool draws_from_xran1(void)
{
    return !madwarp_host.has_vector_loop && !madwarp_host.is_grouped;
}

#endif
