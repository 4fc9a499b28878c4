/* The scales and PDFs that the options ask for, in the order of their weights. */
#ifndef MADWARP_EVENTS_SYSTEMATICS_VARIATIONS_H
#define MADWARP_EVENTS_SYSTEMATICS_VARIATIONS_H

#include "events/pdf_files/library.h"
#include "events/systematics/options.h"
#include "events/systematics/origin.h"

enum { MADWARP_OWN_SCALE = -1, MADWARP_DYNAMICAL_SCALES = 4, MADWARP_OWN_PDF = -1 };

typedef struct madwarp_variation {
    double mur, muf, alps; /* factors on the scales of renormalisation, factorisation and MLM's emissions */
    int dyn;               /* MadGraph's dynamical_scale_choice, or MADWARP_OWN_SCALE */
    int pdf;               /* a place in `pdfs`, or MADWARP_OWN_PDF */
} madwarp_variation;

/* All zeros is an empty one. */
typedef struct madwarp_variations {
    /* The first is the events' own, and is not written. Each of the others becomes a weight. */
    madwarp_variation *items;
    size_t count, capacity;

    madwarp_pdf_member own_pdf, *pdfs;
    size_t pdf_count, pdf_capacity;
    const madwarp_pdf_set **whole_sets; /* those that were asked for with all their members */
    size_t whole_set_count;
} madwarp_variations;

int madwarp_variations_make(madwarp_variations *variations, const madwarp_options *options,
                            const madwarp_origin *origin, madwarp_pdf_library *library, madwarp_error *error);
void madwarp_variations_free(madwarp_variations *variations);

/* The whole set whose first member has this number, or NULL. */
const madwarp_pdf_set *madwarp_whole_set(const madwarp_variations *variations, int id);

static inline madwarp_pdf_member madwarp_pdf_of(const madwarp_variations *variations,
                                                const madwarp_variation *item)
{
    return item->pdf == MADWARP_OWN_PDF ? variations->own_pdf : variations->pdfs[item->pdf];
}

static inline bool madwarp_has_unit_factors(const madwarp_variation *item)
{
    return item->mur == 1 && item->muf == 1 && item->alps == 1;
}

static inline bool madwarp_has_own_scales(const madwarp_variation *item)
{
    return madwarp_has_unit_factors(item) && item->dyn == MADWARP_OWN_SCALE;
}

#endif
