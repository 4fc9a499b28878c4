/* Stands in for SMATRIXn: decides for each call whether the kernel or the Fortran answers it. That depends
 * only on the calls before it, so it is the same at every batch size. */
#ifndef MADWARP_FORTRAN_IFACE_MADEVENT_MATRIX_H
#define MADWARP_FORTRAN_IFACE_MADEVENT_MATRIX_H

#include "fortran_iface/madevent/queue.h"

#include <stdint.h>

#define MADWARP_NO_TRIAL SIZE_MAX

/* Where the answer to a request will be. */
typedef struct madwarp_ticket {
    struct madwarp_evaluator *evaluator; /* NULL if the answer was found at once, and kept */
    size_t slot;
} madwarp_ticket;

typedef struct madwarp_matrix_summary {
    const char *backend; /* "fortran" if no subprocess has a kernel */
    long lanes;
    long on_kernels, in_fortran;    /* answers given so far */
    long warp_batches, warp_events; /* those that came through SMATRIXn_MULTI */
} madwarp_matrix_summary;

/* Reports each fallback that is known at the start of the job. */
void madwarp_matrix_start(void);

/* Closes the kernels, so that no thread is still opening a GPU when the program ends. */
void madwarp_matrix_stop(void);
const madwarp_matrix_summary *madwarp_matrix_summarise(void);

/* Does what SMATRIXn does. */
void madwarp_matrix_now(int matrix, const madwarp_call *call);

/* Whether requests may be made. They never may where that would change the order of random numbers. */
bool madwarp_matrix_takes_requests(void);

/* Draws the random numbers that SMATRIXn would, and leaves the rest for later if it can. Returns false if
 * the trial has changed state that cannot be rolled back: it must then be the last of its batch. */
bool madwarp_matrix_request(int matrix, const madwarp_call *call, size_t trial, madwarp_ticket *ticket);

/* Answers all requests. Returns the first trial in which SMATRIXn would have drawn other random numbers
 * than its request did, or MADWARP_NO_TRIAL. */
size_t madwarp_matrix_evaluate(void);

/* Also sets HEL_BUFF and JAMP2, where madevent has them. Tickets are served in the order of their requests.
 */
madwarp_answer madwarp_matrix_serve(madwarp_ticket ticket);

/* Forgets all requests. */
void madwarp_matrix_clear(void);

#endif
