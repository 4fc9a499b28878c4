/* Boosts, and the rescaling of momenta to new masses that RAMBO introduced. */
#include "events/reweight/kinematics.h"

#include <stdlib.h>

static momentum momentum_of(const madwarp_particle *particle)
{
    return (momentum){particle->energy, particle->px, particle->py, particle->pz};
}

static void set_momentum(madwarp_particle *particle, momentum p)
{
    particle->energy = p.e;
    particle->px = p.x;
    particle->py = p.y;
    particle->pz = p.z;
}

static momentum in_rest_frame(momentum p, momentum frame)
{
    const double mass = sqrt(minkowski_square(frame)), along = space_product(p, frame);
    const double shift = (along / (frame.e + mass) - p.e) / mass;
    return (momentum){(p.e * frame.e - along) / mass, p.x + shift * frame.x, p.y + shift * frame.y,
                      p.z + shift * frame.z};
}

static momentum incoming_total(const madwarp_externals *externals)
{
    const momentum first = momentum_of(externals->particles[0]);
    return externals->incoming == 2 ? sum(first, momentum_of(externals->particles[1])) : first;
}

/* By MadGraph's rule. madevent leaves a decaying particle a pz of 1e-14. */
static bool is_at_rest_along_z(momentum p)
{
    return fabs(p.z) < 1e-6 * p.e;
}

bool madwarp_is_in_beam_frame(const madwarp_externals *externals)
{
    for (int index = 0; index < externals->incoming; index++)
        if (externals->particles[index]->px != 0 || externals->particles[index]->py != 0)
            return false;
    return externals->incoming == 2 || is_at_rest_along_z(momentum_of(externals->particles[0]));
}

void madwarp_frame_momenta(const madwarp_externals *externals, unsigned at_rest, momentum *momenta)
{
    const momentum total = incoming_total(externals);
    momentum frame = {0};
    for (int index = 0; index < externals->count; index++) {
        momentum p = in_rest_frame(momentum_of(externals->particles[index]), total);
        /* The one product of a collision must be exactly at rest, for its spin to be measured along z. */
        if (is_at_rest_along_z(p))
            p.z = 0;
        momenta[index] = p;
        if (at_rest >> index & 1)
            frame = sum(frame, p);
    }
    for (int index = 0; at_rest && index < externals->count; index++)
        momenta[index] = in_rest_frame(momenta[index], frame);
}

/* A particle that the param_card does not list keeps its own. */
static double mass_at(const madwarp_point *point, const madwarp_particle *particle)
{
    for (size_t index = 0; index < point->masses.count; index += 2)
        if (point->masses.items[index] == fabs((double)particle->pdg_code))
            return fabs(point->masses.items[index + 1]);
    return fabs(particle->mass);
}

/* MadGraph's rule: they differ by less than 10 in the fifth digit, or by less than 1 eV if one is zero. */
static bool are_alike(double old, double new)
{
    const double unit = pow(10, old == 0 || new == 0 ? 10 : 4 - trunc(log10(old)));
    return fabs(trunc(old * unit) - trunc(new *unit)) < 10;
}

bool madwarp_changes_masses(const madwarp_externals *externals, const madwarp_point *point)
{
    for (int index = externals->incoming; index < externals->count; index++)
        if (!are_alike(fabs(externals->particles[index]->mass), mass_at(point, externals->particles[index])))
            return true;
    return false;
}

/* The factor on the three-momenta at which the energies add up to `energy`, by Newton's method; or 0. */
static double find_factor(const momentum *old, const double *masses, int count, double energy)
{
    enum { MOST_STEPS = 1000 };
    double factor = 1;
    for (int step = 0; step < MOST_STEPS && factor > 0; step++) {
        double excess = -energy, slope = 0;
        for (int index = 0; index < count; index++) {
            const double square = space_product(old[index], old[index]);
            const double own = sqrt(masses[index] * masses[index] + factor * factor * square);
            excess += own;
            slope += factor * square / own;
        }
        if (fabs(excess) <= 1e-12 * energy)
            return factor;
        factor -= excess / slope;
    }
    return 0;
}

/* Daughters follow their mothers, so going backwards meets a resonance after all that it decays to. */
static void update_resonances(madwarp_event *event)
{
    for (int index = event->first.particle_count; index-- > 0;) {
        madwarp_particle *resonance = &event->particles[index];
        if (resonance->status != MADWARP_RESONANCE)
            continue;
        momentum total = {0};
        for (int later = index + 1; later < event->first.particle_count; later++)
            if (event->particles[later].mothers[0] == index + 1)
                total = sum(total, momentum_of(&event->particles[later]));
        set_momentum(resonance, total);
        resonance->mass = sqrt(fmax(minkowski_square(total), 0));
    }
}

double madwarp_reshuffle(madwarp_event *event, const madwarp_externals *externals, const madwarp_point *point)
{
    madwarp_particle *const *outgoing = externals->particles + externals->incoming;
    const int count = externals->count - externals->incoming;
    const momentum total = incoming_total(externals);
    const double energy = sqrt(minkowski_square(total));
    momentum old[MADWARP_MOST_LEGS];
    double masses[MADWARP_MOST_LEGS], threshold = 0;
    for (int index = 0; index < count; index++) {
        old[index] = in_rest_frame(momentum_of(outgoing[index]), total);
        threshold += masses[index] = mass_at(point, outgoing[index]);
    }
    const double factor = count > 1 && threshold < energy ? find_factor(old, masses, count, energy) : 0;
    if (factor == 0)
        return 0;

    double jacobian = pow(factor, 3 * count - 3), old_sum = 0, new_sum = 0;
    for (int index = 0; index < count; index++) {
        const momentum p = old[index];
        const double old_square = space_product(p, p), new_square = factor * factor * old_square;
        const momentum k = {sqrt(masses[index] * masses[index] + new_square), factor * p.x, factor * p.y,
                            factor * p.z};
        jacobian *= p.e / k.e;
        old_sum += old_square / p.e;
        new_sum += new_square / k.e;
        set_momentum(outgoing[index], in_rest_frame(k, reversed(total)));
        outgoing[index]->mass = masses[index];
    }
    update_resonances(event);
    return jacobian * old_sum / new_sum;
}
