/* What may follow a GPU backend's name, as in cuda:helicities=8:colour=atomic. docs/gpu.md describes each. */
#ifndef MADWARP_BACKENDS_GPU_OPTIONS_H
#define MADWARP_BACKENDS_GPU_OPTIONS_H

#include "bridge/madwarp.h"

enum { AUTOMATIC_AT_ONCE = 1, AUTOMATIC_IF_WORTH_IT };

/* 0 is the default of each, which is the product's own choice. */
typedef struct gpu_options {
    long by_event, by_helicity, helicities, flat;
    long events, threads, blocks, slices, in_global_memory;
    long colour_kernel, colour_atomic, colour_tables, recomputes_momenta, recomputes_currents, adds_to_flows,
        unbounded;
    long automatic, backwards;
} gpu_options;

/* `text` is empty, or starts with a colon. */
int gpu_options_read(gpu_options *self, const char *text, madwarp_error *error);

#endif
