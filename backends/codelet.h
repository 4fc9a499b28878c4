/* Gives meaning to the words in which the compiler prints codelets. A body computes one result from its
 * operands, and CODELET makes a codelet_function of it, or for a GPU a function that does one row. */
#ifndef MADWARP_BACKENDS_CODELET_H
#define MADWARP_BACKENDS_CODELET_H

#include "backends/lanes.h"
#include "plan/process.h"

#define RESTRICT __restrict__
#define CODELET_BODY LANES_FUNCTION void

#define LOAD_KINEMATICS(operand, index) (*wide_at(operand, index, part))
#define STORE_KINEMATICS(result, index, value) (*wide_at(result, index, part) = (value))
#define PARTS_KINEMATICS WIDE_PARTS

#define LOAD_SETUP LOAD_KINEMATICS
#define STORE_SETUP(result, index, value)                                                                    \
    (*narrow_part_at(result, index, part) = lanes_convert(value, narrow_part))
#define PARTS_SETUP WIDE_PARTS

#define LOAD_CURRENT(operand, index) (*narrow_at(operand, index))
#define STORE_CURRENT(result, index, value) (*narrow_at(result, index) = (value))
#define PARTS_CURRENT 1

#define OPERAND(index) value_at(scratch, rows[index])

#if GPU_LANES
#define CODELET(number, stage, row_length, ...)                                                              \
    LANES_FUNCTION void codelet##number(char *scratch, const uint32_t *rows)                                 \
    {                                                                                                        \
        body##number(0, __VA_ARGS__);                                                                        \
    }
#else
#define CODELET(number, stage, row_length, ...)                                                              \
    static void codelet##number(char *scratch, const uint32_t *rows, uint32_t row_count)                     \
    {                                                                                                        \
        for (; row_count > 0; row_count--, rows += (row_length))                                             \
            for (int part = 0; part < PARTS_##stage; part++)                                                 \
                body##number(part, __VA_ARGS__);                                                             \
    }

#define CODELET_ENTRY(number) codelet##number,
#define CODELET_TABLE(name) codelet_function *const name[] = {EACH_CODELET(CODELET_ENTRY) NULL};
#endif

#endif
