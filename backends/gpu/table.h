/* A GPU's table in the making. Schedules become lists of tasks, which are then dealt out to the workers'
 * queues. See work.h. */
#ifndef MADWARP_BACKENDS_GPU_TABLE_H
#define MADWARP_BACKENDS_GPU_TABLE_H

#include "backends/gpu/layout.h"
#include "backends/schedule/list.h"

typedef struct task {
    uint32_t kind;
    uint32_t cycles;   /* a rough guess */
    plan_range fields; /* after the task_head */
} task;

typedef struct table_maker {
    gpu_layout *result;
    const request *request;
    const accumulator_layout *accumulators;
    const gpu_options *options;
    uint32_t pair_bytes;          /* of a complex number */
    bool overflows;               /* a field is too large */
    bool is_for_next_tile;        /* of inputs */
    const schedule *matrix_owner; /* the slice whose colour matrix is in place, or NULL */
    uint64_t matrix;              /* the first quad of the colour matrix */
    jmp_buf out_of_memory;

    list tasks, fields, coefficients, words;
    list bundles, queues, launches; /* see queues.c */
    uint32_t first_task;            /* of the open level */
} table_maker;

/* encode.c */
void begin_task(table_maker *self, uint32_t kind, uint32_t cycles);
/* Appends a struct of task_format.h to the newest task. The arguments after its type initialise it. */
#define PUT_FIELDS(self, type, ...)                                                                          \
    put_fields(self, (const task_field *)&(const type){__VA_ARGS__}, WORDS_IN(type))
void put_fields(table_maker *self, const task_field *fields, uint32_t count);
/* Each notes an overflow if its result is too large for a field. `offset` is in bytes. */
task_field field_of(table_maker *self, uint64_t number);
place_field place_of(table_maker *self, uint64_t offset);
/* Returns the index of these quads among the coefficients, adding them if need be. */
uint32_t find_coefficients(table_maker *self, const uint32_t *words, uint32_t quads);
void encode_step(table_maker *self, const schedule *slice, const step *rows);

/* encode_colour.c */
void encode_colour_level(table_maker *self, const schedule *slice, uint32_t level);

/* queues.c. A level or a launch with no tasks is left out. */
void end_level(table_maker *self);
/* Later tiles start here. */
void begin_loop(table_maker *self);
void end_launch(table_maker *self);
void write_table(table_maker *self);

/* One worker does its tasks in turn, and has nobody to wait for. */
static inline bool has_one_worker(const gpu_layout *layout)
{
    return layout->threads == layout->tile_events && !layout->flat;
}

#endif
