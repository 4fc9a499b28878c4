/* Gives meaning to the words in which the compiler prints codelets. A body computes one result from its
 * operands, and CODELET makes a codelet_function of it, or for a GPU a function that does one row. */
#ifndef MADWARP_BACKENDS_CODELET_H
#define MADWARP_BACKENDS_CODELET_H

#include "backends/lanes.h"
#include "plan/format.h"
#include "plan/process.h"

#define RESTRICT __restrict__
#define CODELET_BODY LANES_FUNCTION void

/* Which part of the lanes a body works on: see WIDE_PARTS. Those for currents take all lanes at once. */
#define CODELET_PART int part __attribute__((unused))

#define LOAD_KINEMATICS(operand, index) (*wide_at(operand, index, part))
#define STORE_KINEMATICS(result, index, value) (*wide_at(result, index, part) = (value))
#define LOAD_SETUP LOAD_KINEMATICS
#define STORE_COLOUR STORE_CURRENT

#if GPU_LANES
/* A body writes its results to an array in registers. They are stored afterwards, as whole complex numbers,
 * so that no store comes between two loads. For the colour sum that array is the caller's, `kept`.
 *
 * A thread has only one part of the lanes, so the colour sum uses `part` to say how its operand lies: it is
 * the bytes from one flow to the next, plus 1 to read the imaginary parts. */
#define STORE_SETUP(result, index, value) (((narrow *)(void *)(result))[index] = (narrow)(value))
#define LOAD_CURRENT real_at
#define STORE_CURRENT STORE_SETUP
#define LOAD_COLOUR(operand, index)                                                                          \
    (narrow_at(operand + (index) / 2 * (uint32_t)(part & ~1), (index) % 2)[part & 1])
#define LOAD_SINGLE_COLOUR (float)LOAD_COLOUR
#define STORE_SINGLE_COLOUR(result, index, value) (((float *)(void *)(result))[index] = (value))

#define OPERAND(index) value_at(scratch, row[index])

#define CODELET(number, stage, flops, result_size, row_length, ...)                                          \
    enum {                                                                                                   \
        STAGE##number = PLAN_STAGE_##stage,                                                                  \
        FLOPS##number = (flops),                                                                             \
        RESULT_SIZE##number = (result_size),                                                                 \
        ROW_LENGTH##number = (row_length)                                                                    \
    };                                                                                                       \
    LANES_FUNCTION void codelet##number(char *scratch, const uint32_t *row, int part, void *kept)            \
    {                                                                                                        \
        const int holds =                                                                                    \
            PLAN_STAGE_##stage == PLAN_STAGE_SETUP || PLAN_STAGE_##stage == PLAN_STAGE_CURRENT;              \
        narrow held[result_size];                                                                            \
        body##number(part,                                                                                   \
                     holds                                         ? (char *)held                            \
                     : PLAN_STAGE_##stage == PLAN_STAGE_KINEMATICS ? OPERAND(0)                              \
                                                                   : (char *)kept,                           \
                     ##__VA_ARGS__);                                                                         \
        if (holds)                                                                                           \
            store_reals(OPERAND(0), held, 0, result_size);                                                   \
    }
#else
#define STORE_SETUP(result, index, value)                                                                    \
    (*narrow_part_at(result, index, part) = lanes_convert(value, narrow_part))
/* These are what narrow_at() does. A compiler takes long to inline thousands of calls. */
#define LOAD_CURRENT(operand, index) (((const narrow *)(const void *)(operand))[index])
#define STORE_CURRENT(result, index, value) (((narrow *)(void *)(result))[index] = (value))
#define LOAD_COLOUR LOAD_CURRENT
#define LOAD_SINGLE_COLOUR(operand, index) floats_from(operand, index)
#define STORE_SINGLE_COLOUR(result, index, value)                                                            \
    (*(packed_float *)(void *)narrow_at(result, index) = (value))
#define PARTS_KINEMATICS WIDE_PARTS
#define PARTS_SETUP WIDE_PARTS
#define PARTS_CURRENT 1
#define PARTS_COLOUR 1
#define PARTS_SINGLE_COLOUR 1

#define OPERAND(index) value_at(scratch, rows[index])

#define CODELET(number, stage, flops, result_size, row_length, ...)                                          \
    static void codelet##number(char *scratch, const uint32_t *rows, uint32_t row_count)                     \
    {                                                                                                        \
        for (; row_count > 0; row_count--, rows += (row_length))                                             \
            for (int part = 0; part < PARTS_##stage; part++)                                                 \
                body##number(part, OPERAND(0), ##__VA_ARGS__);                                               \
    }

#define CODELET_ENTRY(number) codelet##number,
#define CODELET_TABLE(name) codelet_function *const name[] = {EACH_CODELET(CODELET_ENTRY) NULL};
#endif

#endif
