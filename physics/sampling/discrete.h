/* Importance sampling of a discrete choice, such as a subprocess or a helicity, with the arithmetic of
 * madevent's DiscreteSampler. Each alternative has a bin, which keeps the moments of its weights. */
#ifndef MADWARP_PHYSICS_SAMPLING_DISCRETE_H
#define MADWARP_PHYSICS_SAMPLING_DISCRETE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct madwarp_discrete_bin {
    double mean, mean_square, mean_magnitude;
    int entries, id;
} madwarp_discrete_bin;

typedef struct madwarp_discrete_bins {
    madwarp_discrete_bin *first;
    size_t count;
} madwarp_discrete_bins;

/* Sums over the bins. */
typedef struct madwarp_discrete_totals {
    double mean, mean_magnitude, variance, mean_square;
    int entries;
} madwarp_discrete_totals;

/* A bin below `threshold` times the average is raised towards that, so that it is still drawn now and then.
 */
typedef struct madwarp_discrete_damping {
    double threshold, power;
} madwarp_discrete_damping;

/* NULL if there is none. Bins are mostly visited in order, so the search starts at `cursor`, which it leaves
 * after the bin that it finds. */
static inline madwarp_discrete_bin *madwarp_discrete_find(madwarp_discrete_bins bins, int id, size_t *cursor)
{
    size_t index = *cursor;
    for (size_t tried = 0; tried < bins.count; tried++, index++) {
        index = index < bins.count ? index : 0;
        if (bins.first[index].id == id) {
            *cursor = index + 1;
            return &bins.first[index];
        }
    }
    return NULL;
}

/* The bin with one more entry. */
static inline madwarp_discrete_bin madwarp_discrete_with(const madwarp_discrete_bin *bin, double weight)
{
    const int before = bin->entries;
    return (madwarp_discrete_bin){(bin->mean * before + weight) / (before + 1),
                                  (bin->mean_square * before + weight * weight) / (before + 1),
                                  (bin->mean_magnitude * before + fabs(weight)) / (before + 1), before + 1,
                                  bin->id};
}

/* A bin whose entries all have one weight. */
static inline madwarp_discrete_bin madwarp_discrete_constant(int id, int entries, double weight)
{
    return (madwarp_discrete_bin){weight, weight * weight, fabs(weight), entries, id};
}

/* With a sign of -1 this takes the bin out of the totals. */
static inline void madwarp_discrete_count(madwarp_discrete_totals *totals, const madwarp_discrete_bin *bin,
                                          int sign)
{
    const int entries = bin->entries;
    totals->mean += sign * bin->mean;
    totals->mean_square += sign * bin->mean_square;
    totals->mean_magnitude += sign * bin->mean_magnitude;
    /* A constant bin has none, and DSIG replaces one for each subprocess in each trial. */
    const double spread = bin->mean_square - bin->mean * bin->mean;
    if (spread != 0)
        totals->variance += sign * (spread * entries / (entries + 1));
    totals->entries += sign * entries;
}

static inline void madwarp_discrete_replace(madwarp_discrete_totals *totals, madwarp_discrete_bin *bin,
                                            madwarp_discrete_bin with)
{
    madwarp_discrete_count(totals, bin, -1);
    *bin = with;
    madwarp_discrete_count(totals, bin, 1);
}

typedef struct madwarp_discrete_choice {
    int id;
    double jacobian;
} madwarp_discrete_choice;

/* A bin's chance is its damped mean magnitude, times that of the bin with the same id in `factors` unless
 * that is NULL. Returns false if a factor is missing, if nothing has weight, or if `random` lies beyond the
 * last bin by rounding. */
bool madwarp_discrete_draw(madwarp_discrete_bins bins, double total_magnitude,
                           madwarp_discrete_damping damping, const madwarp_discrete_bins *factors,
                           double random, madwarp_discrete_choice *choice);

#endif
