/* The quick answers about cuts, against the definitions of pT and Delta R. */
#include "physics/cuts.h"

#include "physics/phase_space/simple_cuts.h"

#include <glib.h>

static momentum leg(double pt, double rapidity, double azimuth, double mass)
{
    const double transverse_mass = hypot(pt, mass);
    return (momentum){transverse_mass * cosh(rapidity), pt * cos(azimuth), pt * sin(azimuth),
                      transverse_mass * sinh(rapidity)};
}

static bool is_surely_apart(double limit, double rapidity_gap, double azimuth_gap)
{
    const madwarp_separation cut = madwarp_separation_of(limit * limit);
    const double rapidity = g_test_rand_double_range(-4, 4), azimuth = g_test_rand_double_range(0, 2 * G_PI);
    return madwarp_is_surely_apart(
        &cut, leg(g_test_rand_double_range(1, 500), rapidity, azimuth, 0),
        leg(g_test_rand_double_range(1, 500), rapidity + rapidity_gap, azimuth + azimuth_gap, 173));
}

/* The bound holds just where one of the two gaps is enough alone, so never for a pair that fails the cut. */
static void separation(void)
{
    static const double limits[] = {0.01, 0.4, 1.5, 2.9, 3.5};
    for (const double *limit = limits; limit < limits + G_N_ELEMENTS(limits); limit++) {
        for (int pair = 0; pair < 20000; pair++) {
            const double reach = fmin(2 * *limit, G_PI);
            const double rapidity = g_test_rand_double_range(-2, 2) * *limit,
                         azimuth = g_test_rand_double_range(-reach, reach);
            const double larger = fmax(fabs(rapidity), *limit < 3 ? fabs(azimuth) : 0);
            if (larger <= *limit || larger > *limit + 2e-4)
                g_assert_cmpint(is_surely_apart(*limit, rapidity, azimuth), ==, larger > *limit);
        }
        g_assert_false(is_surely_apart(*limit, *limit, 0));
        g_assert_false(is_surely_apart(*limit, 0, fmin(*limit, G_PI)));
    }
}

static void softness(void)
{
    const momentum legs[] = {{50, 3, 4, 40}, {30, 0, -20, 0}};
    g_assert_false(madwarp_is_too_soft(legs, 2, (double[]){5, 20}));
    g_assert_true(madwarp_is_too_soft(legs, 2, (double[]){5.001, 0}));
    g_assert_true(madwarp_is_too_soft(legs, 2, (double[]){0, 20.001}));
}

/* How far the two legs are from failing, in units of the nearest limit; negative if they fail. */
static double room_left(const madwarp_simple_cuts *cuts, const momentum *legs, double boost)
{
    double room = INFINITY, rapidities[2];
    for (int index = 0; index < 2; index++) {
        rapidities[index] = atanh(legs[index].z / legs[index].e) + boost;
        room = fmin(room, hypot(legs[index].x, legs[index].y) / cuts->least_pt[index] - 1);
        if (cuts->most_rapidity[index] > 0)
            room = fmin(room, 1 - fabs(rapidities[index]) / cuts->most_rapidity[index]);
    }
    const double azimuth = remainder(atan2(legs[0].y, legs[0].x) - atan2(legs[1].y, legs[1].x), 2 * G_PI);
    room = fmin(room,
                hypot(azimuth, rapidities[0] - rapidities[1]) / sqrt(cuts->least_delta_r_squared[0][1]) - 1);
    const double mass_squared = pow(legs[0].e + legs[1].e, 2) - pow(legs[0].x + legs[1].x, 2) -
                                pow(legs[0].y + legs[1].y, 2) - pow(legs[0].z + legs[1].z, 2);
    return fmin(room, mass_squared / cuts->least_mass_squared[0][1] - 1);
}

/* No trial that passes is lost, and none is kept that fails by much. */
static void lockstep(void)
{
    static madwarp_trials trials;
    const madwarp_simple_cuts cuts = {.incoming = 2,
                                      .outgoing = 2,
                                      .least_pt = {20, 10},
                                      .most_rapidity = {2.5, -1},
                                      .least_delta_r_squared = {{0, 0.16}},
                                      .least_mass_squared = {{0, 900}}};
    int passed = 0, cut = 0;
    for (int warp = 0; warp < 2000; warp++) {
        double rooms[MADWARP_SAMPLER_WARP];
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
            const double rapidity = g_test_rand_double_range(-3, 3),
                         azimuth = g_test_rand_double_range(0, 2 * G_PI);
            const double reach = lane % 2 ? 0.5 : G_PI;
            const momentum legs[] = {
                leg(g_test_rand_double_range(1, 200), rapidity, azimuth, 0),
                leg(g_test_rand_double_range(1, 200), rapidity + g_test_rand_double_range(-reach, reach),
                    azimuth + g_test_rand_double_range(-reach, reach), lane % 3 ? 0 : 173)};
            for (int index = 0; index < 2; index++) {
                madwarp_sampler_lanes *components = trials.momenta[madwarp_line(3 + index)];
                components[0][lane] = legs[index].e, components[1][lane] = legs[index].x;
                components[2][lane] = legs[index].y, components[3][lane] = legs[index].z;
            }
            trials.weight[lane] = 1;
            trials.rapidity[lane] = g_test_rand_double_range(-2, 2);
            rooms[lane] = room_left(&cuts, legs, trials.rapidity[lane]);
        }
        cut += madwarp_trials_cut(&trials, &cuts);
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
            passed += trials.weight[lane] == 1;
            if (rooms[lane] >= 0 || rooms[lane] < -0.04)
                g_assert_cmpfloat(trials.weight[lane], ==, rooms[lane] >= 0);
        }
    }
    g_assert_cmpint(passed + cut, ==, 2000 * MADWARP_SAMPLER_WARP);
    g_assert_cmpint(MIN(passed, cut), >, 10000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cuts/separation", separation);
    g_test_add_func("/cuts/softness", softness);
    g_test_add_func("/cuts/lockstep", lockstep);
    return g_test_run();
}
