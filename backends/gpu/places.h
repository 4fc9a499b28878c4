/* Where reals lie in a GPU's scratch memory. A thread's complex numbers are a line apart, and each is read at
 * once. See lanes.h and work.h. */
#ifndef MADWARP_BACKENDS_GPU_PLACES_H
#define MADWARP_BACKENDS_GPU_PLACES_H

#include "backends/gpu/work.h"

enum { PAIR_BYTES = 2 * sizeof(real), LINE_EVENTS = GPU_LINE / PAIR_BYTES };

typedef struct QUAD_ALIGNED quad {
    uint32_t words[QUAD_WORDS];
} quad;

LANES_FUNCTION char *value_at(char *scratch, uint32_t offset)
{
    return (char *)__builtin_assume_aligned(scratch + offset, PAIR_BYTES);
}

LANES_FUNCTION narrow *narrow_at(const char *value, uint32_t index)
{
    return (narrow *)(void *)(value + (size_t)(index / 2) * GPU_LINE) + index % 2;
}

LANES_FUNCTION wide *wide_at(const char *value, uint32_t index, int part)
{
    const uint32_t in_a_line = PAIR_BYTES / sizeof(wide);
    return (wide *)(void *)(value + (size_t)(index / in_a_line) * GPU_LINE) + index % in_a_line + part;
}

LANES_FUNCTION narrow_complex component_at(const char *value, uint32_t index)
{
    return *(const narrow_complex *)(const void *)narrow_at(value, 2 * index);
}

LANES_FUNCTION void set_component(char *value, uint32_t index, narrow_complex component)
{
    *(narrow_complex *)(void *)narrow_at(value, 2 * index) = component;
}

LANES_FUNCTION wide *accumulator_at(char *accumulators, uint32_t entry, int part)
{
    return (wide *)(void *)accumulators + (size_t)entry * ACCUMULATOR_LANES + part;
}

#endif
