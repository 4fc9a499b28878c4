/* The clustering of three massless jets, against the kT measure's formulas. */
#include "physics/clustering/clustering.h"

#include <glib.h>

/* The clustering raises a scale by a millionth to break a tie. */
#define assert_near(found, expected) g_assert_cmpfloat(fabs((found) / (expected)-1), <, 2e-6)

enum { LEGS = 5, SETS = 1 << LEGS, WORDS = 2, BRANCH = -1 };
enum { BEAM_1 = 1, BEAM_2 = 2, JET_3 = 4, JET_4 = 8, JET_5 = 16 };

/* Jet 5 comes from either beam, or from jet 4. One graph's bit is in the second word. */
enum { OFF_BEAM_1 = 1, OFF_BEAM_2 = 2, OFF_JET = 70 };

static const double RADIUS = 0.7;

typedef struct fixture {
    momentum legs[LEGS];
    uint64_t with_propagator[SETS][WORDS], with_resonance[SETS][WORDS];
    int is_resonant[SETS];
    madwarp_clustering_rules rules;
    double scales[LEGS], fractions[LEGS], transverse_masses[LEGS], last_transverse_mass;
    int mothers[LEGS], daughters[2][LEGS], graphs[64 * WORDS + 1], for_the_file[LEGS][4];
} fixture;

static momentum jet(double x, double y, double rapidity)
{
    return (momentum){hypot(x, y) * cosh(rapidity), x, y, hypot(x, y) * sinh(rapidity)};
}

/* Jet 4 has a pT of 100, an azimuth of 0 and a rapidity of 0.5; jet 5 has a pT of 20; jet 3 balances them. */
static fixture *event_with(double rapidity, double azimuth)
{
    fixture *self = g_new0(fixture, 1);
    self->legs[3] = jet(100, 0, 0.5);
    self->legs[4] = jet(20 * cos(azimuth), 20 * sin(azimuth), rapidity);
    self->legs[2] = jet(-100 - self->legs[4].x, -self->legs[4].y, -0.8);
    const momentum total = sum(self->legs[2], sum(self->legs[3], self->legs[4]));
    self->legs[0] = (momentum){(total.e + total.z) / 2, 0, 0, (total.e + total.z) / 2};
    self->legs[1] = (momentum){(total.e - total.z) / 2, 0, 0, (total.z - total.e) / 2};

    static const int lines[][2] = {{BEAM_1 | JET_5, OFF_BEAM_1}, {BEAM_2 | JET_3, OFF_BEAM_1},
                                   {BEAM_2 | JET_5, OFF_BEAM_2}, {BEAM_1 | JET_3, OFF_BEAM_2},
                                   {JET_4 | JET_5, OFF_JET},     {BEAM_2 | JET_3, OFF_JET}};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        madwarp_graphs_add(self->with_propagator[lines[i][0]], lines[i][1]);
    madwarp_graphs_add(self->with_resonance[JET_4 | JET_5], OFF_JET);
    self->rules = (madwarp_clustering_rules){.leg_count = LEGS,
                                             .jet_flavours = 4,
                                             .radius = RADIUS,
                                             .words = WORDS,
                                             .with_propagator = (uint64_t *)self->with_propagator,
                                             .with_resonance = (uint64_t *)self->with_resonance,
                                             .channel = OFF_BEAM_1,
                                             .is_resonant = self->is_resonant};
    return self;
}

static bool cluster(fixture *self)
{
    return madwarp_cluster(self->legs, &self->rules,
                           &(madwarp_clustering_history){self->scales,
                                                         self->fractions,
                                                         self->transverse_masses,
                                                         &self->last_transverse_mass,
                                                         self->mothers,
                                                         {self->daughters[0], self->daughters[1]},
                                                         self->graphs,
                                                         self->for_the_file});
}

static void assert_first_step(const fixture *self, int legs, double scale, int graph)
{
    g_assert_cmpint(self->mothers[0], ==, legs);
    g_assert_cmpint(self->daughters[0][0] + self->daughters[1][0], ==, legs);
    assert_near(self->scales[0], scale);
    g_assert_cmpint(self->graphs[0], ==, 1);
    g_assert_cmpint(self->graphs[1], ==, graph);
}

static double product(momentum p, momentum q)
{
    return p.e * q.e - space_product(p, q);
}

static void collinear_jets(void)
{
    g_autofree fixture *self = event_with(0.6, 0.2);
    g_assert_true(cluster(self));
    assert_first_step(self, JET_4 | JET_5, 20 * 20 * 2 * (cosh(0.1) - cos(0.2)) / (RADIUS * RADIUS), OFF_JET);
    g_assert_cmpint(self->mothers[1], ==, BEAM_2 | JET_3);
    assert_near(self->scales[1], transverse_product(self->legs[2], self->legs[2]));
    const momentum core = sum(self->legs[3], self->legs[4]);
    assert_near(self->scales[2], core.e * core.e - core.z * core.z);
}

/* The next step is measured in the rest frame of the two jets that are left, where pT^2 = s z (1 - z). */
static void emission_off_a_beam(void)
{
    for (int beam = 0; beam < 2; beam++) {
        g_autofree fixture *self = event_with(beam ? -2 : 2, 2);
        g_assert_true(cluster(self));
        assert_first_step(self, 1 << beam | JET_5, 20 * 20, beam ? OFF_BEAM_2 : OFF_BEAM_1);
        const momentum rest = sum(self->legs[2], self->legs[3]), other = self->legs[1 - beam];
        const double s = product(rest, rest), z = product(self->legs[2], other) / product(rest, other);
        assert_near(self->fractions[0], s / (2 * product(self->legs[0], self->legs[1])));
        assert_near(self->scales[1], s * z * (1 - z));
        g_assert_cmpmem(self->for_the_file[0], sizeof(int[4]), ((int[]){beam + 1, 5, 2 - beam, 0}),
                        sizeof(int[4]));
    }
}

static void along_the_channel(void)
{
    g_autofree fixture *self = event_with(0.6, 0.2);
    self->rules.follows_channel = true;
    self->rules.channel = OFF_BEAM_2;
    g_assert_true(cluster(self));
    assert_first_step(self, BEAM_2 | JET_5, 20 * 20, OFF_BEAM_2);
    self->rules.channel = 3;
    g_assert_false(cluster(self));
}

/* It rules out the other graphs, and its scale is its mass. */
static void resonance(void)
{
    g_autofree fixture *self = event_with(1, 1);
    self->is_resonant[JET_4 | JET_5] = true;
    self->rules.resonance_count = 1;
    self->rules.resonances = &(madwarp_resonance){JET_4 | JET_5, BRANCH};
    g_assert_true(cluster(self));
    assert_first_step(self, JET_4 | JET_5, 2 * product(self->legs[3], self->legs[4]), OFF_JET);
    g_assert_cmpint(self->for_the_file[0][3], ==, BRANCH);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/clustering/collinear-jets", collinear_jets);
    g_test_add_func("/clustering/emission-off-a-beam", emission_off_a_beam);
    g_test_add_func("/clustering/along-the-channel", along_the_channel);
    g_test_add_func("/clustering/resonance", resonance);
    return g_test_run();
}
