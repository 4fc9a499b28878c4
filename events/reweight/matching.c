/* An event names no subprocess, so its flavours must. */
#include "events/reweight/matching.h"

static bool add_externals(madwarp_externals *externals, const madwarp_event *event, int status)
{
    for (int index = 0; index < event->first.particle_count; index++) {
        if (event->particles[index].status != status)
            continue;
        if (externals->count == MADWARP_MOST_LEGS)
            return false;
        externals->particles[externals->count++] = &event->particles[index];
    }
    return true;
}

bool madwarp_externals_find(madwarp_externals *externals, const madwarp_event *event)
{
    *externals = (madwarp_externals){.process = event->first.process};
    if (!add_externals(externals, event, MADWARP_INCOMING) || externals->count > 2)
        return false;
    externals->incoming = externals->count;
    return add_externals(externals, event, MADWARP_OUTGOING);
}

/* Each particle takes the first free leg of its kind. */
static bool assign_legs(const madwarp_externals *externals, const madwarp_flavours *flavours,
                        madwarp_ordering *ordering)
{
    unsigned taken = 0;
    for (int index = 0; index < externals->count; index++) {
        const bool is_incoming = index < externals->incoming;
        const int end = is_incoming ? externals->incoming : externals->count;
        int leg = is_incoming ? 0 : externals->incoming;
        while (leg < end &&
               (taken >> leg & 1 || flavours->codes[leg] != externals->particles[index]->pdg_code))
            leg++;
        if (leg == end)
            return false;
        taken |= 1U << leg;
        ordering->legs[index] = leg;
    }
    return true;
}

static bool is_in_order(const madwarp_externals *externals, const madwarp_ordering *ordering)
{
    for (int index = externals->incoming; index < externals->count; index++)
        if (ordering->legs[index] != index)
            return false;
    return true;
}

/* A subprocess that can have generated the event comes before one that has the beams the other way round. Of
 * its flavours, those in the event's order come first: madevent writes the particles in the order of the
 * legs. */
bool madwarp_match_event(const madwarp_reweight_job *job, const madwarp_theory *theory,
                         const madwarp_externals *externals, madwarp_match *match)
{
    enum { NO_FIT, FITS_REVERSED, FITS } best = NO_FIT;
    bool best_is_in_order = false;
    for (size_t index = 0; index < theory->flavour_count; index++) {
        const madwarp_flavours *flavours = &theory->flavours[index];
        const madwarp_subprocess *subprocess = &theory->subprocesses[flavours->subprocess];
        madwarp_ordering ordering = {{0}};
        if (flavours->count != externals->count ||
            (job->uses_process && subprocess->process != externals->process) ||
            !assign_legs(externals, flavours, &ordering))
            continue;
        const bool in_order = is_in_order(externals, &ordering);
        const __typeof__(best) fit = ordering.legs[0] == 0 || subprocess->is_mirrored ? FITS : FITS_REVERSED;
        if (fit < best || (job->keeps_order && !in_order))
            continue;
        if (fit == best && flavours->subprocess != match->subprocess) {
            match->rival = flavours->subprocess;
        } else if (fit > best || (in_order && !best_is_in_order)) {
            *match = (madwarp_match){flavours->subprocess, fit > best ? flavours->subprocess : match->rival,
                                     ordering};
            best = fit;
            best_is_in_order = in_order;
        }
    }
    return best != NO_FIT;
}

/* MadGraph does not tell no mother from the first. */
static bool are_sisters(const madwarp_particle *one, const madwarp_particle *other)
{
    for (int side = 0; side < 2; side++)
        if (one->mothers[side] != other->mothers[side] &&
            (one->mothers[side] > 1 || other->mothers[side] > 1))
            return false;
    return one->pdg_code == other->pdg_code;
}

/* The outgoing particles stand in a row, with sisters side by side, and each is given the leg of a place in
 * that row. Sisters take their places in rising order, since exchanging two of them is no new ordering. */
typedef struct search {
    const madwarp_externals *externals;
    const madwarp_ordering *first;
    int row[MADWARP_MOST_LEGS], length;
    madwarp_ordering present, *found;
    size_t count;
} search;

static const madwarp_particle *particle_at(const search *self, int place)
{
    return self->externals->particles[self->row[place]];
}

static void extend(search *self, int place, int last_choice, unsigned taken)
{
    if (place == self->length) {
        if (self->count++ < MADWARP_MOST_ORDERINGS)
            self->found[self->count - 1] = self->present;
        return;
    }
    const bool follows_sister =
        place > 0 && are_sisters(particle_at(self, place - 1), particle_at(self, place));
    for (int choice = follows_sister ? last_choice + 1 : 0;
         choice < self->length && self->count <= MADWARP_MOST_ORDERINGS; choice++)
        if (!(taken >> choice & 1) &&
            particle_at(self, choice)->pdg_code == particle_at(self, place)->pdg_code) {
            self->present.legs[self->row[place]] = self->first->legs[self->row[choice]];
            extend(self, place + 1, choice, taken | 1U << choice);
        }
}

size_t madwarp_list_orderings(const madwarp_externals *externals, const madwarp_ordering *first,
                              madwarp_ordering *orderings)
{
    search self = {.externals = externals, .first = first, .present = *first, .found = orderings};
    unsigned placed = 0;
    for (int eldest = externals->incoming; eldest < externals->count; eldest++)
        for (int index = eldest; index < externals->count; index++)
            if (!(placed >> index & 1) &&
                are_sisters(externals->particles[eldest], externals->particles[index])) {
                placed |= 1U << index;
                self.row[self.length++] = index;
            }
    extend(&self, 0, 0, 0);
    return self.count <= MADWARP_MOST_ORDERINGS ? self.count : 0;
}
