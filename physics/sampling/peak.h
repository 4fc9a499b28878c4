/* A peak that is flattened before an integration variable meets its VEGAS grid. */
#ifndef MADWARP_PHYSICS_SAMPLING_PEAK_H
#define MADWARP_PHYSICS_SAMPLING_PEAK_H

#include <math.h>
#include <stdbool.h>

typedef enum madwarp_peak_kind {
    MADWARP_PEAK_NONE,
    MADWARP_PEAK_BREIT_WIGNER,
    MADWARP_PEAK_INVERSE_SQUARE, /* 1/x^2 above a cut-off, and flat below it */
    MADWARP_PEAK_UNKNOWN,
} madwarp_peak_kind;

typedef struct madwarp_peak {
    madwarp_peak_kind kind;
    double pole, given_width; /* SPOLE and SWIDTH */
    double width;             /* widened if it is too narrow to integrate; for 1/x^2, the cut-off */
    double lowest, range;     /* Breit-Wigner: of atan((x - pole) / width) / width */
    double offset, slope;     /* 1/x^2: x = offset + slope / (1 + cut-off - u) */
} madwarp_peak;

/* From madevent's SPOLE, SWIDTH and SMALL_WIDTH_TREATMENT. A zeroed peak is none. */
static inline madwarp_peak madwarp_peak_of(double pole, double width, double narrowest)
{
    madwarp_peak peak = {.kind = MADWARP_PEAK_UNKNOWN, .pole = pole, .given_width = width, .width = width};
    if (!(width > 0)) {
        peak.kind = MADWARP_PEAK_NONE;
    } else if (pole > 0) {
        peak.kind = MADWARP_PEAK_BREIT_WIGNER;
        peak.width = width = fmax(width, pole * narrowest);
        peak.lowest = atan(-pole / width) / width;
        peak.range = atan((1 - pole) / width) / width - peak.lowest;
    } else if (pole == -2) {
        /* pow(x, -1) is not always 1 / x, which is what a compiler makes of it if it sees the exponent. */
        const volatile double exponent = -1;
        peak.kind = MADWARP_PEAK_INVERSE_SQUARE;
        peak.slope = (1 - width) / (pow(width, exponent) - 1);
        peak.offset = width - peak.slope;
    }
    return peak;
}

/* From the flat variable to the peaked one, with `weight` multiplied by the Jacobian; and back. They have the
 * bits of madevent's TRANSPOLE and UNTRANSPOLE. Both return false for a peak of unknown kind and at the ends
 * of a Breit-Wigner's range, which those routines treat in their own way. */
bool madwarp_peak_raise(const madwarp_peak *peak, double flat, double *peaked, double *weight);
bool madwarp_peak_flatten(const madwarp_peak *peak, double peaked, double *flat);

#endif
