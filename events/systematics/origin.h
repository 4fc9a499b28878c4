/* How the events of a file were generated, as far as their systematics depend on that. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_ORIGIN_H
#define MADWARP_EVENTS_SYSTEMATICS_ORIGIN_H

#include "events/systematics/header.h"
#include "physics/pdf_sets/coupling.h"

typedef struct madwarp_beam {
    int sign; /* 1 for a proton, -1 for an antiproton, and 0 for any other beam, whose PDF is not varied */
    double protons, neutrons;
} madwarp_beam;

typedef struct madwarp_origin {
    madwarp_beam beams[2];
    int pdf_id;
    double dynamical_scale; /* the choice that the events' own scales follow, or -1 */
    bool is_fxfx, weights_average_to_cross_section;
    madwarp_card_coupling coupling; /* only without a proton beam */
} madwarp_origin;

static inline bool madwarp_has_proton_beam(const madwarp_origin *origin)
{
    return origin->beams[0].sign || origin->beams[1].sign;
}

/* Fails for a file whose weights madwarp cannot vary. The message does not name the file. */
int madwarp_origin_read(madwarp_origin *origin, const char *header, madwarp_error *error);

#endif
