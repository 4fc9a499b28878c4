/* Seeded phase-space points, in the frame in which madevent evaluates matrix elements. */
#include "config.h"

#include "cli/check/program/points.h"

#include <math.h>
#include <stdlib.h>

typedef double four_vector[4];

/* The energy above threshold, in GeV, spans the electroweak resonances. */
static const double lowest_energy = 40, highest_energy = 1000;

/* Like a run_card's cuts, this keeps away from soft and collinear poles, where rounding errors grow. */
static const double least_invariant_share = 2e-3;

double points_random(point_source *source)
{
    return ldexp(floor(ldexp(erand48(source->state), 24)), -24);
}

static double mass_sum(const host_sizes *sizes, int first, int end)
{
    double sum = 0;
    for (int leg = first; leg < end; leg++)
        sum += sizes->masses[leg];
    return sum;
}

static double threshold(const host_sizes *sizes)
{
    return fmax(mass_sum(sizes, 0, sizes->incoming), mass_sum(sizes, sizes->incoming, sizes->legs));
}

bool points_exist(const host_sizes *sizes)
{
    double before = mass_sum(sizes, 0, sizes->incoming),
           after = mass_sum(sizes, sizes->incoming, sizes->legs);
    if (sizes->incoming == 1)
        return before > after;
    return sizes->legs > 3 || after > before;
}

double points_collider_energy(const host_sizes *sizes)
{
    return sizes->incoming == 1 ? sizes->masses[0] : 2 * (1.1 * threshold(sizes) + highest_energy);
}

static double dot(const four_vector p, const four_vector q)
{
    return p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3];
}

void points_boost(double *momenta, int legs, const double *frame)
{
    const four_vector total = {frame[0], frame[1], frame[2], frame[3]};
    double mass = sqrt(dot(total, total));
    for (four_vector *p = (four_vector *)momenta, *end = p + legs; p < end; p++) {
        double energy = dot(*p, total) / mass, shift = ((*p)[0] + energy) / (total[0] + mass);
        for (int k = 1; k < 4; k++)
            (*p)[k] -= shift * total[k];
        (*p)[0] = energy;
    }
}

/* RAMBO (Kleiss, Stirling and Ellis, 1986): massless momenta that sum to (1, 0, 0, 0), flat in phase space.
 */
static void draw_massless(point_source *source, four_vector *p, int count)
{
    four_vector total = {0};
    for (int i = 0; i < count; i++) {
        double cosine = 2 * erand48(source->state) - 1, sine = sqrt(1 - cosine * cosine);
        double azimuth = 2 * M_PI * erand48(source->state);
        double energy = -log(1 - erand48(source->state));
        energy -= log(1 - erand48(source->state));
        const four_vector direction = {1, sine * cos(azimuth), sine * sin(azimuth), cosine};
        for (int k = 0; k < 4; k++)
            total[k] += p[i][k] = energy * direction[k];
    }
    points_boost(*p, count, total);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            p[i][k] /= sqrt(dot(total, total));
}

static bool passes_cuts(four_vector *p, int count)
{
    for (int i = 0; i < count; i++) {
        if (p[i][0] - fabs(p[i][3]) < least_invariant_share)
            return false;
        for (int j = 0; j < i; j++)
            if (2 * dot(p[i], p[j]) < least_invariant_share)
                return false;
    }
    return true;
}

/* Scales all three-momenta alike until the massive legs' energies sum to `energy`, by Newton's method. */
static void give_masses(four_vector *p, const double *masses, int count, double energy)
{
    enum { STEPS = 40 };
    double scale = energy;
    for (int step = 0; step < STEPS; step++) {
        double excess = -energy, slope = 0;
        for (int i = 0; i < count; i++) {
            double own = hypot(masses[i], scale * p[i][0]);
            excess += own;
            slope += scale * p[i][0] * p[i][0] / own;
        }
        scale -= excess / slope;
    }
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 4; k++)
            p[i][k] *= scale;
        p[i][0] = hypot(masses[i], p[i][0]);
    }
}

static double draw_energy(point_source *source)
{
    const host_sizes *sizes = source->sizes;
    if (sizes->incoming == 1 || sizes->legs == 3)
        return threshold(sizes);
    return 1.1 * threshold(sizes) +
           lowest_energy * pow(highest_energy / lowest_energy, erand48(source->state));
}

/* What me_frame does: the heaviest product comes to rest, or the first two if it is light. */
static void change_frame(const host_sizes *sizes, four_vector *p)
{
    int first = sizes->incoming, heaviest = first;
    for (int leg = first; leg < sizes->legs; leg++)
        heaviest = sizes->masses[leg] > sizes->masses[heaviest] ? leg : heaviest;
    four_vector frame;
    for (int k = 0; k < 4; k++)
        frame[k] =
            20 * sizes->masses[heaviest] > p[heaviest][0] ? p[heaviest][k] : p[first][k] + p[first + 1][k];
    points_boost(*p, sizes->legs, frame);
}

/* As in madevent, there is no boost for legs 1 and 2, which are the default, or for all the products. */
static void boost_to_frame(const host_sizes *sizes, unsigned frame_id, four_vector *p)
{
    const unsigned all = (2u << sizes->legs) - 2, incoming = (2u << sizes->incoming) - 2, first_two = 6;
    const unsigned legs = frame_id & all;
    if (!legs || frame_id == first_two || legs == all - incoming)
        return;
    four_vector frame = {0};
    for (int leg = 0; leg < sizes->legs; leg++)
        for (int k = 0; k < 4 && (legs & (2u << leg)); k++)
            frame[k] += p[leg][k];
    points_boost(*p, sizes->legs, frame);
}

void points_next(point_source *source, double *momenta)
{
    const host_sizes *sizes = source->sizes;
    four_vector *p = (four_vector *)momenta, *outgoing = p + sizes->incoming;
    int count = sizes->legs - sizes->incoming;
    double energy = draw_energy(source);
    for (int k = 0; k < 4 * sizes->legs; k++)
        momenta[k] = 0;

    if (sizes->incoming == 1) {
        p[0][0] = energy;
    } else {
        p[0][0] = p[1][0] = 0.5;
        p[0][3] = erand48(source->state) < 0.5 ? 0.5 : -0.5;
        p[1][3] = -p[0][3];
        give_masses(p, sizes->masses, 2, energy);
    }
    if (count == 1) {
        outgoing[0][0] = energy;
        return;
    }
    do
        draw_massless(source, outgoing, count);
    while (!passes_cuts(outgoing, count));
    give_masses(outgoing, sizes->masses + sizes->incoming, count, energy);
    if (source->changes_frames && erand48(source->state) < 0.125)
        change_frame(sizes, p);
    boost_to_frame(sizes, source->frame_id, p);
}
