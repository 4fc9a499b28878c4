/* madevent intersects lists of graphs, and computes a momentum fraction and two pseudorapidities for every
 * pair at every step. Here the graphs are bits, and a pair that loses costs no more than its distance. */
#include "physics/clustering/clustering.h"

#include "physics/clustering/frames.h"

#include <string.h>

/* A pair at this distance or more is never joined. */
static const double FAR = 1e37;

/* Breaks ties: it favours the beam that a leg moves along, and a beam over a heavy jet. */
static const double NUDGE = 1 + 1e-6;

/* Below this squared mass, what is left of the collision stays in its frame. */
static const double LEAST_S_TO_BOOST = 100;

typedef struct line {
    momentum p;
    double mass_squared, pseudorapidity; /* the latter is NaN until it is needed */
    int legs, first_leg;
} line;

/* The first two lines are the beams'. */
typedef struct clustering {
    line lines[MADWARP_CLUSTERING_LEGS];
    int count;
    madwarp_clustering_rules rules;
    uint64_t *graphs; /* those that allow every step so far */
    momentum recoil;  /* the frame that the last emission off a beam left */
    rotation alignment;
} clustering;

typedef struct joining {
    int first, second;
    double distance;
} joining;

static int resonant_branch(const madwarp_clustering_rules *rules, int legs)
{
    for (int index = 0; rules->is_resonant[legs] && index < rules->resonance_count; index++)
        if (rules->resonances[index].legs == legs)
            return rules->resonances[index].branch;
    return 0;
}

static const uint64_t *graphs_that_join(const clustering *self, int legs)
{
    return self->rules.with_propagator + legs * self->rules.words;
}

/* A massless parton and a heavy one that counts as a jet. */
static bool is_light_beside_heavy(const line *light, const line *heavy, int flavours)
{
    return light->mass_squared < 1 &&
           ((heavy->mass_squared >= 3 && flavours > 4) || (heavy->mass_squared >= 1 && flavours > 3));
}

static double pseudorapidity_of(line *outgoing)
{
    if (isnan(outgoing->pseudorapidity))
        outgoing->pseudorapidity = pseudorapidity(outgoing->p);
    return outgoing->pseudorapidity;
}

/* Stock's distance, with the pair's gap in pseudorapidity as its hyperbolic cosine. It never falls as that
 * grows, rounding included. */
static double separation(const madwarp_clustering_rules *rules, const line *one, const line *other,
                         double gap)
{
    const double first = transverse_product(one->p, one->p), second = transverse_product(other->p, other->p);
    const double angles = gap - transverse_product(one->p, other->p) / sqrt(first * second);
    const double mass = one->mass_squared > other->mass_squared ? one->mass_squared : other->mass_squared;
    return mass + (first < second ? first : second) * 2 * angles / (rules->radius * rules->radius);
}

/* A pair that is no nearer than `nearest` may get any distance from that up. */
static double final_state_distance(const madwarp_clustering_rules *rules, line *one, line *other,
                                   double nearest)
{
    if (rules->is_resonant[one->legs + other->legs])
        return mass_squared(sum(one->p, other->p));
    if (is_light_beside_heavy(one, other, rules->jet_flavours))
        return transverse_mass_squared(one->p) * NUDGE;
    if (is_light_beside_heavy(other, one, rules->jet_flavours))
        return transverse_mass_squared(other->p) * NUDGE;
    if (separation(rules, one, other, 1) >= nearest)
        return nearest;
    return separation(rules, one, other, cosh(pseudorapidity_of(one) - pseudorapidity_of(other)));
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
            const uint64_t *allowing = graphs_that_join(self, early->legs + late->legs);
            if (!madwarp_graphs_meet(self->graphs, allowing, self->rules.words))
                continue;
            const double distance = first < 2
                                        ? beam_distance(late, early)
                                        : final_state_distance(&self->rules, late, early, nearest.distance);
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
    madwarp_graphs_keep(self->graphs, graphs_that_join(self, mother->legs), self->rules.words);

    const double heavier =
        mother->mass_squared > gone.mass_squared ? mother->mass_squared : gone.mass_squared;
    mother->mass_squared = heavier > 0 ? heavier : 0;
    mother->pseudorapidity = NAN;
    if (pair.first >= 2) {
        mother->p = sum(mother->p, gone.p);
        if (self->rules.is_resonant[mother->legs])
            mother->mass_squared = pair.distance;
        return;
    }
    mother->p = difference(mother->p, gone.p);
    const momentum p = mother->p, other = self->lines[1 - pair.first].p;
    self->recoil = (momentum){p.e + other.e, -p.x - other.x, -p.y - other.y, -p.z - other.z};
    if (self->count > 3 && minkowski_square(self->recoil) > LEAST_S_TO_BOOST)
        realign(self, pair.first);
}

static void note_step(const madwarp_clustering_history *out, int step, const clustering *self, joining pair)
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
                   resonant_branch(&self->rules, out->mothers[step])},
           sizeof *out->for_the_file);
}

/* The last vertex joins two beams and one line. If that line was made in the final state, its transverse mass
 * is taken in the frame from before the last realignment. */
static void note_core(const madwarp_clustering_history *out, int step, const clustering *self,
                      bool ends_off_beam)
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
    memcpy(out->for_the_file[step], (int[]){1, 3, 2, 0}, sizeof *out->for_the_file);
}

/* A count, then the graphs that are left: the channel's own alone, if it is among them. */
static void note_graphs(int *list, const clustering *self)
{
    const int channel = self->rules.channel;
    list[0] = 0;
    if (madwarp_graphs_has(self->graphs, channel))
        list[++list[0]] = channel;
    else
        for (size_t word = 0; word < self->rules.words; word++)
            for (uint64_t bits = self->graphs[word]; bits; bits &= bits - 1)
                list[++list[0]] = 64 * (int)word + __builtin_ctzll(bits) + 1;
}

bool madwarp_cluster(const momentum *legs, const madwarp_clustering_rules *rules,
                     const madwarp_clustering_history *out)
{
    uint64_t allowed[rules->words];
    memset(allowed, rules->follows_channel ? 0 : 0xff, sizeof allowed);
    madwarp_graphs_add(allowed, rules->channel);
    for (int index = 0; index < rules->resonance_count; index++)
        madwarp_graphs_keep(allowed, rules->with_resonance + rules->resonances[index].legs * rules->words,
                            rules->words);

    /* No initialiser: clearing every line would cost a tenth of the time. */
    clustering self;
    self.count = rules->leg_count;
    self.rules = *rules;
    self.graphs = allowed;
    self.recoil = (momentum){0};
    for (int leg = 0; leg < self.count; leg++)
        self.lines[leg] = (line){legs[leg], mass_squared(legs[leg]), NAN, 1 << leg, leg + 1};

    joining pair = {0};
    int step = 0;
    for (; self.count > 3; step++) {
        pair = nearest_pair(&self);
        if (pair.distance == FAR)
            return false;
        note_step(out, step, &self, pair);
        join(&self, pair);
    }
    note_core(out, step, &self, pair.first < 2);
    note_graphs(out->graphs, &self);
    return true;
}
