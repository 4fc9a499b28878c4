/* Helicity masks, weights and fixed helicities, and the choice of a helicity and a colour flow. */
#include "tests/bridge/example.h"

#include <math.h>

/* The random numbers of a frequency test are evenly spaced, so each count is right to within one. */
enum { DRAWS = 500 };

static void assert_sums(const fixture *self, const int *live, const double *weights)
{
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, live, weights, NULL), ==, 0);
    g_autofree result *found = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int i = 0; i < EVENT_COUNT; i++) {
        double squares[MOST_HELICITIES];
        result expected = fortran_sum(self, &self->events[i], live, weights, squares);
        assert_close(&found[i], &expected, 1e-10);
        g_assert_cmpint(found[i].helicity, >=, 1);
        g_assert_cmpfloat(squares[found[i].helicity - 1], >, 0);
    }
}

/* From one live helicity to most of them, on the same bridge. */
static void test_masks(fixture *self)
{
    for (int round = 0; round < 8; round++) {
        int live[MOST_HELICITIES];
        for (int row = 0; row < MOST_HELICITIES; row++)
            live[row] = g_rand_int_range(self->random, 0, 8) < round;
        live[g_rand_int_range(self->random, 0, self->example->helicities)] = -1;
        assert_sums(self, live, NULL);
    }
}

static void test_mask_is_undone(fixture *self)
{
    const int live[MOST_HELICITIES] = {0, 1, 1};
    const double weights[MOST_HELICITIES] = {1, 2, 3};
    g_autofree result *before = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    long all_flops = madwarp_bridge_count(self->bridge, MADWARP_COUNT_FLOPS);
    assert_sums(self, live, weights);
    if (!g_str_equal(self->backend, "reference")) /* which counts none */
        g_assert_cmpint(madwarp_bridge_count(self->bridge, MADWARP_COUNT_FLOPS), <, all_flops);
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, NULL, NULL, NULL), ==, 0);
    g_autofree result *after = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    assert_identical(after, before, EVENT_COUNT);
}

static void test_none_live(fixture *self)
{
    const int live[MOST_HELICITIES] = {0};
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, live, NULL, NULL), ==, 0);
    g_autofree result *found = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int i = 0; i < EVENT_COUNT; i++) {
        g_assert_cmpfloat(found[i].matrix_element, ==, 0);
        g_assert_cmpint(found[i].helicity, ==, 0);
    }
}

/* A weight of zero differs from a dead helicity: its diagrams still count in the channel weights. */
static void test_weights(fixture *self)
{
    int live[MOST_HELICITIES];
    double weights[MOST_HELICITIES];
    for (int row = 0; row < MOST_HELICITIES; row++) {
        live[row] = row % 3 != 0;
        weights[row] = row % 4 ? g_rand_double_range(self->random, 0, 2) : 0;
    }
    assert_sums(self, NULL, weights);
    assert_sums(self, live, weights);
}

static void test_fixed(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        self->events[i].fixed_helicity = i % (self->example->helicities + 1);
    assert_sums(self, NULL, NULL);
}

/* The event again and again, with every part of [0, 1) as its random numbers. */
static event *spread_randoms(const event *point)
{
    event *events = g_new(event, DRAWS);
    for (int i = 0; i < DRAWS; i++) {
        events[i] = *point;
        events[i].helicity_random = (i + 0.5) / DRAWS;
        events[i].colour_random = 1 - events[i].helicity_random;
    }
    events[0].helicity_random = events[DRAWS - 1].colour_random = 0;
    events[0].colour_random = events[DRAWS - 1].helicity_random = nextafter(1, 0);
    return events;
}

static void assert_frequencies(const int *chosen, const double *weights, int choices)
{
    double total = 0;
    for (int choice = 0; choice < choices; choice++)
        total += weights[choice];
    int valid = 0;
    for (int choice = 0; choice < choices; choice++) {
        int count = 0;
        for (int i = 0; i < DRAWS; i++)
            count += chosen[i] == choice + 1;
        g_assert_cmpfloat(fabs(count - DRAWS * weights[choice] / total), <=, weights[choice] > 0 ? 1.5 : 0);
        valid += count;
    }
    g_assert_cmpint(valid, ==, DRAWS);
}

/* The first and last rows are dead, where the extreme random numbers would otherwise land. */
static void test_frequencies(fixture *self)
{
    int live[MOST_HELICITIES] = {0};
    double weights[MOST_HELICITIES] = {0};
    for (int row = 1; row < self->example->helicities - 1; row++) {
        live[row] = 1;
        weights[row] = (row - 1) % 3 * 0.7;
    }
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, live, weights, NULL), ==, 0);
    self->events[0].channel = 0;
    g_autofree event *events = spread_randoms(&self->events[0]);
    g_auto(packed_batch) packed = pack_batch(self, events, DRAWS);
    g_free(evaluate_batch(self->bridge, &packed.batch));

    double squares[MOST_HELICITIES];
    result expected = fortran_sum(self, &self->events[0], live, weights, squares);
    assert_frequencies(packed.batch.helicities, squares, self->example->helicities);
    assert_frequencies(packed.batch.colours, expected.colour_weights, self->example->flows);
}

/* Draws with one diagram's weight and a configuration's colours, which are the bits of `allowed`. */
static void assert_colours(fixture *self, int channel, int config, unsigned allowed)
{
    self->events[0].channel = channel;
    g_autofree event *events = spread_randoms(&self->events[0]);
    g_auto(packed_batch) packed = pack_batch(self, events, DRAWS);
    int configs[DRAWS];
    for (int i = 0; i < DRAWS; i++)
        configs[i] = config;
    packed.batch.configs = config ? configs : NULL;
    g_autofree result *found = evaluate_batch(self->bridge, &packed.batch);

    result expected = fortran_sum(self, &self->events[0], NULL, NULL, NULL);
    assert_close(found, &expected, 1e-11);
    for (int flow = 0; flow < MOST_FLOWS; flow++)
        expected.colour_weights[flow] *= allowed >> flow & 1;
    assert_frequencies(packed.batch.colours, expected.colour_weights, self->example->flows);
}

/* The allowed flows are those of each process's coloramps.inc. */
static void test_colour_limits(fixture *self)
{
    if (self->example->legs == 4) {
        assert_colours(self, 1, 0, 0x3);
        assert_colours(self, 2, 0, 0x1);
        assert_colours(self, 2, 3, 0x2);
    } else {
        assert_colours(self, 5, 0, 0x30); /* diagram 5 is configuration 4 */
        assert_colours(self, 5, 5, 0x03);
        assert_colours(self, 0, 1, 0x35);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_add_test("/masks", test_masks);
    example_add_test("/mask-is-undone", test_mask_is_undone);
    example_add_test("/none-live", test_none_live);
    example_add_test("/weights", test_weights);
    example_add_test("/fixed-helicities", test_fixed);
    example_add_test("/choice-frequencies", test_frequencies);
    example_add_test("/configuration-limits-colour", test_colour_limits);
    return g_test_run();
}
