/* What the host hands to a GPU's kernels. Both sides read this file.
 *
 * A block takes a *tile* of events through a list of levels. Its threads are events by workers: the workers
 * share out a level's tasks, each of which is one row of a step, and then wait for each other.
 *
 * A level lasts as long as its slowest task, and a load from the second cache takes longer than most tasks'
 * arithmetic. So each worker has a *queue* that holds its tasks whole and in order, and loads the next task
 * while it does the one before. */
#ifndef MADWARP_BACKENDS_GPU_WORK_H
#define MADWARP_BACKENDS_GPU_WORK_H

#include "backends/gpu/task_format.h"
#include "bridge/madwarp.h"

enum {
    /* Scratch memory is made of lines, which are as wide as the banks of shared memory and a line of cache. A
     * line holds one complex number for several events, or for several values of one event. */
    GPU_LINE = 128,
    /* Accumulators are [event / ACCUMULATOR_LANES][entry][event % ACCUMULATOR_LANES]. */
    ACCUMULATOR_LANES = 32,
    MOST_BLOCK_THREADS = 512
};

/* The threads that turn one event's accumulators into its results. */
typedef enum result_role { RESULT_HELICITIES, RESULT_CHANNELS, RESULT_COLOURS, RESULT_ROLES } result_role;

typedef enum gpu_kernel { KERNEL_SHARED, KERNEL_GLOBAL, KERNEL_RESULTS } gpu_kernel;
#define GPU_KERNEL_NAMES "run_in_shared_memory", "run_in_global_memory", "make_results"

/* All pointers are to the device's memory. */
typedef struct gpu_work {
    const uint32_t *words;
    const uint32_t *queues;
    const uint32_t *starts;              /* the first packet of each worker's queue */
    uint32_t first_start, end_start;     /* this launch's workers */
    uint32_t tile_events, result_events; /* of a block */
    uint32_t is_flat;                    /* the whole grid is one tile */
    uint32_t leg_count;
    size_t scratch_size; /* of the events that share a line */
    size_t store_size;   /* of a block */
    char *scratch;       /* a part for each block: its tile for KERNEL_GLOBAL, and else its store */
    double *accumulators;
    double tmin;
    madwarp_batch batch;
    accumulator_layout layout;
    const uint32_t *layout_words;
    const double *helicity_weights;
    /* Each is a quad: a complex number in the precision of currents, a weight in double precision, or four
     * offsets. The first is zero. */
    const uint32_t *coefficients;
    uint32_t coefficient_count;
    uint32_t packet_stride; /* from one packet of a queue to its next; SHORT_PACKET_STRIDE in shared memory */
} gpu_work;

static_assert(sizeof(gpu_work) == 360, "stored kernels take this: raise PROCESS_VERSION if it changes");

#endif
