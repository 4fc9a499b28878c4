/* The events that wait for one kernel, and their results in the form that SMATRIXn leaves them. */
#ifndef MADWARP_FORTRAN_IFACE_MADEVENT_QUEUE_H
#define MADWARP_FORTRAN_IFACE_MADEVENT_QUEUE_H

#include "fortran_iface/host.h"
#include "madwarp.h"

typedef struct madwarp_queue {
    const madwarp_host_matrix *matrix;
    madwarp_bridge *bridge;
    size_t legs, rows, flows, parameter_count;
    bool fixes_helicity;  /* events bring their own, as under nhel=1 without recycling */
    double *polarisation; /* one factor a row of NHEL */
    int *live;            /* one flag a row, as the bridge has them */
    char *helicity_texts; /* HEL_BUFF for no helicity, then for each row */

    size_t count, capacity;
    double *momenta, *parameters, *randoms, *jacobians, *matrix_elements, *colour_weights;
    int *channels, *helicities, *fixed_helicities;
    size_t *trials;
} madwarp_queue;

/* Opens the kernel with the job's settings. NULL, and the reason, if it cannot stand in for this SMATRIXn.
 * A backend or precision that the user named and that is missing ends the job. */
madwarp_queue *madwarp_queue_open(const madwarp_host_matrix *matrix, madwarp_error *reason);

/* Limits the sums to the rows whose Fortran LOGICAL is true. No event may be waiting. */
void madwarp_queue_set_live(madwarp_queue *queue, const int *goodhel);

/* Adds an event with the couplings and the channel that madevent holds now, and returns its slot. */
size_t madwarp_queue_add(madwarp_queue *queue, const double *momenta, double random, size_t trial);

void madwarp_queue_evaluate(madwarp_queue *queue, size_t first, size_t count);

/* False if the result is not finite or no helicity could be drawn: stock code takes other paths then. */
bool madwarp_queue_is_regular(const madwarp_queue *queue, size_t slot);

/* Sets HEL_BUFF and JAMP2, and returns ANS. */
double madwarp_queue_deliver(const madwarp_queue *queue, size_t slot);

/* Whether the slot's results are what the Fortran has just left, with `answer` as its ANS. */
bool madwarp_queue_agrees(const madwarp_queue *queue, size_t slot, double answer, madwarp_error *difference);

#endif
