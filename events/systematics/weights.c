/* The default 45 choices of scales ask for 135 couplings and PDFs, of which 36 differ. A small cache finds
 * those. */
#include "events/systematics/weights.h"

#include <stdlib.h>

enum { SLOT_BITS = 8, SLOTS = 1 << SLOT_BITS, COUPLING = 0, GLUON = 21, PHOTON = 22 };

/* Of a PDF, or with the code COUPLING and no x, of alpha_s. */
typedef struct point {
    int beam, pdg_code;
    double x, scale;
} point;

typedef struct cache {
    const madwarp_origin *origin;
    const madwarp_ensemble *ensemble;
    point points[SLOTS];
    double *values, *partner; /* for each slot, and once more, a value for every member */
} cache;

struct madwarp_scratch {
    cache own, listed;
    double *results;
};

static const madwarp_ensemble *ensemble_of(const madwarp_weigher *self, const madwarp_variation *item)
{
    return item->pdf == MADWARP_OWN_PDF ? &self->own : &self->listed;
}

static size_t place_result(madwarp_weigher *self, const madwarp_variation *item)
{
    size_t first = 0, index = 0;
    for (; index < self->choice_count; first += ensemble_of(self, &self->choices[index++])->count) {
        const madwarp_variation *choice = &self->choices[index];
        if (choice->mur == item->mur && choice->muf == item->muf && choice->alps == item->alps &&
            choice->dyn == item->dyn && ensemble_of(self, choice) == ensemble_of(self, item))
            break;
    }
    if (index == self->choice_count) {
        self->choices[self->choice_count++] = *item;
        self->result_count += ensemble_of(self, item)->count;
    }
    return first + (item->pdf == MADWARP_OWN_PDF ? 0 : (size_t)item->pdf);
}

int madwarp_weigher_make(madwarp_weigher *weigher, const madwarp_variations *variations,
                         const madwarp_origin *origin, const madwarp_pdf_library *library, int threads,
                         madwarp_error *error)
{
    bool has_others = false;
    for (size_t index = 0; index < variations->count; index++)
        has_others |= variations->items[index].pdf != MADWARP_OWN_PDF;
    if (madwarp_ensemble_load(&weigher->own, library, &variations->own_pdf, 1, 1, error) != 0 ||
        (has_others && madwarp_ensemble_load(&weigher->listed, library, variations->pdfs,
                                             variations->pdf_count, threads, error) != 0))
        return -1;
    weigher->origin = origin;
    weigher->choices = madwarp_allocate(variations->count, sizeof *weigher->choices);
    weigher->result_of = madwarp_allocate(variations->count, sizeof *weigher->result_of);
    for (size_t index = 0; index < variations->count; index++)
        weigher->result_of[index] = place_result(weigher, &variations->items[index]);
    return 0;
}

void madwarp_weigher_free(madwarp_weigher *weigher)
{
    madwarp_ensemble_free(&weigher->own);
    madwarp_ensemble_free(&weigher->listed);
    free(weigher->choices);
    free(weigher->result_of);
}

static void open_cache(cache *self, const madwarp_origin *origin, const madwarp_ensemble *ensemble)
{
    self->origin = origin;
    self->ensemble = ensemble;
    self->values = madwarp_allocate((SLOTS + 1) * ensemble->count, sizeof(double));
    self->partner = self->values + SLOTS * ensemble->count;
    for (size_t slot = 0; slot < SLOTS; slot++)
        self->points[slot].scale = NAN;
}

madwarp_scratch *madwarp_scratch_new(const madwarp_weigher *weigher)
{
    madwarp_scratch *scratch = madwarp_allocate(1, sizeof *scratch);
    open_cache(&scratch->own, weigher->origin, &weigher->own);
    open_cache(&scratch->listed, weigher->origin, &weigher->listed);
    scratch->results = madwarp_allocate(weigher->result_count, sizeof(double));
    return scratch;
}

void madwarp_scratch_free(madwarp_scratch *scratch)
{
    if (!scratch)
        return;
    free(scratch->own.values);
    free(scratch->listed.values);
    free(scratch->results);
    free(scratch);
}

/* A neutron is a proton with u and d exchanged. MadGraph multiplies an ion's density by its nucleons once
 * more. */
static void evaluate_density(cache *self, point at, double *out)
{
    const madwarp_beam *beam = &self->origin->beams[at.beam];
    const double nucleons = beam->protons + beam->neutrons, factor = nucleons / at.x;
    const bool has_partner = beam->neutrons != 0 && abs(at.pdg_code) <= 2;
    madwarp_ensemble_densities(self->ensemble, at.pdg_code, at.x, at.scale, out);
    if (has_partner)
        madwarp_ensemble_densities(self->ensemble, (at.pdg_code > 0 ? 3 : -3) - at.pdg_code, at.x, at.scale,
                                   self->partner);
    for (size_t member = 0; member < self->ensemble->count; member++)
        out[member] =
            factor * (has_partner ? beam->protons * out[member] + beam->neutrons * self->partner[member]
                                  : nucleons * out[member]);
}

/* The values last until the next call. */
static const double *look_up(cache *self, point at)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15,
                   mixed = bits_of(at.scale) + bits_of(at.x) * golden_ratio;
    const size_t slot = (mixed * golden_ratio) >> (64 - SLOT_BITS);
    double *values = self->values + slot * self->ensemble->count;
    point *held = &self->points[slot];
    if (held->scale == at.scale && held->x == at.x && held->pdg_code == at.pdg_code && held->beam == at.beam)
        return values;
    *held = at;
    if (at.pdg_code != COUPLING)
        evaluate_density(self, at, values);
    else if (madwarp_has_proton_beam(self->origin))
        madwarp_ensemble_couplings(self->ensemble, at.scale, values);
    else
        *values = madwarp_card_alpha_s(&self->origin->coupling, at.scale);
    return values;
}

static void multiply(double *restrict weights, const double *restrict factors, size_t count)
{
    for (size_t member = 0; member < count; member++)
        weights[member] *= factors[member];
}

/* 0 if the beam or the parton has no PDF. */
static int code_in_proton(const madwarp_beam *beam, int pdg_code)
{
    const int code = beam->sign * pdg_code;
    return code == -GLUON || code == -PHOTON ? -code : code;
}

/* With MLM, each emission brings the ratio of the PDFs before and after it, at no more than the hard scale.
 */
static void apply_beam(cache *pdfs, int side, const madwarp_history *history, const madwarp_variation *choice,
                       double *weights)
{
    const madwarp_beam_history *steps = &history->beams[side];
    const size_t count = pdfs->ensemble->count;
    const int last = steps->count - 1;
    if (last < 0)
        return;
    const double hard_scale =
        choice->muf *
        (choice->dyn == MADWARP_OWN_SCALE ? steps->scales[last] : history->dynamical_scales[choice->dyn]);
    for (int step = 0; step <= last; step++) {
        const int code = code_in_proton(&pdfs->origin->beams[side], steps->pdg_codes[step]);
        if (!code || (step == last && hard_scale == 0))
            continue;
        const double emission_scale = choice->alps * steps->scales[step];
        const double scale = step < last && emission_scale < hard_scale ? emission_scale : hard_scale;
        multiply(weights, look_up(pdfs, (point){side, code, steps->x[step], scale}), count);
        const double *after =
            step < last ? look_up(pdfs, (point){side, code, steps->x[step + 1], scale}) : NULL;
        for (size_t member = 0; after && member < count; member++)
            weights[member] /= after[member];
    }
}

static void weigh_choice(cache *pdfs, const madwarp_history *history, const madwarp_variation *choice,
                         double *weights)
{
    const size_t count = pdfs->ensemble->count;
    const double scale =
        choice->mur * (choice->dyn == MADWARP_OWN_SCALE ? history->renormalisation_scale
                                                        : history->dynamical_scales[choice->dyn]);
    for (size_t member = 0; member < count; member++)
        weights[member] = 1;
    const double *hard = history->hard_couplings ? look_up(pdfs, (point){.scale = scale}) : NULL;
    for (int power = 0; power < history->hard_couplings; power++)
        multiply(weights, hard, count);
    for (int emission = 0; emission < history->emission_count; emission++) {
        /* Without a proton beam, MadGraph keeps only the last emission's coupling. */
        if (!madwarp_has_proton_beam(pdfs->origin))
            *weights = 1;
        multiply(weights, look_up(pdfs, (point){.scale = choice->alps * history->emission_scales[emission]}),
                 count);
    }
    apply_beam(pdfs, 0, history, choice, weights);
    apply_beam(pdfs, 1, history, choice, weights);
}

const double *madwarp_weigh(const madwarp_weigher *weigher, const madwarp_history *history,
                            madwarp_scratch *scratch)
{
    double *results = scratch->results;
    for (size_t index = 0; index < weigher->choice_count; index++) {
        cache *pdfs = weigher->choices[index].pdf == MADWARP_OWN_PDF ? &scratch->own : &scratch->listed;
        weigh_choice(pdfs, history, &weigher->choices[index], results);
        results += pdfs->ensemble->count;
    }
    return scratch->results;
}
