/* The vector sampler's front end in a job. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_SAMPLER_H
#define MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_SAMPLER_H

#include <stdint.h>

/* The trials so far. It is the sampler's whole state, so whoever rolls a batch back must restore it. */
extern uint64_t madwarp_sampler_trials;

/* Says which backend has the matrix elements, and about how many trials are to come. Returns the work that a
 * GPU would spare the sampler, as so many flops of a kernel. */
double madwarp_sampler_expect(const char *backend, double trials);

/* Says in the log what became of madwarp_sampling=vector, if the job asked for it. */
void madwarp_sampler_report(void);

#endif
