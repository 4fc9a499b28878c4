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

#include "backends/schedule/steps.h"
#include "bridge/madwarp.h"

#include <assert.h>

enum {
    /* Scratch memory is made of lines, which are as wide as the banks of shared memory and a line of cache. A
     * line holds one complex number for several events, or for several values of one event. */
    GPU_LINE = 128,
    ACCUMULATOR_LANES =
        32, /* accumulators are [event / ACCUMULATOR_LANES][entry][event % ACCUMULATOR_LANES] */
    MOST_BLOCK_THREADS = 512
};

/* A task is a run of *fields*, which are loaded a *packet* at a time. They have 16 bits where the scratch
 * memory is shared, and else 32. The workers of a hardware warp have tasks of one kind, and their packets lie
 * side by side. */
enum { PACKET_FIELDS = 8, HALF_PACKET = 4, HEAD_FIELDS = 2, SHORT_PACKET_STRIDE = 64 };

/* A task's first field is its kind, and its second these flags plus TASK_PACKET times the packets to the next
 * task. That is signed: the last task leads back to where the next tile starts. */
typedef enum task_flags { TASK_ENDS_LEVEL = 1, TASK_ENDS_QUEUE = 2 } task_flags;
enum { TASK_FLAG_BITS = 2, TASK_PACKET = 1 << TASK_FLAG_BITS };

/* The fields that follow are listed here.
 *
 * - A place in the scratch memory counts complex numbers. One that is *optional* is 1 more, or 0 for none.
 * - A *factor* is an index into the coefficients. A *weight* is twice that, plus 1 if there is nothing yet to
 *   add to.
 * - A *shape* is a number of components, and above COMPONENT_BITS the length of the list.
 * - A list starts in the middle of a packet, after empty fields if need be. */
typedef enum task_kind {
    TASK_IDLE,
    TASK_MOMENTUM,  /* result, leg, and 1 if it is for the block's next tile */
    TASK_PARAMETER, /* the same with the parameter plus 1, or 0 for tmin */
    TASK_SUM_OF_4,  /* components: result, length; a list of two terms each, as place and factor */
    TASK_SUM_OF_2,
    TASK_SUM_OF_1,
    /* Two left states, two right states, shape, optional norm, the places of the four helicities in a flow; a
     * list of flows and their weights. */
    TASK_BLOCK,
    TASK_DOT,          /* the same with one state on each side, and one helicity */
    TASK_STORED_BLOCK, /* these have no list, and the products go to the helicities' places */
    TASK_STORED_DOT,
    TASK_GRAM,          /* result, shape; a list of one state and three empty fields each */
    TASK_GRAM_BY_FOURS, /* for 2 or 4 components, with four states in each item */
    TASK_TRACE,         /* entry, weight, two Gram matrices, components */
    TASK_SQUARE,        /* norm, length; a list of left state, right state, components and factor */
    TASK_TOTAL,         /* entry, weight, length; a list of four optional norms each */
    TASK_CLEAR,         /* one complex number */
    TASK_EXPORT,        /* entry, kinematic value */
    TASK_STAGE, /* a quad of the tile, one of `words`, and the stride at which STAGED_QUADS are copied */
    TASK_ORBIT, /* size, the place of a helicity in a flow, and in a flow's copy; each flow */
    /* Entry, two flows, the first of the coefficients that list helicities' offsets, how many there are, and
     * 1 to add to the entry. */
    TASK_PRODUCT,
    /* Entry, the place of a helicity in a copy, the first quad of the group's rows (in the tile if that is in
     * shared memory, and else in `words`), how many quads, and 1 to add atomically. */
    TASK_GROUP,
    TASK_ZERO, /* entry */
    /* Plus its number. For a value: result and operands. For a helicity's flows: those, its products, the
     * stride of flows, and the first of the FLOWS_AT_ONCE that are wanted. For its colour sum: the
     * entry, its flows and their stride. */
    TASK_CODELET
} task_kind;

enum { COMPONENT_BITS = 6, FLOWS_AT_ONCE = 8, STAGED_QUADS = 8 };

/* The threads that turn one event's accumulators into its results. */
typedef enum result_role { RESULT_HELICITIES, RESULT_CHANNELS, RESULT_COLOURS, RESULT_ROLES } result_role;

typedef enum gpu_kernel { KERNEL_SHARED, KERNEL_GLOBAL, KERNEL_RESULTS, KERNEL_COUNT } gpu_kernel;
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
    char *scratch;       /* for KERNEL_GLOBAL: a part for each block */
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

static_assert(sizeof(gpu_work) == 344, "stored kernels take this: raise PROCESS_VERSION if it changes");

/* Where a kernel runs when a CPU stands in for the device: each block is a group of one thread, which plays
 * the parts of `threads` in turn. If a level gives other results `backwards`, its tasks would race on a
 * device. */
typedef struct emulated_block {
    uint32_t index, count;
    char *shared;
    size_t threads;
    uint32_t backwards;
} emulated_block;
typedef void emulated_kernel(gpu_work work, emulated_block block);

#endif
