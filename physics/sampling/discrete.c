#include "physics/sampling/discrete.h"

/* Returns the new sum. */
static double damp(double *weights, size_t count, double sum, madwarp_discrete_damping damping)
{
    const double average = sum / (double)count, threshold = damping.threshold;
    for (size_t index = 0; threshold > 0 && average > 0 && index < count; index++)
        if (weights[index] / average < threshold) {
            sum -= weights[index];
            weights[index] = pow(weights[index] / (threshold * average), damping.power) * threshold * average;
            sum += weights[index];
        }
    return sum;
}

bool madwarp_discrete_draw(madwarp_discrete_bins bins, double total_magnitude,
                           madwarp_discrete_damping damping, const madwarp_discrete_bins *factors,
                           double random, madwarp_discrete_choice *choice)
{
    if (bins.count == 0)
        return false;
    double weights[bins.count], multipliers[bins.count];
    for (size_t index = 0; index < bins.count; index++) {
        weights[index] = bins.first[index].mean_magnitude;
        multipliers[index] = 1;
    }
    double sum = damp(weights, bins.count, total_magnitude, damping);
    if (factors) {
        sum = 0;
        for (size_t index = 0, cursor = 0; index < bins.count; index++) {
            const madwarp_discrete_bin *factor =
                madwarp_discrete_find(*factors, bins.first[index].id, &cursor);
            if (!factor)
                return false;
            multipliers[index] = factor->mean_magnitude;
            sum += multipliers[index] * weights[index];
        }
    }
    double bound = 0;
    for (size_t index = 0; sum != 0 && index < bins.count; index++) {
        const double chance = weights[index] * (multipliers[index] / sum);
        bound += chance;
        if (random < bound) {
            *choice = (madwarp_discrete_choice){bins.first[index].id, 1 / chance};
            return true;
        }
    }
    return false;
}
