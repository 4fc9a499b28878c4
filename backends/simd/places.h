/* Where reals lie in a CPU's scratch memory: a value is an array of vectors. See lanes.h. */
#ifndef MADWARP_BACKENDS_SIMD_PLACES_H
#define MADWARP_BACKENDS_SIMD_PLACES_H

LANES_FUNCTION char *value_at(char *scratch, uint32_t offset)
{
    return scratch + offset;
}

/* Real number `index` of a value. Kinematics are taken one part of the lanes at a time. */
LANES_FUNCTION narrow *narrow_at(const char *value, uint32_t index)
{
    return (narrow *)(void *)value + index;
}

LANES_FUNCTION wide *wide_at(const char *value, uint32_t index, int part)
{
    return (wide *)(void *)value + (size_t)index * WIDE_PARTS + part;
}

LANES_FUNCTION narrow_part *narrow_part_at(const char *value, uint32_t index, int part)
{
    return (narrow_part *)(void *)value + (size_t)index * WIDE_PARTS + part;
}

LANES_FUNCTION narrow_complex component_at(const char *value, uint32_t index)
{
    return (narrow_complex){*narrow_at(value, 2 * index), *narrow_at(value, 2 * index + 1)};
}

/* One lane of a component, in all lanes. */
LANES_FUNCTION narrow_complex fetch_component(const char *value, uint32_t index, uint32_t lane)
{
    const real *re = (const real *)(const void *)value + (size_t)2 * index * LANES + lane;
    return (narrow_complex){narrow_splat(re[0]), narrow_splat(re[LANES])};
}

LANES_FUNCTION void set_component(char *value, uint32_t index, narrow_complex component)
{
    *narrow_at(value, 2 * index) = component.re;
    *narrow_at(value, 2 * index + 1) = component.im;
}

LANES_FUNCTION wide *accumulator_at(char *accumulators, uint32_t entry, int part)
{
    return wide_at(accumulators, entry, part);
}

#endif
