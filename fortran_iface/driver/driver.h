/* The run-ahead driver, which gives madevent's loop over single points batches of matrix elements. */
#ifndef MADWARP_FORTRAN_IFACE_DRIVER_DRIVER_H
#define MADWARP_FORTRAN_IFACE_DRIVER_DRIVER_H

#include <stddef.h>

typedef struct madwarp_driver_summary {
    long batches, trials, events; /* those that were served */
    long rolled_back;
} madwarp_driver_summary;

/* Lets the driver run ahead by up to `most_events`. Until then stock code runs each trial by itself. */
void madwarp_driver_start(size_t most_events);
const madwarp_driver_summary *madwarp_driver_summarise(void);

#endif
