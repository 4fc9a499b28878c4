/* What a bridge says about itself, and how it refuses bad arguments. */
#include "tests/bridge/example.h"

#include <stdint.h>
#include <string.h>

static void assert_refused(gboolean failed, const madwarp_error *error, const char *word)
{
    g_assert_true(failed);
    if (!strstr(error->message, word))
        g_error("\"%s\" does not mention \"%s\"", error->message, word);
}

static void test_description(fixture *self)
{
    madwarp_bridge *bridge = self->bridge;
    g_assert_cmpstr(madwarp_bridge_backend(bridge), ==, self->backend);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_LEGS), ==, self->example->legs);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_INCOMING), ==, 2);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_HELICITIES), ==, self->example->helicities);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_COLOUR_FLOWS), ==, self->example->flows);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_CHANNELS), ==, self->example->diagrams);
    g_assert_cmpint(madwarp_bridge_count(bridge, MADWARP_COUNT_LANES), >=, 1);
    g_assert_cmpint(madwarp_bridge_count(bridge, (madwarp_count)99), ==, -1);

    const int second_row[] = {-1, -1, -1, -1, 1};
    size_t row_size = (size_t)self->example->legs * sizeof(int);
    g_assert_cmpmem(madwarp_bridge_helicity(bridge, 2), row_size, second_row + 5 - self->example->legs,
                    row_size);
    g_assert_null(madwarp_bridge_helicity(bridge, 0));
    g_assert_null(madwarp_bridge_helicity(bridge, self->example->helicities + 1));
}

static void test_parameter_names(fixture *self)
{
    int count = (int)madwarp_bridge_count(self->bridge, MADWARP_COUNT_PARAMETERS);
    g_auto(packed_batch) packed = pack_batch(self, self->events, 1);
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < count; i++)
        g_assert_true(g_hash_table_insert(values, (char *)madwarp_bridge_parameter(self->bridge, i),
                                          (double *)&packed.batch.parameters[i]));
    g_assert_cmpfloat(*(double *)g_hash_table_lookup(values, "mdl_mt"), ==, self->events[0].mass);
    g_assert_cmpfloat(*(double *)g_hash_table_lookup(values, "aimag(gc_ttg)"), ==, self->events[0].coupling);
    g_assert_null(madwarp_bridge_parameter(self->bridge, -1));
    g_assert_null(madwarp_bridge_parameter(self->bridge, count));
}

static void test_creation(fixture *self)
{
    const madwarp_process *process = self->example->process();
    madwarp_error error;
    assert_refused(!madwarp_bridge_create(NULL, self->backend, NULL, &error), &error, "process");
    assert_refused(!madwarp_bridge_create(process, "abacus", NULL, &error), &error, "abacus");
    assert_refused(!madwarp_bridge_create(process, self->backend, "half", &error), &error, "half");
    g_assert_null(madwarp_bridge_create(process, "", NULL, NULL));
    madwarp_bridge_destroy(NULL);

    const test_backend *best = NULL;
    for (const test_backend *backend = test_backends; backend->name; backend++) {
        if (!backend->runs_here())
            assert_refused(!madwarp_bridge_create(process, backend->name, NULL, &error), &error,
                           backend->name);
        else if (!best && backend->is_simd)
            best = backend;
    }
    madwarp_bridge *chosen = example_bridge(self, "cpp", NULL);
    /* Either width of AVX-512 may be the faster. */
    g_assert_cmpint(strncmp(madwarp_bridge_backend(chosen), best ? best->name : "", strlen("cpp512")), ==, 0);
    madwarp_bridge_destroy(chosen);
}

static void assert_batch_refused(const fixture *self, const madwarp_batch *batch, const char *word)
{
    madwarp_error error = {""};
    assert_refused(madwarp_bridge_evaluate(self->bridge, batch, &error) == -1, &error, word);
    g_assert_cmpint(madwarp_bridge_evaluate(self->bridge, batch, NULL), ==, -1);
}

#define ASSERT_MEMBER_REFUSED(self, good, member, value)                                                     \
    do {                                                                                                     \
        madwarp_batch bad = good;                                                                            \
        bad.member = value;                                                                                  \
        assert_batch_refused(self, &bad, #member);                                                           \
    } while (0)

static void test_missing_arrays(fixture *self)
{
    g_auto(packed_batch) packed = pack_batch(self, self->events, EVENT_COUNT);
    assert_batch_refused(self, NULL, "batch");
    ASSERT_MEMBER_REFUSED(self, packed.batch, size, 0);
    ASSERT_MEMBER_REFUSED(self, packed.batch, momenta, NULL);
    ASSERT_MEMBER_REFUSED(self, packed.batch, parameters, NULL);
    ASSERT_MEMBER_REFUSED(self, packed.batch, parameter_stride, 1);
    ASSERT_MEMBER_REFUSED(self, packed.batch, matrix_elements, NULL);
    ASSERT_MEMBER_REFUSED(self, packed.batch, helicity_randoms, NULL);
    ASSERT_MEMBER_REFUSED(self, packed.batch, colour_randoms, NULL);
}

/* The bad entry is the last, and the bridge works as before afterwards. */
static void test_out_of_range(fixture *self)
{
    g_autofree result *before = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_auto(packed_batch) packed = pack_batch(self, self->events, EVENT_COUNT);
    const int beyond[] = {-1, MOST_HELICITIES + 1, G_MAXINT, G_MININT};
    for (size_t i = 0; i < G_N_ELEMENTS(beyond); i++) {
        int entries[EVENT_COUNT];
        for (int j = 0; j < EVENT_COUNT; j++)
            entries[j] = j < EVENT_COUNT - 1 ? 1 : beyond[i];
        madwarp_batch bad[] = {packed.batch, packed.batch, packed.batch};
        bad[0].channels = bad[1].configs = bad[2].fixed_helicities = entries;
        assert_batch_refused(self, &bad[0], "channel");
        assert_batch_refused(self, &bad[1], "config");
        assert_batch_refused(self, &bad[2], "helicit");
    }
    g_autofree result *after = evaluate_batch(self->bridge, &packed.batch);
    assert_identical(after, before, EVENT_COUNT);
}

/* A long list is checked in runs, and a bad entry counts at any place in one. */
static void test_bad_event_is_named(fixture *self)
{
    enum { COUNT = 150 };
    event events[COUNT];
    for (int i = 0; i < COUNT; i++)
        events[i] = self->events[0];
    for (int bad = COUNT; bad > 0; bad--) {
        events[bad - 1].channel = -1;
        g_auto(packed_batch) packed = pack_batch(self, events, COUNT);
        g_autofree char *words = g_strdup_printf("event %d has channel -1", bad);
        assert_batch_refused(self, &packed.batch, words);
        events[bad - 1].channel = 1;
    }
}

static void test_bad_settings(fixture *self)
{
    g_autofree result *before = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    madwarp_error error;
    assert_refused(madwarp_bridge_set_channel_strategy(self->bridge, 3, -1, &error) == -1, &error,
                   "sde_strategy");
    g_autofree result *after = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    assert_identical(after, before, EVENT_COUNT);
}

static void test_shape(void)
{
    const madwarp_shape shape = {.warp_size = 3, .nb_warp = 4};
    const int warps_used[] = {0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4};
    for (size_t count = 0; count < G_N_ELEMENTS(warps_used); count++)
        g_assert_cmpint(madwarp_shape_warps_used(&shape, count, NULL), ==, warps_used[count]);

    const int iconfig_vec[] = {7, 2, 9};
    const int expected[] = {7, 7, 7, 2, 2, 2, 9, -1};
    int configs[] = {0, 0, 0, 0, 0, 0, 0, -1};
    g_assert_cmpint(madwarp_shape_expand(&shape, 7, iconfig_vec, configs, NULL), ==, 0);
    g_assert_cmpmem(configs, sizeof configs, expected, sizeof expected);

    const madwarp_shape largest = {G_MAXINT, G_MAXINT};
    g_assert_cmpint(madwarp_shape_warps_used(&largest, (size_t)G_MAXINT + 1, NULL), ==, 2);
}

static void test_bad_shape(void)
{
    const madwarp_shape shape = {3, 4};
    const madwarp_shape empty = {0, 4};
    int entries[13] = {0};
    madwarp_error error;
    assert_refused(madwarp_shape_warps_used(NULL, 1, &error) == -1, &error, "shape");
    assert_refused(madwarp_shape_warps_used(&empty, 1, &error) == -1, &error, "warp_size is 0");
    assert_refused(madwarp_shape_warps_used(&shape, SIZE_MAX, &error) == -1, &error, "raise nb_warp");
    assert_refused(madwarp_shape_expand(&shape, 13, entries, entries, &error) == -1, &error, "13 events");
    assert_refused(madwarp_shape_expand(&shape, 1, NULL, entries, &error) == -1, &error, "NULL");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_add_test("/description", test_description);
    example_add_test("/parameter-names", test_parameter_names);
    example_add_test("/refuses/creation", test_creation);
    example_add_test("/refuses/missing-arrays", test_missing_arrays);
    example_add_test("/refuses/out-of-range", test_out_of_range);
    example_add_test("/bad-event-is-named", test_bad_event_is_named);
    example_add_test("/refuses/settings", test_bad_settings);
    g_test_add_func("/shape/expands", test_shape);
    g_test_add_func("/shape/refuses", test_bad_shape);
    return g_test_run();
}
