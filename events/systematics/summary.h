/* The cross section for each variation and the uncertainties that follow, as in parton_systematics.log. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_SUMMARY_H
#define MADWARP_EVENTS_SYSTEMATICS_SUMMARY_H

#include "events/systematics/variations.h"

/* Each adds its text to `out`. */
void madwarp_print_cross_sections(madwarp_buffer *out, const madwarp_variations *variations,
                                  const double *cross_sections);
void madwarp_print_uncertainties(madwarp_buffer *out, const madwarp_variations *variations,
                                 const madwarp_origin *origin, const double *cross_sections);

#endif
