/* The pieces of stock's sampling: RANMAR, a VEGAS axis, the peaks, and discrete choices. */
#include "physics/sampling/discrete.h"
#include "physics/sampling/luminosity.h"
#include "physics/sampling/peak.h"
#include "physics/sampling/ranmar.h"
#include "physics/sampling/vegas.h"

#include <glib.h>

#define assert_near(found, expected, tolerance) g_assert_cmpfloat(fabs((found) - (expected)), <=, tolerance)

/* The seeding that Marsaglia and Zaman give, from their four numbers 12, 34, 56 and 78. */
static madwarp_ranmar_numbers published_start(void)
{
    madwarp_ranmar_numbers numbers = {
        .carry = 362436 * 0x1p-24, .decrement = 7654321 * 0x1p-24, .modulus = 16777213 * 0x1p-24};
    int i = 12, j = 34, k = 56, l = 78;
    for (int lag = 0; lag < MADWARP_RANMAR_LAGS; lag++)
        for (int bit = 1; bit <= 24; bit++) {
            const int m = i * j % 179 * k % 179;
            i = j, j = k, k = m;
            l = (53 * l + 1) % 169;
            numbers.lagged[lag] += l * m % 64 >= 32 ? ldexp(1, -bit) : 0;
        }
    return numbers;
}

static void ranmar_gives_published_numbers(void)
{
    static const double after_20000[] = {6533892, 14220222, 7275067, 6172232, 8354498, 10633180};
    madwarp_ranmar_numbers numbers = published_start();
    madwarp_ranmar_places places = {97, 33};
    for (int draw = 0; draw < 20000; draw++)
        madwarp_ranmar_next(&numbers, &places);
    for (size_t draw = 0; draw < G_N_ELEMENTS(after_20000); draw++)
        g_assert_cmpfloat(madwarp_ranmar_next(&numbers, &places) * 0x1p24, ==, after_20000[draw]);
}

/* The hints are kept while the grid changes under them. */
static void positions_match_a_search(void)
{
    enum { BINS = 88 };
    static madwarp_bin_hints hints;
    for (int power = 1; power <= 9; power += 4) {
        madwarp_bin bins[BINS];
        for (int bin = 0; bin < BINS; bin++)
            bins[bin].upper_edge = pow(2.0 * (bin + 1) / BINS - 1, power);
        for (int draw = 0; draw < 20000; draw++) {
            const double x = draw % 10 ? pow(g_test_rand_double_range(-1, 1), 5)
                                       : bins[g_test_rand_int_range(0, BINS - 1)].upper_edge;
            int bin = 0;
            while (bins[bin].upper_edge <= x)
                bin++;
            const double lower = bin ? bins[bin - 1].upper_edge : -1, width = bins[bin].upper_edge - lower;
            assert_near(madwarp_grid_position(bins, BINS, x, &hints), bin + (x - lower) / width, 1e-12);
            const madwarp_grid_point point = madwarp_grid_point_at(bins, BINS, bin + 0.25);
            g_assert_cmpint(point.bin, ==, bin);
            g_assert_cmpfloat(point.bin_width, ==, width);
            assert_near(point.x, lower + width / 4, 1e-15);
        }
        g_assert_cmpfloat(madwarp_grid_position(bins, BINS, -1, &hints), ==, 0);
        g_assert_cmpfloat(madwarp_grid_position(bins, BINS, 1, &hints), ==, BINS);
        g_assert_cmpfloat(madwarp_grid_point_at(bins, BINS, BINS + 0.5).x, ==, 1);
    }
}

static double raised(const madwarp_peak *peak, double flat, double *weight)
{
    double peaked;
    g_assert_true(madwarp_peak_raise(peak, flat, &peaked, weight));
    return peaked;
}

/* The weight is the mapping's derivative, and it cancels the peak's shape. */
static void peaks_become_flat(void)
{
    const double pole = 0.3, width = 0.01, step = 1e-6;
    const madwarp_peak peaks[] = {madwarp_peak_of(pole, width, 1e-6), madwarp_peak_of(-2, width, 1e-6)};
    for (const madwarp_peak *peak = peaks; peak < peaks + G_N_ELEMENTS(peaks); peak++) {
        double first_product = 0;
        for (int point = 1; point < 20; point++) {
            double weight = 1, unused = 1, back;
            const double flat = point / 20.0, x = raised(peak, flat, &weight);
            const double slope =
                (raised(peak, flat + step, &unused) - raised(peak, flat - step, &unused)) / (2 * step);
            assert_near(weight / slope, 1, 1e-7);
            g_assert_true(madwarp_peak_flatten(peak, x, &back));
            assert_near(back, flat, 1e-12);
            const double product =
                weight / (peak == peaks ? pow(x - pole, 2) + width * width : pow(x - peak->offset, 2));
            first_product = first_product ? first_product : product;
            assert_near(product / first_product, 1, 1e-12);
        }
        assert_near(raised(peak, 1 - 1e-15, &(double){1}), 1, 1e-10);
    }
    g_assert_cmpfloat(raised(&peaks[1], width / 2, &(double){1}), ==, width / 2);
}

static void unusual_peaks_are_declined(void)
{
    const madwarp_peak resonance = madwarp_peak_of(0.3, 0.01, 1e-6),
                       unknown = madwarp_peak_of(-15, 0.01, 1e-6);
    double result, weight = 1;
    g_assert_false(madwarp_peak_raise(&resonance, 0, &result, &weight));
    g_assert_false(madwarp_peak_raise(&resonance, 1, &result, &weight));
    g_assert_false(madwarp_peak_raise(&unknown, 0.5, &result, &weight));
    g_assert_cmpfloat(weight, ==, 1);
    g_assert_false(madwarp_peak_flatten(&resonance, 2, &result));
    g_assert_false(madwarp_peak_flatten(&unknown, 0.5, &result));
    g_assert_cmpfloat(madwarp_peak_of(0.5, 1e-12, 1e-6).width, ==, 0.5e-6);
}

static void bins_keep_their_moments(void)
{
    madwarp_discrete_bin bins[] = {{.id = 7}, {.id = 3}};
    madwarp_discrete_totals totals = {0};
    const struct {
        int id;
        double weight;
    } entries[] = {{3, 2}, {7, 5}, {3, -4}, {3, 8}};
    size_t cursor = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        madwarp_discrete_bin *bin =
            madwarp_discrete_find((madwarp_discrete_bins){bins, 2}, entries[i].id, &cursor);
        madwarp_discrete_replace(&totals, bin, madwarp_discrete_with(bin, entries[i].weight));
    }
    g_assert_null(madwarp_discrete_find((madwarp_discrete_bins){bins, 2}, 4, &cursor));
    g_assert_cmpint(totals.entries, ==, 4);
    assert_near(totals.mean, 5 + 2, 1e-14);
    assert_near(totals.mean_magnitude, 5 + 14.0 / 3, 1e-14);
    assert_near(totals.mean_square, 25 + 28, 1e-13);
    assert_near(totals.variance, (28 - 2 * 2) * 3 / 4.0, 1e-13);
}

/* Over evenly spread random numbers, each id gets its expected share, and the inverse as its Jacobian. */
static void assert_chances(madwarp_discrete_damping damping, const madwarp_discrete_bins *factors,
                           const double *weights)
{
    enum { DRAWS = 10000 };
    madwarp_discrete_bin bins[] = {madwarp_discrete_constant(0, 1, -2.24),
                                   madwarp_discrete_constant(1, 1, 0.01),
                                   madwarp_discrete_constant(2, 1, 0.75)};
    const double sum = weights[0] + weights[1] + weights[2];
    int counts[3] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        madwarp_discrete_choice choice;
        g_assert_true(madwarp_discrete_draw((madwarp_discrete_bins){bins, 3}, 3, damping, factors,
                                            (draw + 0.5) / DRAWS, &choice));
        assert_near(choice.jacobian * weights[choice.id], sum, 1e-12);
        counts[choice.id]++;
    }
    for (int id = 0; id < 3; id++)
        assert_near(counts[id], DRAWS * weights[id] / sum, 1);
}

static void choices_follow_their_weights(void)
{
    const madwarp_discrete_damping none = {0};
    assert_chances(none, NULL, (double[]){2.24, 0.01, 0.75});
    /* The average is 1, so the small bin becomes the geometric mean of 0.01 and 0.04. */
    assert_chances((madwarp_discrete_damping){0.04, 0.5}, NULL, (double[]){2.24, 0.02, 0.75});
    madwarp_discrete_bin factors[] = {madwarp_discrete_constant(2, 1, 4), madwarp_discrete_constant(0, 1, 0),
                                      madwarp_discrete_constant(1, 1, 100)};
    assert_chances(none, &(madwarp_discrete_bins){factors, 3}, (double[]){0, 1, 3});

    madwarp_discrete_choice choice;
    g_assert_false(madwarp_discrete_draw((madwarp_discrete_bins){factors, 3}, 104, none,
                                         &(madwarp_discrete_bins){factors, 2}, 0.5, &choice));
    g_assert_false(
        madwarp_discrete_draw((madwarp_discrete_bins){factors + 1, 1}, 0, none, NULL, 0.5, &choice));
}

static int density_calls;

static double nothing(int beam, int parton, double x, double scale)
{
    return 0 * (beam + parton + x + scale);
}

/* The bottom quark's is still zero, and the charm quark's is negative. */
static double constant(int beam, int parton, double x, double scale)
{
    return (parton == 0 ? 10 : parton == 2 ? 3 : parton == 4 ? -1 : 0) + nothing(beam, parton, x, scale);
}

/* g u and g c, then g b. */
static madwarp_luminosities *group_with(madwarp_density_source *source)
{
    static madwarp_parton_pair pairs[3];
    static double values[2];
    static madwarp_luminosities group;
    group = (madwarp_luminosities){.source = source, .pairs = pairs, .subprocess_count = 2, .values = values};
    g_assert_true(madwarp_luminosities_add(&group, 0, 21, 2) && madwarp_luminosities_add(&group, 0, 21, 4) &&
                  madwarp_luminosities_add(&group, 1, 21, 5));
    g_assert_false(madwarp_luminosities_add(&group, 1, 22, 5));
    g_assert_true(group.needs[0][MADWARP_GLUON_SLOT] && !group.needs[1][MADWARP_GLUON_SLOT]);
    return &group;
}

static const double *values_at(madwarp_luminosities *group, double x, double scale)
{
    madwarp_luminosities_update(group, (double[]){0.1, x}, (double[]){100, scale});
    return group->values;
}

static void every_subprocess_keeps_a_chance(void)
{
    const double *values = values_at(group_with(nothing), 0.1, 100);
    g_assert_true(values[0] == 1 && values[1] == 1);
    values = values_at(group_with(constant), 0.1, 100);
    assert_near(values[0] - values[1], 40, 1e-12);
    g_assert_true(values[1] > 0 && values[1] < 0.1);
}

/* The luminosities of group_with() then show the point that the second beam was asked about. */
static double its_arguments(int beam, int parton, double x, double scale)
{
    density_calls++;
    g_assert_true(x > 0 && x < 1 && scale >= 10 && isfinite(scale) && (parton == 0) == (beam == 0));
    return parton == 0 ? 1 : parton == 2 ? x / (1 - x) : parton == 5 ? scale : 0;
}

static void densities_come_from_nearby(void)
{
    madwarp_luminosities *group = group_with(its_arguments);
    for (int trial = 0; trial < 20000; trial++) {
        const double odds = pow(10, g_test_rand_double_range(-2, 2)),
                     scale = pow(10, g_test_rand_double_range(1, 3));
        const double *values = values_at(group, odds / (1 + odds), scale);
        const double least = 1e-3 / 2 * (values[0] + values[1]) / (1 + 1e-3);
        assert_near((values[0] - least) / odds, 1.125, 0.126);
        assert_near((values[1] - least) / scale, 0.75, 0.251);
    }
    g_assert_cmpint(density_calls, <, 1200);
    const double extremes[] = {0, 1e-300, 1, 1e300, INFINITY, NAN, -1};
    for (size_t x = 0; x < G_N_ELEMENTS(extremes); x++)
        for (size_t scale = 0; scale < G_N_ELEMENTS(extremes); scale++)
            g_assert_true(isnormal(values_at(group, extremes[x], extremes[scale])[0]));

    const double known = values_at(group, 0.3, 50)[0];
    g_assert_cmpfloat(values_at(group_with(its_arguments), 0.3, 50)[0], ==, known);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ranmar/published-numbers", ranmar_gives_published_numbers);
    g_test_add_func("/vegas/positions", positions_match_a_search);
    g_test_add_func("/peaks/flat", peaks_become_flat);
    g_test_add_func("/peaks/declined", unusual_peaks_are_declined);
    g_test_add_func("/discrete/moments", bins_keep_their_moments);
    g_test_add_func("/discrete/choices", choices_follow_their_weights);
    g_test_add_func("/sampling/luminosities", every_subprocess_keeps_a_chance);
    g_test_add_func("/sampling/density-cells", densities_come_from_nearby);
    return g_test_run();
}
