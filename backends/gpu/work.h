/* What the host hands to a GPU's kernels. Both sides read this file.
 *
 * A block takes a *tile* of events through a list of levels. Its threads are events by workers: the workers
 * share out a level's tasks, each of which is one row of a step, and then wait for each other. */
#ifndef MADWARP_BACKENDS_GPU_WORK_H
#define MADWARP_BACKENDS_GPU_WORK_H

#include "backends/schedule/steps.h"
#include "bridge/madwarp.h"

enum {
    /* Scratch memory is made of lines, which are as wide as the banks of shared memory and a line of cache. A
     * line holds one complex number for several events, or for several values of one event. */
    GPU_LINE = 128,
    RECORD_LANES = 32, /* records are [event / RECORD_LANES][entry][event % RECORD_LANES] */
    RECORD_AHEAD = 12, /* entries that are fetched early, even past the last record */
    MOST_BLOCK_THREADS = 512
};

/* These follow on from step_kind. A task's `offset` is the index of its helicity's offset in a flow. */
typedef enum task_kind {
    /* A term of JAMP2 goes to `entry`. The detail is twice the number of helicities, plus 1 if an earlier
     * pass began the sum. */
    TASK_PRODUCT = STEP_EXPORT + 1,
    TASK_ORBIT,        /* the detail is its size */
    TASK_GROUP,        /* the detail is its number of words; it writes `entry` */
    TASK_ATOMIC_GROUP, /* the same, but adds to `entry` */
    TASK_ZERO,         /* of `entry` */
    TASK_IDLE          /* fills a hardware warp, so that its threads do not diverge */
} task_kind;

enum { TASK_KIND_BITS = 5 };

typedef struct __attribute__((aligned(16))) task {
    uint32_t what;   /* the kind, and above it the detail */
    uint32_t row;    /* the index of its words, which start a quad */
    uint32_t offset; /* for a step, the index of its header */
    uint32_t entry;
} task;

typedef enum gpu_kernel { KERNEL_SHARED, KERNEL_GLOBAL, KERNEL_RESULTS, KERNEL_COUNT } gpu_kernel;
#define GPU_KERNEL_NAMES "run_in_shared_memory", "run_in_global_memory", "make_results"

/* All pointers are to the device's memory. */
typedef struct gpu_work {
    const uint32_t *words;
    const task *tasks;
    const uint32_t *levels; /* the first task of each, and then the number of tasks */
    uint32_t first_level, end_level;
    uint32_t tile_events;
    uint32_t is_flat; /* the whole grid is one tile */
    uint32_t leg_count;
    size_t scratch_size; /* of the events that share a line */
    char *scratch;       /* for KERNEL_GLOBAL: a part for each block */
    double *records;
    double tmin;
    madwarp_batch batch;
    summary layout;
    const uint32_t *layout_words;
    const double *helicity_weights;
} gpu_work;

/* Where a kernel runs when a CPU stands in for the device: each block is a group of one thread. */
typedef struct emulated_block {
    uint32_t index, count;
    char *shared;
} emulated_block;
typedef void emulated_kernel(gpu_work work, emulated_block block);

#endif
