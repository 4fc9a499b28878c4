/* The two peaks that madevent sets up, without the part of TRANSPOLE and UNTRANSPOLE that depends on the peak
 * alone: two arctangents or a power a call. The ends of the range and other peaks are left to those routines.
 */
#include "fortran_iface/standins/vegas.h"

#include <math.h>
#include <stdint.h>

void transpole_(const double *pole, const double *width, double *flat, double *peaked, double *weight);
void madwarp_stock_untranspole(const double *pole, const double *width, double *flat, double *peaked,
                               double *weight);

void untranspole_(const double *pole, const double *width, double *flat, double *peaked, double *weight);

/* Nearer than this to 0, stock maps a Breit-Wigner linearly. */
static const double MARGIN = 1e-22;

double madwarp_peak_raise(const madwarp_peak *peak, double flat, double *weight)
{
    const double width = peak->width;
    if (peak->kind == MADWARP_PEAK_NONE || (peak->kind == MADWARP_PEAK_INVERSE_SQUARE && flat < width))
        return flat;
    if (peak->kind == MADWARP_PEAK_INVERSE_SQUARE) {
        const double rest = 1 - flat + width;
        *weight *= fabs(peak->slope * pow(rest, peak->pole));
        return peak->offset + peak->slope * pow(rest, peak->pole + 1);
    }
    if (peak->kind == MADWARP_PEAK_BREIT_WIGNER && flat > MARGIN && flat < 1) {
        const double angle = width * (peak->lowest + peak->range * flat), secant = width / cos(angle);
        if (width != peak->given_width)
            *weight = *weight * width / peak->given_width;
        *weight = *weight * (secant * secant) * peak->range;
        return peak->pole + width * tan(angle);
    }
    double peaked = flat;
    transpole_(&peak->pole, &peak->given_width, &flat, &peaked, weight);
    return peaked;
}

double madwarp_peak_flatten(const madwarp_peak *peak, double peaked)
{
    const double width = peak->width;
    if (peak->kind == MADWARP_PEAK_NONE || (peak->kind == MADWARP_PEAK_INVERSE_SQUARE && peaked < width))
        return peaked;
    if (peak->kind == MADWARP_PEAK_INVERSE_SQUARE)
        return 1 - pow((peaked - peak->offset) / peak->slope, 1 / (peak->pole + 1)) + width;
    double flat = 0;
    if (peak->kind == MADWARP_PEAK_BREIT_WIGNER)
        flat = (atan((peaked - peak->pole) / width) / width - peak->lowest) / peak->range;
    if (!(flat > MARGIN && flat < 1))
        madwarp_stock_untranspole(&peak->pole, &peak->given_width, &flat, &peaked, &(double){1});
    return flat;
}

/* SAMPLE_PUT_POINT flattens every peak of every event again, with no use for the Jacobian. */
void untranspole_(const double *pole, const double *width, double *flat, double *peaked, double *weight)
{
    enum { REMEMBERED = 64 };
    static madwarp_peak peaks[REMEMBERED];
    const uintptr_t index = ((uintptr_t)pole - (uintptr_t)to_brietwigner_) / sizeof *pole;
    if (!madwarp_job_uses(MADWARP_FEATURE_variables) || *weight != 0 || !(*width > 0) ||
        index >= REMEMBERED || width != pole + madwarp_dimensions.maxinvar) {
        madwarp_stock_untranspole(pole, width, flat, peaked, weight);
        return;
    }
    madwarp_peak_update(&peaks[index], (int)index + 1);
    *flat = madwarp_peak_flatten(&peaks[index], *peaked);
}
