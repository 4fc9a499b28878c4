/* The tasks of a GPU's workers, which encode.c writes and the kernels read.
 *
 * A task is a task_head, then the struct of its kind, and for some kinds a list of items. These structs only
 * name the *fields* and give their order. In a queue a field has 16 bits where the scratch memory is shared,
 * and else 32, and a thread loads a *packet* of them at a time. A list starts in the middle of a packet,
 * after empty fields if need be. The workers of a hardware warp have tasks of one kind, and their packets lie
 * side by side. */
#ifndef MADWARP_BACKENDS_GPU_TASK_FORMAT_H
#define MADWARP_BACKENDS_GPU_TASK_FORMAT_H

#include "backends/schedule/steps.h"

#include <assert.h>
#include <stddef.h>

enum { PACKET_FIELDS = 8, HALF_PACKET = 4, SHORT_PACKET_STRIDE = 64 };

typedef uint32_t task_field;
typedef task_field place_field;    /* in the scratch memory, counted in complex numbers */
typedef task_field optional_field; /* a place plus 1, or 0 for none */
typedef task_field distance_field; /* from one place to another */
typedef task_field entry_field;    /* of the accumulators */
typedef task_field factor_field;   /* an index into gpu_work's coefficients */
typedef task_field weight_field;   /* twice such an index, plus 1 if there is nothing yet to add to */
typedef task_field shape_field; /* a current's components, and above COMPONENT_BITS the items of the list */

enum { COMPONENT_BITS = 6 };
static_assert(PLAN_MOST_COMPONENTS < 1 << COMPONENT_BITS, "a shape_field holds a number of components");

/* The number of a field within its struct. */
#define FIELD(type, member) ((uint32_t)(offsetof(type, member) / sizeof(task_field)))

typedef enum task_kind {
    TASK_IDLE,
    TASK_MOMENTUM,  /* input_task */
    TASK_PARAMETER, /* input_task */
    TASK_SUM_OF_4,  /* sum_task, for so many components */
    TASK_SUM_OF_2,
    TASK_SUM_OF_1,
    TASK_BLOCK,        /* block_task */
    TASK_DOT,          /* dot_task */
    TASK_STORED_BLOCK, /* the same two with no list: the products are stored at their positions */
    TASK_STORED_DOT,
    TASK_CONJUGATE_BLOCK, /* block_task */
    TASK_STORED_CONJUGATE_BLOCK,
    TASK_GRAM,           /* gram_task, with one state in each item */
    TASK_GRAM_BY_FOURS,  /* with four, for 2 or 4 components */
    TASK_PANEL_BY_PARTS, /* panel_task */
    TASK_PANEL,          /* this and the following have the struct of their name */
    TASK_CONJUGATE,
    TASK_GATHER,
    TASK_TRACE,
    TASK_SQUARE,
    TASK_TOTAL,
    TASK_CLEAR,
    TASK_EXPORT,
    TASK_SAVE,    /* store_task */
    TASK_RESTORE, /* store_task */
    TASK_STAGE,
    TASK_ORBIT,
    TASK_PRODUCT,
    TASK_MIXTURE,
    TASK_GROUP,
    TASK_ZERO,
    TASK_CODELET /* plus its number: flow_task, colour_task, or for a value the places of a codelet_row */
} task_kind;

typedef enum task_flags { TASK_ENDS_LEVEL = 1, TASK_ENDS_QUEUE = 2 } task_flags;
enum { TASK_FLAG_BITS = 2, TASK_PACKET = 1 << TASK_FLAG_BITS };

typedef struct task_head {
    task_field kind;
    /* task_flags, plus TASK_PACKET times the packets to the next task. That number is signed: the last task
     * of a queue leads back to where the next tile starts. */
    task_field link;
} task_head;

enum { HEAD_FIELDS = WORDS_IN(task_head) };

typedef struct input_task {
    place_field result;
    task_field which; /* the leg; or the parameter plus 1, and 0 for tmin_for_channel */
    task_field is_for_next_tile;
} input_task;

typedef struct sum_task {
    place_field result;
    task_field item_count;
} sum_task;

typedef struct sum_item {
    place_field first;
    factor_field first_factor;
    place_field second;
    factor_field second_factor;
} sum_item;

/* As conjugate_row, for up to HELD_COMPONENTS. */
typedef struct conjugate_task {
    place_field result, value;
    task_field components, is_negated;
} conjugate_task;

/* As block_row and dot_row, with a list of target_item. For a conjugate_block_row, the other states are on
 * the left, and the second of the right ones is a second_state. */
typedef struct block_task {
    place_field left[2], right[2];
    shape_field shape;
    optional_field norm;
    distance_field positions[4];
} block_task;

typedef struct dot_task {
    place_field left, right;
    shape_field shape;
    optional_field norm;
    distance_field position;
} dot_task;

typedef struct target_item {
    place_field flow;
    weight_field weight;
} target_item;

typedef struct panel_item {
    place_field left;
    optional_field positions[2];
} panel_item;

/* As panel_row. Its items follow with no gap, and their packets are all asked for at once. */
typedef struct panel_task {
    place_field right[2];
    shape_field shape;
    panel_item items[];
} panel_task;

/* As gather_row, for two lines of a flow. The terms are among gpu_work's coefficients, where all columns and
 * slices share them. */
typedef struct gather_task {
    place_field result, column; /* the second is added to each term's distance */
    distance_field second_line;
    factor_field terms;
    task_field term_count;
} gather_task;

/* A term is one word. Its upper half holds the leading bits of its factor, which are all that a number such
 * as 1 or -0.5 has. Its lower half is twice its distance_field, plus 1 if the factor is times i. */
enum { TERM_DISTANCE_MASK = 0xffff };

typedef struct gram_task {
    place_field result;
    shape_field shape;
} gram_task;

typedef struct gram_item {
    place_field states[HALF_PACKET];
} gram_item;

typedef struct trace_task {
    entry_field entry;
    weight_field weight;
    place_field left, right;
    task_field components, is_real;
} trace_task;

typedef struct square_task {
    place_field norm;
    task_field item_count;
} square_task;

typedef struct square_item {
    place_field left, right;
    task_field components;
    factor_field factor;
} square_item;

typedef struct total_task {
    entry_field entry;
    weight_field weight;
    task_field item_count;
} total_task;

typedef struct total_item {
    optional_field norms[HALF_PACKET];
} total_item;

typedef struct clear_task {
    place_field place;
} clear_task;

typedef struct export_task {
    entry_field entry;
    place_field value;
} export_task;

/* As store_row, for up to HELD_COMPONENTS. */
typedef struct store_task {
    place_field value, stored;
    task_field components;
} store_task;

/* Copies STAGED_QUADS of the colour matrix from gpu_work's words into a tile. Its fields count quads. */
enum { STAGED_QUADS = 8 };
typedef struct stage_task {
    task_field to, from, stride;
} stage_task;

/* The Walsh-Hadamard transform of an orbit, for one helicity. */
typedef struct orbit_task {
    task_field size;
    place_field flows, copies; /* the helicity's place in flow 0, and in its copy */
    distance_field members[];
} orbit_task;

/* One term of JAMP2, summed over helicities. */
typedef struct product_task {
    entry_field entry;
    place_field a, b;
    factor_field positions; /* the first of the coefficients that list each helicity's offset in a flow */
    task_field helicity_count;
    task_field adds; /* to what an earlier slice has left in the entry */
} product_task;

/* The same for the square of a mixture of flows, whose terms are in gpu_work's words. */
typedef struct mixture_task {
    entry_field entry;
    place_field flows;
    factor_field positions;
    task_field helicity_count, adds;
    task_field first_quad, term_count;
} mixture_task;

typedef struct QUAD_ALIGNED mixture_term {
    coefficient factor;
    uint32_t flow, unused; /* the first is in bytes */
} mixture_term;

/* One group of the colour matrix's rows, for one helicity. */
typedef struct group_task {
    entry_field entry;
    place_field copies;
    task_field first_quad,
        quad_count; /* in the tile if that is in shared memory, and else in gpu_work's words */
    task_field is_atomic;
} group_task;

typedef struct zero_task {
    entry_field entry;
} zero_task;

/* The flow codelet, for FLOWS_AT_ONCE flows of one helicity. */
enum { FLOWS_AT_ONCE = 8 };
typedef struct flow_task {
    place_field flows, products;
    distance_field flow_stride;
    task_field first_flow;
} flow_task;

/* The colour codelet, for one helicity. */
typedef struct colour_task {
    entry_field entry;
    place_field flows;
    distance_field flow_stride;
} colour_task;

#endif
