/* The events that wait for one kernel, and their results in the form that SMATRIXn leaves them. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_QUEUE_H
#define MADWARP_FORTRAN_IFACE_DRIVER_QUEUE_H

#include "fortran_iface/host/releases.h"
#include "madwarp.h"

/* What SMATRIXn returns. The two choices are 0 in a release that leaves HEL_BUFF and JAMP2 instead. */
typedef struct madwarp_answer {
    double value;
    int helicity, colour;
} madwarp_answer;

/* What an event needs besides the bridge's arrays. */
typedef struct madwarp_slot {
    size_t trial; /* its place in the driver's batch */
    double jacobian;
    double colour_random; /* this and the rest are what SELECT_COLOR would have seen */
    int iconfig, igraph, ivec;
} madwarp_slot;

typedef struct madwarp_queue {
    const madwarp_host_matrix *matrix;
    madwarp_bridge *bridge;
    bool has_moved; /* to another backend */
    size_t legs, rows, flows, diagrams, parameter_count;
    long lanes;
    bool fixes_helicity;  /* events bring their own, as under nhel=1 without recycling */
    double *polarisation; /* one factor a row of NHEL */
    int *live;            /* one flag a row, as the bridge has them */
    char *helicity_texts; /* HEL_BUFF for no helicity, then for each row */

    size_t count, capacity;
    size_t evaluated; /* of the slots that wait for a batch, those before this one have results */
    double *momenta, *parameters, *randoms, *matrix_elements, *colour_weights, *channel_weights;
    int *channels, *helicities, *fixed_helicities;
    madwarp_slot *slots;
} madwarp_queue;

/* Opens the kernel with the job's settings. NULL, and the reason, if it cannot stand in for this SMATRIXn.
 * A backend or precision that the user named and that is missing ends the job. */
madwarp_queue *madwarp_queue_open(const madwarp_host_matrix *matrix, madwarp_error *reason);

/* It may be NULL. */
void madwarp_queue_close(madwarp_queue *queue);

/* Limits the sums to the rows whose Fortran LOGICAL is true; NULL means all. No event may be waiting. */
void madwarp_queue_set_live(madwarp_queue *queue, const int *goodhel);

/* The diagram whose channel weight the call asks for. */
int madwarp_queue_channel(const madwarp_queue *queue, const madwarp_call *call);

/* Adds an event with the couplings and the channel that madevent holds now, and returns its slot. */
size_t madwarp_queue_add(madwarp_queue *queue, const madwarp_call *call, double random);

/* The slot's results stay readable until the next event is added. */
static inline void madwarp_queue_drop_last(madwarp_queue *queue)
{
    queue->count--;
}

static inline void madwarp_queue_clear(madwarp_queue *queue)
{
    queue->count = queue->evaluated = 0;
}

void madwarp_queue_evaluate(madwarp_queue *queue, size_t first, size_t count);

/* False if the result is not finite, or no helicity or channel has weight: stock code takes other paths then.
 */
bool madwarp_queue_is_regular(const madwarp_queue *queue, size_t slot);

/* SMATRIXn's ANS. */
double madwarp_queue_value(const madwarp_queue *queue, size_t slot);

/* Also sets HEL_BUFF and JAMP2, where madevent has them. */
madwarp_answer madwarp_queue_deliver(const madwarp_queue *queue, size_t slot);

/* Whether the slot has the helicity, and the colour if SMATRIXn returns one, that the Fortran has just
 * chosen. */
bool madwarp_queue_has_choices(const madwarp_queue *queue, size_t slot, madwarp_answer fortran);

#endif
