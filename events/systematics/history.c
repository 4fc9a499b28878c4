/* The block has <rscale> POWER SCALE, <asrwt> COUNT SCALES, and for each beam <pdfrwt> COUNT CODES XS SCALES.
 */
#include "events/systematics/history.h"

/* Moves *rest past the next such element. Its `attributes` may be NULL. */
static bool take_element(madwarp_span *rest, const char *opening, madwarp_span *attributes,
                         madwarp_span *content)
{
    const char *start = madwarp_span_find(*rest, opening);
    const char *bracket = start ? madwarp_span_find((madwarp_span){start, rest->end}, ">") : NULL;
    const char *end = bracket ? madwarp_span_find((madwarp_span){bracket, rest->end}, "</") : NULL;
    if (!end)
        return false;
    if (attributes)
        *attributes = (madwarp_span){start, bracket};
    *content = madwarp_span_trim((madwarp_span){bracket + 1, end});
    rest->start = end;
    return true;
}

static bool take_count(madwarp_span *text, int *count)
{
    return madwarp_take_integer(text, count) && *count >= 0 && *count <= MADWARP_MOST_STEPS;
}

static bool take_reals(madwarp_span *text, int count, double *values)
{
    for (int index = 0; index < count; index++)
        if (!madwarp_take_real(text, &values[index]))
            return false;
    return true;
}

static bool parse_beam(madwarp_span text, madwarp_beam_history *beam)
{
    bool is_valid = take_count(&text, &beam->count);
    for (int step = 0; is_valid && step < beam->count; step++)
        is_valid = madwarp_take_integer(&text, &beam->pdg_codes[step]) && beam->pdg_codes[step] > INT32_MIN;
    return is_valid && take_reals(&text, beam->count, beam->x) &&
           take_reals(&text, beam->count, beam->scales);
}

static bool parse_block(madwarp_history *self, madwarp_span block)
{
    madwarp_span text, attributes;
    if (!take_element(&block, "<rscale", NULL, &text) || !take_count(&text, &self->hard_couplings) ||
        !madwarp_take_real(&text, &self->renormalisation_scale) ||
        !take_element(&block, "<asrwt", NULL, &text) || !take_count(&text, &self->emission_count) ||
        !take_reals(&text, self->emission_count, self->emission_scales) || text.start != text.end)
        return false;
    /* The second beam comes first in a mirrored event. */
    bool is_read[2] = {false, false};
    for (int element = 0; element < 2; element++) {
        if (!take_element(&block, "<pdfrwt", &attributes, &text))
            return false;
        const bool is_second = madwarp_span_find(attributes, "2") != NULL;
        is_read[is_second] =
            madwarp_span_find(attributes, is_second ? "2" : "1") && parse_beam(text, &self->beams[is_second]);
    }
    return is_read[0] && is_read[1];
}

static double squared_mass(const madwarp_particle *particle)
{
    return particle->energy * particle->energy - particle->px * particle->px - particle->py * particle->py -
           particle->pz * particle->pz;
}

void madwarp_dynamical_scales(double *scales, const madwarp_event *event)
{
    double transverse_energy = 0, transverse_mass = 0;
    madwarp_particle incoming = {0};
    for (int index = 0; index < event->first.particle_count; index++) {
        const madwarp_particle *particle = &event->particles[index];
        const double pt = sqrt(particle->px * particle->px + particle->py * particle->py);
        if (particle->status == -1) {
            incoming.energy += particle->energy;
            incoming.px += particle->px;
            incoming.py += particle->py;
            incoming.pz += particle->pz;
        } else if (particle->status == 1) {
            transverse_energy +=
                pt > 0 ? particle->energy * pt / sqrt(pt * pt + particle->pz * particle->pz) : 0;
            transverse_mass += sqrt(squared_mass(particle) + pt * pt);
        }
    }
    scales[1] = transverse_energy;
    scales[2] = transverse_mass;
    scales[3] = transverse_mass / 2;
    scales[4] = sqrt(squared_mass(&incoming));
}

int madwarp_history_read(madwarp_history *history, const madwarp_event *event, madwarp_error *error)
{
    madwarp_span block = {event->tags.text, event->tags.text + event->tags.length};
    block.start = madwarp_span_find(block, "<mgrwt>");
    if (!block.start)
        return madwarp_error_set(error, "it has no <mgrwt> block, which MadGraph writes with use_syst");
    if (!parse_block(history, block))
        return madwarp_error_set(error, "its <mgrwt> block is not understood");
    madwarp_dynamical_scales(history->dynamical_scales, event);
    return 0;
}
