/* The calls of SMATRIXn that the driver makes while it runs ahead, and has answered later. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_REQUESTS_H
#define MADWARP_FORTRAN_IFACE_DRIVER_REQUESTS_H

#include "fortran_iface/driver/queue.h"

/* Where the answer to a request will be. */
typedef struct madwarp_ticket {
    struct madwarp_evaluator *evaluator; /* NULL if the answer was found at once, and kept */
    size_t slot;
} madwarp_ticket;

/* Once, before the first request. */
void madwarp_requests_start(void);

/* Whether requests may be made. They never may where that would change the order of random numbers. */
bool madwarp_requests_are_allowed(void);

/* Draws the random numbers that SMATRIXn would, and leaves the rest for later if it can. Returns false if
 * the trial has changed state that cannot be rolled back: it must then be the last of its batch. */
bool madwarp_requests_add(int matrix, const madwarp_call *call, size_t trial, madwarp_ticket *ticket);

/* Answers all requests. Returns the first trial in which SMATRIXn would have drawn other random numbers
 * than its request did, or MADWARP_NO_TRIAL. */
size_t madwarp_requests_evaluate(void);

/* Also sets HEL_BUFF and JAMP2, where madevent has them. Tickets are served in the order of their requests.
 */
madwarp_answer madwarp_requests_serve(madwarp_ticket ticket);

/* Forgets all requests. */
void madwarp_requests_clear(void);

#endif
