/* The run-ahead driver, which gives madevent's loop over single trials batches of matrix elements. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_DRIVER_H
#define MADWARP_FORTRAN_IFACE_DRIVER_DRIVER_H

#include "fortran_iface/driver/pipeline.h"

typedef struct madwarp_driver_summary {
    long batches, trials, events; /* those that were served */
    long rolled_back;
} madwarp_driver_summary;

/* Sends calls of SMATRIXn down the pipeline from now on, and runs ahead by up to `most_events`. With 0, stock
 * code still runs each trial by itself. */
void madwarp_driver_start(madwarp_pipeline *pipeline, size_t most_events);

/* Batches grow to this size once the kernels have moved to a GPU. */
void madwarp_driver_enlarge_on_gpu(size_t most_events);

/* SAMPLE_FULL's ITMIN, from which the kernels learn how much work is to come. */
void madwarp_driver_expect(int least_iterations);

/* Leaves everything to stock code again. */
madwarp_driver_summary madwarp_driver_stop(void);

#endif
