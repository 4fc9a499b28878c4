/* The quick answers about cuts, against the definitions of pT and Delta R. */
#include "physics/cuts.h"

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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cuts/separation", separation);
    g_test_add_func("/cuts/softness", softness);
    return g_test_run();
}
