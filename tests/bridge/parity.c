/* Parity saves work only for events whose own parameters allow it, and changes no result. The examples are
 * too small for the compiler to allow it, so these tests do. */
#include "tests/bridge/example.h"

static long flops_after(const fixture *self, madwarp_bridge *bridge, int index, const result *expected)
{
    g_autofree result *alone = evaluate(self, bridge, &self->events[index], 1);
    assert_identical(alone, &expected[index], 1);
    return madwarp_bridge_count(bridge, MADWARP_COUNT_FLOPS);
}

/* Parity holds for the events with no width, whatever their neighbours have. */
static void test_parity(fixture *self)
{
    struct madwarp_process allowed = *self->example->process();
    g_autofree plan_header *header = copy_plan(&allowed);
    header->allows_parity = 1;
    madwarp_bridge *bridge = madwarp_bridge_create(&allowed, self->backend, self->precision, NULL);
    for (int i = 0; i < EVENT_COUNT; i += 3)
        self->events[i].width = 0;
    g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
    assert_fortran_agrees(self, self->events, found, EVENT_COUNT);
    const long halved = flops_after(self, bridge, 0, found), whole = flops_after(self, bridge, 1, found);
    g_assert_cmpint(halved, <, whole);

    /* Opposite helicities may have different weights, and without its opposite a helicity is computed. */
    int live[MOST_HELICITIES];
    double weights[MOST_HELICITIES];
    for (int dead = -1; dead <= 2; dead += 3) {
        for (int row = 0; row < MOST_HELICITIES; row++) {
            live[row] = row != dead;
            weights[row] = g_rand_double(self->random);
        }
        g_assert_cmpint(madwarp_bridge_set_helicities(bridge, live, weights, NULL), ==, 0);
        g_autofree result *weighted = evaluate(self, bridge, self->events, 1);
        const result expected = fortran_sum(self, self->events, live, weights, NULL);
        assert_close(weighted, &expected, 1e-11);
    }
    madwarp_bridge_destroy(bridge);
}

/* In most events one parameter goes from zero to something else, or the other way. So
 * a coupling is complex or vanishes, or the top has no mass or no width. */
static result *evaluate_changed(const fixture *self, madwarp_bridge *bridge, int first, int count)
{
    g_auto(packed_batch) packed = pack_batch(self, self->events + first, (size_t)count);
    const size_t stride = packed.batch.parameter_stride;
    for (size_t i = 0; i < (size_t)count; i++) {
        const size_t changed = (first + i) % (stride + 3);
        double *own = (double *)packed.batch.parameters + i * stride;
        if (changed < stride)
            own[changed] = own[changed] == 0 ? 0.3 : 0;
    }
    return evaluate_batch(bridge, &packed.batch);
}

/* All rows, those with one helicity of the top, those with one of a gluon, and then random ones. */
static void choose_live(const fixture *self, int round, int *live)
{
    for (int row = 0; row < self->example->helicities; row++) {
        const int *own = madwarp_bridge_helicity(self->bridge, row + 1);
        live[row] = round == 0 || (round < 3 ? own[3 - round] > 0 : g_rand_int_range(self->random, 0, 5) > 0);
    }
}

static void assert_same_bits(const fixture *self, const madwarp_process *process, const char *backend,
                             const int *live, const result *expected)
{
    madwarp_bridge *bridge = madwarp_bridge_create(process, backend, self->precision, NULL);
    g_assert_cmpint(madwarp_bridge_set_helicities(bridge, live, NULL, NULL), ==, 0);
    g_autofree result *found = evaluate_changed(self, bridge, 0, EVENT_COUNT);
    assert_identical(found, expected, EVENT_COUNT);
    madwarp_bridge_destroy(bridge);
}

/* The reference backend knows no conjugates. Lone events, colour tables and a GPU's slices each have their
 * own way to the same bits. */
static void test_conjugates(fixture *self)
{
    struct madwarp_process allowed = *self->example->process(), tabled = allowed;
    g_autofree plan_header *header = copy_plan(&allowed), *tabled_header = copy_plan(&tabled);
    header->allows_parity = tabled_header->allows_parity = 1;
    tabled_header->recipes[PLAN_STRATEGY_DIAGRAMS].flow_codelet.number = PLAN_NONE;
    madwarp_bridge *bridge = madwarp_bridge_create(&allowed, self->backend, self->precision, NULL);
    madwarp_bridge *reference = example_bridge(self, "reference", "double");
    for (int round = 0; round < 5; round++) {
        int live[MOST_HELICITIES];
        choose_live(self, round, live);
        g_assert_cmpint(madwarp_bridge_set_helicities(bridge, live, NULL, NULL), ==, 0);
        g_assert_cmpint(madwarp_bridge_set_helicities(reference, live, NULL, NULL), ==, 0);
        g_autofree result *expected = evaluate_changed(self, reference, 0, EVENT_COUNT);
        g_autofree result *found = evaluate_changed(self, bridge, 0, EVENT_COUNT);
        for (int i = 0; i < 3 * EVENT_COUNT; i++) {
            g_autofree result *alone = evaluate_changed(self, bridge, i % EVENT_COUNT, 1);
            assert_identical(alone, &found[i % EVENT_COUNT], 1);
            assert_close(alone, &expected[i % EVENT_COUNT], example_tolerance(self, 1e-11));
        }
        assert_same_bits(self, &tabled, self->backend, live, found);
        if (g_str_equal(self->backend, "emulated"))
            assert_same_bits(self, &allowed, "emulated:events=2:passes=2", live, found);
    }
    madwarp_bridge_destroy(reference);
    madwarp_bridge_destroy(bridge);
}

static void test_conjugates_save_work(fixture *self)
{
    struct madwarp_process allowed = *self->example->process();
    g_autofree plan_header *header = copy_plan(&allowed);
    header->allows_parity = 1;
    madwarp_bridge *bridge = madwarp_bridge_create(&allowed, self->backend, self->precision, NULL);
    g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
    assert_fortran_agrees(self, self->events, found, EVENT_COUNT);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_FLOPS), <,
                    madwarp_bridge_count(self->bridge, MADWARP_COUNT_FLOPS));
    madwarp_bridge_destroy(bridge);
}

static gboolean has_schedules(const char *backend)
{
    return !g_str_equal(backend, "reference");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_limit_backends(has_schedules);
    example_add_test("/parity", test_parity);
    example_add_test("/conjugates/save-work", test_conjugates_save_work);
    example_add_precision_test("/conjugates/whatever-is-zero", test_conjugates);
    return g_test_run();
}
