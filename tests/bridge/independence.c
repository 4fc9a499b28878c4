/* An event's results never depend on its batch: each gets, bit for bit, what it gets alone. */
#include "bridge/measure.h"
#include "tests/bridge/example.h"

#include <math.h>
#include <string.h>

static result *evaluate_alone(const fixture *self, const event *events, size_t count)
{
    result *results = g_new(result, count);
    for (size_t i = 0; i < count; i++) {
        madwarp_bridge *fresh = example_bridge(self, self->backend, self->precision);
        g_autofree result *alone = evaluate(self, fresh, &events[i], 1);
        results[i] = *alone;
        madwarp_bridge_destroy(fresh);
    }
    return results;
}

/* Neighbours differ in channel already. Some now have none, and some a fixed helicity. */
static void mix_kinds(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i++) {
        if (i % 5 == 2)
            self->events[i].channel = 0;
        if (i % 7 == 3)
            self->events[i].fixed_helicity = g_rand_int_range(self->random, 1, self->example->helicities + 1);
    }
}

static void test_channels_differ(fixture *self)
{
    g_autofree result *alone = evaluate_alone(self, self->events, EVENT_COUNT);
    g_autofree result *together = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    assert_identical(together, alone, EVENT_COUNT);
}

/* A vector backend that keeps getting lone events gives their helicities its lanes. The live rows are all,
 * all but one, and those in which the first and last leg agree, whose lanes do not follow each other. */
static void test_lone_events(fixture *self)
{
    const int rows = self->example->helicities;
    for (int kind = 0; kind < 3; kind++) {
        int live[MOST_HELICITIES];
        for (int row = 0; row < rows; row++)
            live[row] = kind == 0 || (kind == 1 ? row != 5 : row % 2 == row / (rows / 2));
        g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, live, NULL, NULL), ==, 0);
        g_autofree result *together = evaluate(self, self->bridge, self->events, EVENT_COUNT);
        for (int i = 0; i < 2 * EVENT_COUNT; i++) {
            g_autofree result *alone = evaluate(self, self->bridge, &self->events[i % EVENT_COUNT], 1);
            assert_identical(alone, &together[i % EVENT_COUNT], 1);
        }
        if (g_str_has_prefix(self->backend, "cpp") &&
            madwarp_bridge_count(self->bridge, MADWARP_COUNT_LANES) > 2 && self->example->legs == MOST_LEGS)
            g_assert_cmpuint(madwarp_bridge_lone_events(self->bridge), >=, EVENT_COUNT);
    }
}

static void test_ragged(fixture *self)
{
    mix_kinds(self);
    g_autofree result *alone = evaluate_alone(self, self->events, EVENT_COUNT);
    for (size_t count = 0; count <= EVENT_COUNT; count++) {
        g_autofree result *together = evaluate(self, self->bridge, self->events, count);
        assert_identical(together, alone, count);
    }
}

/* Draws with repetition, into batches that grow and shrink. */
static void test_shuffled(fixture *self)
{
    mix_kinds(self);
    g_autofree result *alone = evaluate_alone(self, self->events, EVENT_COUNT);
    const size_t counts[] = {EVENT_COUNT, 601, 3, 64};
    for (size_t round = 0; round < G_N_ELEMENTS(counts); round++) {
        g_autofree event *shuffled = g_new(event, counts[round]);
        g_autofree result *expected = g_new(result, counts[round]);
        for (size_t i = 0; i < counts[round]; i++) {
            int drawn = g_rand_int_range(self->random, 0, EVENT_COUNT);
            shuffled[i] = self->events[drawn];
            expected[i] = alone[drawn];
        }
        g_autofree result *found = evaluate(self, self->bridge, shuffled, counts[round]);
        assert_identical(found, expected, counts[round]);
    }
}

/* Neighbours whose couplings have other zeros must not change which terms an event sums. */
static void test_zero_parameters(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i += 3) {
        self->events[i].width = 0;
        self->events[i].mass = i % 2 ? 0 : self->events[i].mass;
        complete_event(self, &self->events[i]);
    }
    test_channels_differ(self);
}

static void test_spoilt_neighbour(fixture *self)
{
    g_autofree result *alone = evaluate_alone(self, self->events, EVENT_COUNT);
    for (int spoilt = 0; spoilt < EVENT_COUNT; spoilt++) {
        event events[EVENT_COUNT];
        memcpy(events, self->events, sizeof events);
        if (spoilt % 3 == 0)
            events[spoilt].momenta[2][1] = NAN;
        else if (spoilt % 3 == 1)
            events[spoilt].momenta[0][0] = INFINITY;
        else
            events[spoilt].coupling = NAN;
        g_autofree result *found = evaluate(self, self->bridge, events, EVENT_COUNT);
        g_assert_false(isfinite(found[spoilt].matrix_element));
        g_assert_true(found[spoilt].helicity >= 0 && found[spoilt].helicity <= self->example->helicities);
        g_assert_true(found[spoilt].colour >= 0 && found[spoilt].colour <= self->example->flows);
        found[spoilt] = alone[spoilt];
        assert_identical(found, alone, EVENT_COUNT);
    }
}

static void test_shared_parameters(fixture *self)
{
    for (int i = 1; i < EVENT_COUNT; i++) {
        self->events[i].mass = self->events[0].mass;
        self->events[i].width = self->events[0].width;
        self->events[i].coupling = self->events[0].coupling;
        complete_event(self, &self->events[i]);
    }
    g_autofree result *separate = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_auto(packed_batch) first = pack_batch(self, self->events, 1);
    g_auto(packed_batch) packed = pack_batch(self, self->events, EVENT_COUNT);
    packed.batch.parameters = first.batch.parameters;
    packed.batch.parameter_stride = 0;
    g_autofree result *shared = evaluate_batch(self->bridge, &packed.batch);
    assert_identical(shared, separate, EVENT_COUNT);
}

static void test_outputs_left_out(fixture *self)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        self->events[i].channel = 0;
    g_autofree result *full = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_auto(packed_batch) packed = pack_batch(self, self->events, EVENT_COUNT);
    madwarp_batch least = {.size = sizeof least,
                           .event_count = EVENT_COUNT,
                           .momenta = packed.batch.momenta,
                           .parameters = packed.batch.parameters,
                           .parameter_stride = packed.batch.parameter_stride,
                           .matrix_elements = packed.batch.matrix_elements};
    g_assert_cmpint(madwarp_bridge_evaluate(self->bridge, &least, NULL), ==, 0);
    for (int i = 0; i < EVENT_COUNT; i++)
        g_assert_cmpfloat(least.matrix_elements[i], ==, full[i].matrix_element);
}

static void test_threads(fixture *self)
{
    enum { COUNT = 1500 };
    mix_kinds(self);
    g_autofree result *alone = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_autofree event *events = g_new(event, COUNT);
    for (int i = 0; i < COUNT; i++)
        events[i] = self->events[i % EVENT_COUNT];
    g_assert_cmpint(madwarp_bridge_set_threads(self->bridge, 3, NULL), ==, 0);
    g_autofree result *found = evaluate(self, self->bridge, events, COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_identical(&found[i], &alone[i % EVENT_COUNT], 1);
}

typedef struct worker {
    madwarp_bridge *bridge;
    packed_batch packed;
} worker;

static gpointer work(gpointer data)
{
    worker *self = data;
    for (int repeat = 0; repeat < 10; repeat++)
        g_free(evaluate_batch(self->bridge, &self->packed.batch));
    return evaluate_batch(self->bridge, &self->packed.batch);
}

/* The library has no global state: a bridge on each thread, with its own settings. */
static void test_bridges_apart(fixture *self)
{
    enum { WORKERS = 3 };
    worker workers[WORKERS];
    result *expected[WORKERS];
    GThread *threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        int live[MOST_HELICITIES];
        for (int row = 0; row < MOST_HELICITIES; row++)
            live[row] = row % WORKERS != i;
        workers[i].bridge = example_bridge(self, self->backend, self->precision);
        workers[i].packed = pack_batch(self, &self->events[i], EVENT_COUNT - WORKERS);
        g_assert_cmpint(madwarp_bridge_set_helicities(workers[i].bridge, live, NULL, NULL), ==, 0);
        expected[i] = evaluate_batch(workers[i].bridge, &workers[i].packed.batch);
    }
    for (int i = 0; i < WORKERS; i++)
        threads[i] = g_thread_new("bridge", work, &workers[i]);
    for (int i = 0; i < WORKERS; i++) {
        g_autofree result *found = g_thread_join(threads[i]);
        assert_identical(found, expected[i], EVENT_COUNT - WORKERS);
        g_free(expected[i]);
        packed_batch_clear(&workers[i].packed);
        madwarp_bridge_destroy(workers[i].bridge);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_add_precision_test("/channels-differ-inside-a-warp", test_channels_differ);
    example_add_precision_test("/lone-events", test_lone_events);
    example_add_precision_test("/ragged-last-warp", test_ragged);
    example_add_precision_test("/shuffled-batch", test_shuffled);
    example_add_precision_test("/neighbours-with-zero-parameters", test_zero_parameters);
    example_add_precision_test("/nan-spoils-no-neighbour", test_spoilt_neighbour);
    example_add_precision_test("/shared-parameters", test_shared_parameters);
    example_add_precision_test("/outputs-left-out", test_outputs_left_out);
    example_add_precision_test("/bridges-on-threads", test_bridges_apart);
    example_add_test("/one-batch-on-threads", test_threads);
    return g_test_run();
}
