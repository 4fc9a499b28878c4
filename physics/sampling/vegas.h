/* One axis of a VEGAS grid. Each of its bins is equally likely, so a variable is drawn by its position: how
 * many bins, and what part of one, lie below it. */
#ifndef MADWARP_PHYSICS_SAMPLING_VEGAS_H
#define MADWARP_PHYSICS_SAMPLING_VEGAS_H

#include <stdint.h>
#include <string.h>

#define MADWARP_GRID_START (-1.0)
#define MADWARP_GRID_END 1.0

typedef struct madwarp_bin {
    double sum, upper_edge;
} madwarp_bin;

/* The bin in which a number of each size was last found, which is nearly always the right one or its
 * neighbour. There are 64 sizes for each of 32 powers of two, beyond which the table wraps around. It is only
 * a hint, so it may start as zeros, and need not follow a change of the grid. */
enum { MADWARP_HINT_BITS = 6, MADWARP_HINTS = 32 << MADWARP_HINT_BITS };
typedef struct madwarp_bin_hints {
    uint16_t of_size[MADWARP_HINTS];
} madwarp_bin_hints;

/* What madevent's XBIN finds by bisection. */
static inline double madwarp_grid_position(const madwarp_bin *bins, int count, double x,
                                           madwarp_bin_hints *hints)
{
    if (x == MADWARP_GRID_END)
        return count;
    if (x == MADWARP_GRID_START)
        return 0;
    if (x <= bins[0].upper_edge)
        return 1 + (x - bins[0].upper_edge) / (bins[0].upper_edge - MADWARP_GRID_START);

    enum { MANTISSA_BITS = 52 };
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint16_t *hint = &hints->of_size[(bits >> (MANTISSA_BITS - MADWARP_HINT_BITS)) % MADWARP_HINTS];
    int below = *hint;
    while (below > 0 && bins[below].upper_edge > x)
        below--;
    while (below < count - 2 && bins[below + 1].upper_edge <= x)
        below++;
    *hint = (uint16_t)below;
    const double edge = bins[below + 1].upper_edge;
    return (below + 2) + (x - edge) / (edge - bins[below].upper_edge);
}

typedef struct madwarp_grid_point {
    int bin; /* from 0 */
    double x, bin_width;
} madwarp_grid_point;

/* The way back. A position beyond the last bin gives the grid's end. */
static inline madwarp_grid_point madwarp_grid_point_at(const madwarp_bin *bins, int count, double position)
{
    int bin = (int)position;
    if (bin >= count) {
        bin = count - 1;
        position = count;
    }
    if (bin < 0)
        bin = 0;
    const double width = bins[bin].upper_edge - (bin ? bins[bin - 1].upper_edge : MADWARP_GRID_START);
    return (madwarp_grid_point){bin, bins[bin].upper_edge - width * ((bin + 1) - position), width};
}

#endif
