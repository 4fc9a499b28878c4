/* The way of every call of SMATRIXn. Each step includes only those after it:
 *
 * 1. pipeline    takes the call at one of three entrances, and hands the answer back
 * 2. routes      follows the route that the call gets, and keeps the random numbers in step
 * 3. evaluator   holds the subprocess's state, which gives that route
 * 4. comparison  judges the kernel's result against the Fortran's; helicities does so for GOODHEL
 * 5. queue       turns calls into the bridge's arrays, and its results into SMATRIXn's
 *
 * None of them has state outside the madwarp_pipeline. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_PIPELINE_H
#define MADWARP_FORTRAN_IFACE_DRIVER_PIPELINE_H

#include "fortran_iface/driver/queue.h"

#include <stdint.h>

typedef struct madwarp_pipeline madwarp_pipeline;

typedef struct madwarp_pipeline_summary {
    const char *backend; /* "fortran" if no subprocess has a kernel */
    long lanes;
    long on_kernels, in_fortran;    /* answers given so far */
    long warp_batches, warp_events; /* those that came through SMATRIXn_MULTI */
} madwarp_pipeline_summary;

/* Reports each fallback that is known at the start of the job. */
madwarp_pipeline *madwarp_pipeline_open(void);

/* Closes the kernels too, so that no thread is still opening a GPU when the program ends. */
void madwarp_pipeline_close(madwarp_pipeline *self);

madwarp_pipeline_summary madwarp_pipeline_summarise(const madwarp_pipeline *self);

/* The first entrance does what SMATRIXn does. */
void madwarp_pipeline_answer(madwarp_pipeline *self, int matrix, const madwarp_call *call);

/* The second does what SMATRIXn_MULTI does. `first` has the first entry of each array. */
void madwarp_pipeline_answer_warps(madwarp_pipeline *self, int matrix, const madwarp_call *first, int count);

/* The third is for the driver while it runs ahead: it requests, evaluates, serves and clears, in this order.
 */

#define MADWARP_NO_TRIAL SIZE_MAX

/* Where the answer to a request is. */
typedef struct madwarp_ticket {
    enum { MADWARP_TICKET_QUEUED, MADWARP_TICKET_ANSWERED } state;
    struct madwarp_evaluator *evaluator;
    size_t place; /* in the evaluator's queue, or among the answers that are kept */
} madwarp_ticket;

/* False where requests would change the order of random numbers. */
bool madwarp_pipeline_takes_requests(const madwarp_pipeline *self);

/* Queues a call for the kernel, and answers any other at once. Returns false if the trial has changed state
 * that cannot be rolled back: it must then be the last of its batch. */
bool madwarp_pipeline_request(madwarp_pipeline *self, int matrix, const madwarp_call *call, size_t trial,
                              madwarp_ticket *ticket);

/* Tells the kernels that about this many events are to come, the requests in hand among them. Each hears of
 * all, since subprocesses share the cost of opening a GPU. The first also hears of the `other_flops` that
 * would follow it there. */
void madwarp_pipeline_expect(madwarp_pipeline *self, size_t events, double other_flops);

/* Returns the first trial whose queued call is one for the Fortran after all, or MADWARP_NO_TRIAL. SMATRIXn
 * may draw other random numbers there than the request did, so the trials from that one on are void. */
size_t madwarp_pipeline_evaluate(madwarp_pipeline *self);

/* Also sets HEL_BUFF and JAMP2, where madevent has them. Tickets are served in the order of their requests.
 */
madwarp_answer madwarp_pipeline_serve(madwarp_pipeline *self, madwarp_ticket ticket);

/* Forgets all requests. */
void madwarp_pipeline_clear(madwarp_pipeline *self);

#endif
