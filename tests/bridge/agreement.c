/* Each backend gives the right numbers: the Fortran's, the reference backend's, and those that physics fixes.
 */
#include "config.h"

#include "tests/bridge/example.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static void test_fortran(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i += 4)
        self->events[i].channel = 0;
    g_autofree result *found = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    assert_fortran_agrees(self, self->events, found, EVENT_COUNT);
}

/* The kernels were compiled without knowing any parameter. */
static void test_massless(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i++) {
        self->events[i].mass = self->events[i].width = 0;
        complete_event(self, &self->events[i]);
    }
    test_fortran(self);
}

static void test_reference(fixture *self)
{
    madwarp_bridge *reference = example_bridge(self, "reference", "double");
    g_autofree result *expected = evaluate(self, reference, self->events, EVENT_COUNT);
    g_autofree result *found = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int i = 0; i < EVENT_COUNT; i++) {
        assert_close(&found[i], &expected[i], 1e-12);
        g_assert_cmpint(found[i].helicity, ==, expected[i].helicity);
        g_assert_cmpint(found[i].colour, ==, expected[i].colour);
    }
    madwarp_bridge_destroy(reference);
}

static void test_fused_agree(fixture *self)
{
    g_autofree result *expected = NULL;
    for (const test_backend *backend = test_backends; backend->name; backend++) {
        if (!backend->fuses || !backend->runs_here())
            continue;
        madwarp_bridge *bridge = example_bridge(self, backend->name, self->precision);
        g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
        madwarp_bridge_destroy(bridge);
        if (expected)
            assert_identical(found, expected, EVENT_COUNT);
        else
            expected = g_steal_pointer(&found);
    }
}

/* These processes are small enough for colour codelets. Without those, they go the way of a large one. */
static void test_colour_tables(fixture *self)
{
    struct madwarp_process tabled = *self->example->process();
    g_autofree plan_header *header = copy_plan(&tabled);
    for (int i = 0; i < PLAN_STRATEGY_COUNT; i++) {
        g_assert_cmpuint(header->recipes[i].flow_codelet.number, !=, PLAN_NONE);
        header->recipes[i].flow_codelet.number = PLAN_NONE;
    }
    madwarp_bridge *bridge = madwarp_bridge_create(&tabled, self->backend, self->precision, NULL);
    g_assert_nonnull(bridge);
    for (int fixed = 0; fixed < 2; fixed++) {
        for (int i = 0; i < EVENT_COUNT; i++)
            self->events[i].fixed_helicity = fixed * (1 + i % self->example->helicities);
        g_autofree result *expected = evaluate(self, self->bridge, self->events, EVENT_COUNT);
        g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
        assert_identical(found, expected, EVENT_COUNT);
    }
    madwarp_bridge_destroy(bridge);
}

static void skip_case(gconstpointer reason)
{
    g_test_skip(reason);
}

/* Says once what this machine cannot test. */
static void add_machine_tests(void)
{
    int fusing = 0;
    for (const test_backend *backend = test_backends; backend->name; backend++) {
        g_autofree char *path = g_strconcat("/every-test/", backend->name, NULL);
        if (backend->runs_here())
            fusing += backend->fuses;
        else
            g_test_add_data_func(path, "this machine lacks the backend", skip_case);
    }
    if (fusing > 1)
        example_add_precision_test("/backends-with-fma-are-identical", test_fused_agree);
    else
        g_test_add_data_func("/backends-with-fma-are-identical", "this machine has fewer than two",
                             skip_case);
}

/* A boost shifts each gluon's polarisation along its momentum, so this tests gauge invariance too. A width
 * would break that, and single diagrams never have it. */
static void test_lorentz_invariance(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i++) {
        self->events[i].width = 0;
        self->events[i].channel = 0;
    }
    g_autofree result *expected = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int i = 0; i < EVENT_COUNT; i++)
        for (int axis = 1; axis < 4; axis++)
            boost_event(&self->events[i], axis, g_rand_double_range(self->random, -1, 1));
    g_autofree result *found = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int i = 0; i < EVENT_COUNT; i++)
        assert_close(&found[i], &expected[i], 1e-10);
}

static void test_channels_add_up(fixture *self)
{
    event events[1 + MOST_DIAGRAMS] = {0};
    size_t count = 0;
    for (int channel = 0; channel <= self->example->diagrams; channel++)
        if (channel == 0 || channel != self->example->four_gluon_diagram) {
            events[count] = self->events[0];
            events[count++].channel = channel;
        }
    g_autofree result *found = evaluate(self, self->bridge, events, count);
    double sum = 0;
    for (size_t i = 1; i < count; i++)
        sum += found[i].matrix_element;
    g_assert_cmpfloat(fabs(sum / found[0].matrix_element - 1), <, 1e-13);
}

/* A flag that stays clear means that a trap, as in a job built with -ffpe-trap, would not have fired. */
static result *evaluate_without_exception(const fixture *self, madwarp_bridge *bridge, size_t count)
{
    const int exceptions = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    g_auto(packed_batch) packed = pack_batch(self, self->events, count);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(exceptions);
    result *results = evaluate_batch(bridge, &packed.batch);
    fedisableexcept(exceptions);
    g_assert_cmpint(fetestexcept(exceptions), ==, 0);
    return results;
}

static void test_unused_lanes(fixture *self)
{
    self->events[1].channel = 0;
    self->events[2].fixed_helicity = 3;
    for (size_t count = 1; count <= 17; count++) {
        madwarp_bridge *fresh = example_bridge(self, self->backend, self->precision);
        g_free(evaluate_without_exception(self, fresh, count));
        madwarp_bridge_destroy(fresh);
    }
}

/* Tops along either beam or at rest, each among ordinary events. The gluon stays clear of the beams' poles.
 */
static void test_along_the_beam(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i += 2) {
        double *top = self->events[i].momenta[2];
        top[1] = top[2] = 0;
        top[3] = (i / 2 % 3 - 1) * 250.0;
        complete_event(self, &self->events[i]);
    }
    g_autofree result *found = evaluate_without_exception(self, self->bridge, EVENT_COUNT);
    assert_fortran_agrees(self, self->events, found, EVENT_COUNT);
}

static void test_all_vanishes(fixture *self)
{
    self->events[1].coupling = 0;
    g_autofree result *found = evaluate_without_exception(self, self->bridge, 3);
    g_assert_cmpfloat(found[1].matrix_element, ==, 0);
    g_assert_cmpint(found[1].helicity, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_add_precision_test("/fortran", test_fortran);
    example_add_precision_test("/fortran-massless", test_massless);
    example_add_test("/reference", test_reference);
    example_add_precision_test("/colour-tables-give-the-codelets-bits", test_colour_tables);
    add_machine_tests();
    example_add_test("/lorentz-invariance", test_lorentz_invariance);
    example_add_test("/channels-add-up", test_channels_add_up);
    example_add_precision_test("/no-exception/unused-lanes", test_unused_lanes);
    example_add_precision_test("/no-exception/along-the-beam", test_along_the_beam);
    example_add_precision_test("/no-exception/all-vanishes", test_all_vanishes);
    return g_test_run();
}
