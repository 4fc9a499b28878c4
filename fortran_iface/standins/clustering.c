/* The `clustering` stand-in: CLUSTER, which joins the legs of an event in the order of their kT, along some
 * diagram, and which sets the default scales. It runs two or three times for each event.
 *
 * Stock intersects lists of diagrams, and computes a momentum fraction and two pseudorapidities for every
 * pair at every step. Lepton colliders, decays and the Pythia measure are left to it. */
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"
#include "physics/clustering/frames.h"
#include "physics/clustering/graphs.h"

#include <string.h>

/* MadGraph 3.6 added the last argument of CLUSTER, and 3.7 that of CHECKBW. */
int cluster_(const momentum *legs, int *event), madwarp_stock_cluster(const momentum *legs, int *event);
void checkbw_(int *count, int *resonances, int *flags, const momentum *legs);

extern double to_dj_;
extern int cl_isbw_[], cl_iclus_[][4];
extern struct {
    int measure, follows_channel;
} to_cluster_;

enum { MOST_LEGS = 16, PYTHIA_MEASURE = 2, CKKW = 2 };

/* No distance counts from here up. Stock prefers the beam that a leg moves along by this factor. */
static const double FAR = 1e37, NUDGE = 1 + 1e-6;

/* Below this squared mass, what is left of the collision stays in its frame. */
static const double LEAST_S_TO_BOOST = 100;

/* COMMON /CL_VAL/ after PCL, and /CL_ICLUS/, with one entry a step. */
typedef struct history {
    double *scales, *fractions, *transverse_masses, *last_transverse_mass;
    int *mothers, *daughters[2], *graphs;
    int (*for_the_file)[4];
} history;

typedef struct line {
    momentum p;
    double mass_squared, pseudorapidity; /* the latter is NaN until it is needed */
    int legs, first_leg;
} line;

/* The first two lines are the beams'. */
typedef struct clustering {
    line lines[MOST_LEGS];
    int count;
    size_t words;
    const uint64_t *with_propagator;
    uint64_t *graphs; /* those that allow every step so far */
    momentum recoil;  /* the frame that the last emission off a beam left */
    rotation alignment;
} clustering;

typedef struct joining {
    int first, second;
    double distance;
} joining;

static const int *jet_flavours, *ickkw;

__attribute__((constructor)) static void find_members(void)
{
    jet_flavours = madwarp_host_address("to_min_max_cuts.maxjetflavor");
    ickkw = madwarp_host_address("to_scale.ickkw");
}

static history history_of_madevent(int event)
{
    const size_t legs = madwarp_dimensions.nexternal;
    double *reals = madwarp_host_clustering();
    int *integers = (int *)(reals + 3 * legs + 1);
    return (history){reals,
                     reals + legs,
                     reals + 2 * legs,
                     reals + 3 * legs,
                     integers,
                     {integers + legs, integers + 2 * legs},
                     integers + 3 * legs,
                     cl_iclus_ + event * legs};
}

/* COMMON /CL_ISBW/ holds a count, a flag for each set of legs, and a list of (legs, branch). */
static int *is_resonant(int legs)
{
    return &cl_isbw_[legs];
}

static int *resonance(int index)
{
    return &cl_isbw_[1 + madwarp_dimensions.n_max_cl + 2 * index];
}

/* Every graph must have those of the channel's branches that are on shell. */
static void require_resonances(clustering *self, const madwarp_graphs *graphs, const momentum *legs)
{
    checkbw_(cl_isbw_, resonance(0), is_resonant(1), legs);
    for (int index = 0; index < cl_isbw_[0]; index++)
        madwarp_graphs_keep(self->graphs, graphs->with_resonance + resonance(index)[0] * self->words,
                            self->words);
}

static int resonant_branch(int legs)
{
    for (int index = 0; *is_resonant(legs) && index < cl_isbw_[0]; index++)
        if (resonance(index)[0] == legs)
            return resonance(index)[1];
    return 0;
}

/* A massless parton and a heavy one that counts as a jet. */
static bool is_light_beside_heavy(const line *light, const line *heavy)
{
    const int flavours = *jet_flavours;
    return light->mass_squared < 1 &&
           ((heavy->mass_squared >= 3 && flavours > 4) || (heavy->mass_squared >= 1 && flavours > 3));
}

static double pseudorapidity_of(line *outgoing)
{
    if (isnan(outgoing->pseudorapidity))
        outgoing->pseudorapidity = pseudorapidity(outgoing->p);
    return outgoing->pseudorapidity;
}

static double final_state_distance(line *one, line *other)
{
    if (*is_resonant(one->legs + other->legs))
        return mass_squared(sum(one->p, other->p));
    if (is_light_beside_heavy(one, other))
        return transverse_mass_squared(one->p) * NUDGE;
    if (is_light_beside_heavy(other, one))
        return transverse_mass_squared(other->p) * NUDGE;
    const double first = transverse_product(one->p, one->p), second = transverse_product(other->p, other->p);
    const double separation = cosh(pseudorapidity_of(one) - pseudorapidity_of(other)) -
                              transverse_product(one->p, other->p) / sqrt(first * second);
    const double mass = one->mass_squared > other->mass_squared ? one->mass_squared : other->mass_squared;
    return mass + (first < second ? first : second) * 2 * separation / (to_dj_ * to_dj_);
}

static double beam_distance(const line *outgoing, const line *beam)
{
    const bool moves_along = !signbit(outgoing->p.z) == !signbit(beam->p.z);
    return transverse_mass_squared(outgoing->p) * (moves_along ? 1 : NUDGE);
}

static joining nearest_pair(clustering *self)
{
    joining nearest = {.distance = FAR};
    for (int second = 2; second < self->count; second++)
        for (int first = 0; first < second; first++) {
            line *early = &self->lines[first], *late = &self->lines[second];
            const uint64_t *allowing = self->with_propagator + (early->legs + late->legs) * self->words;
            if (!madwarp_graphs_meet(self->graphs, allowing, self->words))
                continue;
            const double distance =
                first < 2 ? beam_distance(late, early) : final_state_distance(late, early);
            if (distance < nearest.distance)
                nearest = (joining){first, second, distance};
        }
    return nearest;
}

/* The share of the collision's s that is left after an emission off a beam. */
static double momentum_fraction(const clustering *self, joining pair)
{
    if (pair.first >= 2)
        return 0;
    const momentum beam = self->lines[pair.first].p, other = self->lines[1 - pair.first].p;
    const double left = mass_squared(sum(difference(beam, self->lines[pair.second].p), other));
    return left < 1 ? 0 : left / mass_squared(sum(beam, other));
}

/* Goes to the rest frame of the two beams, with the new one along the z axis. */
static void realign(clustering *self, int beam)
{
    const boost to_rest = boost_from(self->recoil);
    for (line *next = self->lines; next < self->lines + self->count; next++)
        next->p = apply_boost(&to_rest, next->p);
    self->alignment = rotation_onto_beam(self->lines[beam].p);
    for (line *next = self->lines; next < self->lines + self->count; next++) {
        next->p = apply_rotation(&self->alignment, next->p, 1);
        next->pseudorapidity = NAN;
    }
}

static void join(clustering *self, joining pair)
{
    line *mother = &self->lines[pair.first];
    const line gone = self->lines[pair.second];
    self->count--;
    for (int index = pair.second; index < self->count; index++)
        self->lines[index] = self->lines[index + 1];
    mother->legs += gone.legs;
    madwarp_graphs_keep(self->graphs, self->with_propagator + mother->legs * self->words, self->words);

    const double heavier =
        mother->mass_squared > gone.mass_squared ? mother->mass_squared : gone.mass_squared;
    mother->mass_squared = heavier > 0 ? heavier : 0;
    mother->pseudorapidity = NAN;
    if (pair.first >= 2) {
        mother->p = sum(mother->p, gone.p);
        if (*is_resonant(mother->legs))
            mother->mass_squared = pair.distance;
        return;
    }
    mother->p = difference(mother->p, gone.p);
    const momentum p = mother->p, other = self->lines[1 - pair.first].p;
    self->recoil = (momentum){p.e + other.e, -p.x - other.x, -p.y - other.y, -p.z - other.z};
    if (self->count > 3 && minkowski_square(self->recoil) > LEAST_S_TO_BOOST)
        realign(self, pair.first);
}

static void record_step(const history *out, int step, const clustering *self, joining pair)
{
    const line *first = &self->lines[pair.first], *second = &self->lines[pair.second];
    const bool is_off_beam = pair.first < 2;
    out->mothers[step] = first->legs + second->legs;
    out->daughters[0][step] = first->legs;
    out->daughters[1][step] = second->legs;
    out->scales[step] = pair.distance;
    out->fractions[step] = momentum_fraction(self, pair);
    out->transverse_masses[step] = is_off_beam ? transverse_mass_squared(second->p) : 0;
    if (self->count == 4)
        *out->last_transverse_mass =
            is_off_beam ? 0 : sqrt(transverse_mass_squared(first->p) * transverse_mass_squared(second->p));
    memcpy(out->for_the_file[step],
           (int[]){first->first_leg, second->first_leg,
                   is_off_beam ? self->lines[1 - pair.first].first_leg : 0,
                   resonant_branch(out->mothers[step])},
           sizeof *cl_iclus_);
}

/* The last vertex, of two beams and one line. A line made in the final state is measured in the frame before.
 */
static void record_core(const history *out, int step, const clustering *self, bool ends_off_beam)
{
    momentum core = self->lines[2].p;
    if (!ends_off_beam && minkowski_square(self->recoil) > LEAST_S_TO_BOOST) {
        const boost back = boost_from(reversed(self->recoil));
        core = apply_boost(&back, apply_rotation(&self->alignment, core, -1));
    }
    out->mothers[step] = self->lines[2].legs;
    out->daughters[0][step] = self->lines[0].legs;
    out->daughters[1][step] = self->lines[1].legs;
    out->scales[step] = transverse_mass_squared(core);
    out->fractions[step] = 1;
    out->transverse_masses[step] = 0;
    memcpy(out->for_the_file[step], (int[]){1, 3, 2, 0}, sizeof *cl_iclus_);
}

/* A count, then the graphs that are left: the channel's own alone, if it is among them. */
static void record_graphs(int *list, const clustering *self)
{
    const int channel = *madwarp_host_iconfig();
    list[0] = 0;
    if (madwarp_graphs_has(self->graphs, channel))
        list[++list[0]] = channel;
    else
        for (size_t word = 0; word < self->words; word++)
            for (uint64_t bits = self->graphs[word]; bits; bits &= bits - 1)
                list[++list[0]] = 64 * (int)word + __builtin_ctzll(bits) + 1;
}

static bool cluster_legs(const momentum *legs, const madwarp_graphs *graphs, int event)
{
    uint64_t allowed[graphs->words];
    memset(allowed, to_cluster_.follows_channel ? 0 : 0xff, sizeof allowed);
    madwarp_graphs_add(allowed, *madwarp_host_iconfig());

    /* No initialiser: clearing every line would cost a tenth of the time. */
    clustering self;
    self.count = madwarp_dimensions.nexternal;
    self.words = graphs->words;
    self.with_propagator =
        graphs->with_propagator + (to_mirror_.iproc - 1) * self.words * madwarp_dimensions.n_max_cl;
    self.graphs = allowed;
    self.recoil = (momentum){0};
    for (int leg = 0; leg < self.count; leg++)
        self.lines[leg] = (line){legs[leg], mass_squared(legs[leg]), NAN, 1 << leg, leg + 1};
    require_resonances(&self, graphs, legs);

    const history out = history_of_madevent(event);
    joining pair = {0};
    int step = 0;
    for (; self.count > 3; step++) {
        pair = nearest_pair(&self);
        if (pair.distance == FAR)
            return false;
        record_step(&out, step, &self, pair);
        join(&self, pair);
    }
    record_core(&out, step, &self, pair.first < 2);
    record_graphs(out.graphs, &self);
    return true;
}

int cluster_(const momentum *legs, int *event)
{
    const int count = madwarp_dimensions.nexternal;
    const bool is_covered = madwarp_job_uses(MADWARP_FEATURE_clustering) && jet_flavours && ickkw &&
                            count > 3 && count <= MOST_LEGS &&
                            (to_collider_.beam_types[0] || to_collider_.beam_types[1]) &&
                            to_cluster_.measure != PYTHIA_MEASURE && *ickkw != CKKW;
    const madwarp_graphs *graphs = is_covered ? madwarp_graphs_get() : NULL;
    if (!graphs || !cluster_legs(legs, graphs, madwarp_host_release()->has_event_arrays ? *event - 1 : 0))
        return madwarp_stock_cluster(legs, event);
    madwarp_standin_served(MADWARP_FEATURE_clustering);
    return true;
}
