/* SAMPLE_GET_X for a warp: uniform numbers, through a VEGAS grid and a peak, to a variable between two
 * limits. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_AXES_H
#define MADWARP_PHYSICS_PHASE_SPACE_AXES_H

#include "physics/phase_space/arithmetic.h"

#include <stddef.h>

LOCKSTEP_STEP void sines_and_cosines(const lanes angles, lanes sines, lanes cosines)
{
    EACH_LANE {
        const direction along = direction_of(angles[lane]);
        sines[lane] = along.sine;
        cosines[lane] = along.cosine;
    }
}

LOCKSTEP double flat_breit_wigner(const madwarp_peak *peak, double peaked)
{
    const double angle = arc_tangent((peaked - peak->pole) / peak->width);
    return smaller(larger((angle / peak->width - peak->lowest) / peak->range, 0), 1);
}

LOCKSTEP double flat_inverse_square(const madwarp_peak *peak, double peaked)
{
    return peaked < peak->width ? peaked : 1 - peak->slope / (peaked - peak->offset) + peak->width;
}

/* Loads by index are scalar on most processors, so they have a loop to themselves. */
LOCKSTEP void edges_of(const madwarp_axis *axis, const int *bins, lanes lower, lanes upper)
{
    for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
        lower[lane] = axis->edges[bins[lane]];
        upper[lane] = axis->edges[bins[lane] + 1];
    }
}

/* For a GPU's thread. */
LOCKSTEP int bin_by_bisection(const madwarp_axis *axis, double value)
{
    int bin = 0;
    for (int step = MADWARP_SAMPLER_EDGES / 2; step; step /= 2)
        bin += step & -(axis->edges[bin + step] <= value);
    return bin;
}

/* The same for a CPU's lanes. All compare with the same coarse edges first, which takes no load by index. */
LOCKSTEP void bins_in_lockstep(const madwarp_axis *axis, int count, const lanes values, int *bins)
{
    enum { COARSE_STEP = 8 };
    lanes coarse = {0};
    for (int edge = COARSE_STEP; edge <= count; edge += COARSE_STEP) {
        const double limit = axis->edges[edge];
        EACH_LANE
            coarse[lane] = limit <= values[lane] ? edge : coarse[lane];
    }
    for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
        ptrdiff_t bin = (ptrdiff_t)coarse[lane];
        MADWARP_UNROLL(3)
        for (ptrdiff_t step = COARSE_STEP / 2; step; step /= 2)
            bin += step * (axis->edges[bin + step] <= values[lane]);
        bins[lane] = (int)bin;
    }
}

/* How many bins, and what part of one, lie below each value. Even NaN finds a bin. */
LOCKSTEP void flat_to_positions(const madwarp_axis *axis, int count, lanes values)
{
    int bins[MADWARP_SAMPLER_WARP];
    if (MADWARP_SAMPLER_WARP > 1)
        bins_in_lockstep(axis, count, values, bins);
    else
        bins[0] = bin_by_bisection(axis, values[0]);
    EACH_LANE
        bins[lane] = bins[lane] < count ? bins[lane] : count - 1;
    lanes lower, upper;
    edges_of(axis, bins, lower, upper);
    EACH_LANE
        values[lane] = (bins[lane] + 1) + (values[lane] - upper[lane]) / (upper[lane] - lower[lane]);
}

LOCKSTEP_STEP void limits_to_positions(const madwarp_axis *axis, int bins, lanes limits)
{
    const madwarp_peak peak = axis->peak;
    if (peak.kind == MADWARP_PEAK_BREIT_WIGNER)
        EACH_LANE
            limits[lane] = flat_breit_wigner(&peak, limits[lane]);
    if (peak.kind == MADWARP_PEAK_INVERSE_SQUARE)
        EACH_LANE
            limits[lane] = flat_inverse_square(&peak, limits[lane]);
    flat_to_positions(axis, bins, limits);
}

LOCKSTEP void raise_peak(const madwarp_peak peak, lanes values, lanes weight)
{
    if (peak.kind == MADWARP_PEAK_BREIT_WIGNER) {
        lanes angles, sines, cosines;
        const double factor = peak.width / peak.given_width * square(peak.width) * peak.range;
        EACH_LANE
            angles[lane] = peak.width * (peak.lowest + peak.range * values[lane]);
        sines_and_cosines(angles, sines, cosines);
        EACH_LANE {
            const double secant = 1 / cosines[lane];
            values[lane] = peak.pole + peak.width * sines[lane] * secant;
            weight[lane] *= factor * square(secant);
        }
    }
    if (peak.kind == MADWARP_PEAK_INVERSE_SQUARE)
        EACH_LANE {
            const double flat = values[lane], inverse = 1 / (1 - flat + peak.width);
            weight[lane] *= flat < peak.width ? 1 : fabs(peak.slope * square(inverse));
            values[lane] = flat < peak.width ? flat : peak.offset + peak.slope * inverse;
        }
}

LOCKSTEP_STEP const double *draw_in_positions(madwarp_trials *trials, const madwarp_channel *channel,
                                              int variable, const lanes first, const lanes last)
{
    const madwarp_axis *axis = &channel->axes[variable - 1];
    const double *uniforms = trials->uniforms[trials->drawn++], count = channel->bins;
    double *values = trials->variables[variable - 1];
    int *bins = trials->bins[variable - 1];
    lanes positions, lower, upper;
    EACH_LANE {
        const double range = larger(last[lane] - first[lane], 0);
        positions[lane] = smaller(smaller(first[lane], last[lane]) + uniforms[lane] * range, count);
        bins[lane] = (int)smaller(larger(positions[lane], 0), count - 1);
        trials->weight[lane] *= range;
    }
    edges_of(axis, bins, lower, upper);
    EACH_LANE {
        const double width = upper[lane] - lower[lane];
        values[lane] = upper[lane] - width * ((bins[lane] + 1) - positions[lane]);
        trials->weight[lane] *= width;
    }
    raise_peak(axis->peak, values, trials->weight);
    return values;
}

/* Overwrites the limits. */
LOCKSTEP const double *draw_between(madwarp_trials *trials, const madwarp_channel *channel, int variable,
                                    lanes lower, lanes upper)
{
    limits_to_positions(&channel->axes[variable - 1], channel->bins, lower);
    limits_to_positions(&channel->axes[variable - 1], channel->bins, upper);
    return draw_in_positions(trials, channel, variable, lower, upper);
}

/* Between 0 and 1, which no peak moves. */
LOCKSTEP const double *draw_unit(madwarp_trials *trials, const madwarp_channel *channel, int variable)
{
    const double *positions = channel->axes[variable - 1].unit_positions;
    lanes first, last;
    EACH_LANE {
        first[lane] = positions[0];
        last[lane] = positions[1];
    }
    return draw_in_positions(trials, channel, variable, first, last);
}

#endif
