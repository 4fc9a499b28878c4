/* The two peaks that madevent sets up. What depends on the peak alone, two arctangents or a power, has been
 * computed once by madwarp_peak_of(). */
#include "physics/sampling/peak.h"

/* Nearer than this to 0, madevent maps a Breit-Wigner linearly. */
static const double MARGIN = 1e-22;

static bool is_flat_at(const madwarp_peak *peak, double value)
{
    return peak->kind == MADWARP_PEAK_NONE ||
           (peak->kind == MADWARP_PEAK_INVERSE_SQUARE && value < peak->width);
}

bool madwarp_peak_raise(const madwarp_peak *peak, double flat, double *peaked, double *weight)
{
    const double width = peak->width;
    if (is_flat_at(peak, flat)) {
        *peaked = flat;
        return true;
    }
    if (peak->kind == MADWARP_PEAK_INVERSE_SQUARE) {
        const double rest = 1 - flat + width;
        *weight *= fabs(peak->slope * pow(rest, peak->pole));
        *peaked = peak->offset + peak->slope * pow(rest, peak->pole + 1);
        return true;
    }
    if (!(peak->kind == MADWARP_PEAK_BREIT_WIGNER && flat > MARGIN && flat < 1))
        return false;
    const double angle = width * (peak->lowest + peak->range * flat), secant = width / cos(angle);
    if (width != peak->given_width)
        *weight = *weight * width / peak->given_width;
    *weight = *weight * (secant * secant) * peak->range;
    *peaked = peak->pole + width * tan(angle);
    return true;
}

bool madwarp_peak_flatten(const madwarp_peak *peak, double peaked, double *flat)
{
    const double width = peak->width;
    if (is_flat_at(peak, peaked)) {
        *flat = peaked;
        return true;
    }
    if (peak->kind == MADWARP_PEAK_INVERSE_SQUARE) {
        *flat = 1 - pow((peaked - peak->offset) / peak->slope, 1 / (peak->pole + 1)) + width;
        return true;
    }
    *flat = peak->kind == MADWARP_PEAK_BREIT_WIGNER
                ? (atan((peaked - peak->pole) / width) / width - peak->lowest) / peak->range
                : 0;
    return *flat > MARGIN && *flat < 1;
}
