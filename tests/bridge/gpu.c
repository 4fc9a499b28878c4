/* The GPU backend's layouts, and what it does when the device is short of memory, fails or is missing. The
 * layouts run on the emulator, and on each card that this machine and this build have. */
#include "config.h"

#include "backends/gpu/turn.h"
#include "bridge/measure.h"
#include "plan/backends.h"
#include "plan/process.h"
#include "tests/bridge/example.h"
#include "tests/bridge/faulty_device.h"

#include <string.h>
#include <sys/mman.h>

static const char *const layouts[] = {"event",
                                      "flows=added:passes=2",
                                      "colour=tables:passes=4:currents=recomputed",
                                      "helicity",
                                      "helicities=2",
                                      "helicities=8",
                                      "helicities=32",
                                      "helicities=256",
                                      "flat",
                                      "global",
                                      "global:events=2:threads=96",
                                      "events=1",
                                      "events=4:blocks=3",
                                      "events=32:threads=32",
                                      "passes=3",
                                      "flat:passes=2",
                                      "colour=tables",
                                      "colour=tables:events=1",
                                      "colour=tables:passes=2",
                                      "events=2:passes=2",
                                      "events=4:passes=4",
                                      "colour=tables:events=2:passes=8",
                                      "event:colour=tables",
                                      "colour=kernel",
                                      "colour=kernel:passes=2",
                                      "event:colour=kernel",
                                      "colour=shared:momenta=stored",
                                      "momenta=recomputed",
                                      "event:momenta=recomputed",
                                      "unbounded"};

static gboolean is_gpu(const char *backend)
{
    return backend_is_gpu(backend) || g_str_equal(backend, "emulated");
}

static madwarp_bridge *bridge_with(const fixture *self, const char *options)
{
    g_autofree char *name = g_strjoin(":", self->backend, options, NULL);
    return example_bridge(self, name, self->precision);
}

/* The default layout is compared with the CPU and the Fortran elsewhere. */
static void test_layouts(fixture *self)
{
    self->events[5].channel = 0;
    self->events[11].fixed_helicity = 3;
    int live[MOST_HELICITIES];
    for (int i = 0; i < MOST_HELICITIES; i++)
        live[i] = g_rand_int_range(self->random, 0, 4);
    g_autofree result *all = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, live, NULL, NULL), ==, 0);
    g_autofree result *some = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    const int dead[MOST_HELICITIES] = {0};
    g_assert_cmpint(madwarp_bridge_set_helicities(self->bridge, dead, NULL, NULL), ==, 0);
    g_autofree result *none = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(layouts); i++) {
        /* Threads that raced would show in one of the two orders. A card ignores that option. */
        g_autofree char *layout = g_strconcat(layouts[i / 2], i % 2 ? ":backwards" : "", NULL);
        g_test_message("%s", layout);
        madwarp_bridge *bridge = bridge_with(self, layout);
        g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
        assert_identical(found, all, EVENT_COUNT);
        g_assert_cmpint(madwarp_bridge_set_helicities(bridge, live, NULL, NULL), ==, 0);
        g_autofree result *fewer = evaluate(self, bridge, self->events, EVENT_COUNT);
        assert_identical(fewer, some, EVENT_COUNT);
        g_assert_cmpint(madwarp_bridge_set_helicities(bridge, dead, NULL, NULL), ==, 0);
        g_autofree result *empty = evaluate(self, bridge, self->events, EVENT_COUNT);
        assert_identical(empty, none, EVENT_COUNT);
        madwarp_bridge_destroy(bridge);
    }
}

static void test_atomic(fixture *self)
{
    madwarp_bridge *bridge = bridge_with(self, "colour=atomic");
    g_autofree result *expected = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    for (int round = 0; round < 2; round++) {
        g_autofree result *found = evaluate(self, bridge, self->events, EVENT_COUNT);
        for (int i = 0; i < EVENT_COUNT; i++)
            assert_close(&found[i], &expected[i], 1e-14);
    }
    madwarp_bridge_destroy(bridge);
}

static event *repeated_events(const fixture *self, size_t count)
{
    event *events = g_new(event, count);
    for (size_t i = 0; i < count; i++)
        events[i] = self->events[i % EVENT_COUNT];
    return events;
}

static void assert_repeats(const fixture *self, madwarp_bridge *bridge, size_t count)
{
    g_autofree result *expected = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_autofree event *events = repeated_events(self, count);
    g_autofree result *found = evaluate(self, bridge, events, count);
    for (size_t i = 0; i < count; i++)
        assert_identical(&found[i], &expected[i % EVENT_COUNT], 1);
}

/* More parts than there are streams, and momenta that are worth locking. The second batch would meet any lock
 * that the first had left. */
static void test_large_batch(fixture *self)
{
    assert_repeats(self, self->bridge, 50001);
    assert_repeats(self, self->bridge, EVENT_COUNT);
}

/* Untouched, and gone for good once they are unmapped. */
static double *fresh_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    g_assert_true(pages != MAP_FAILED);
    return pages;
}

/* The batches overlap in the kept arrays, so that the same places get other contents. */
static void assert_keeps_arrays(const fixture *self, madwarp_bridge *bridge)
{
    enum { KEPT = 5000, COUNT = 4200 };
    const size_t reals = 4 * (size_t)self->example->legs,
                 stride = (size_t)madwarp_bridge_count(bridge, MADWARP_COUNT_PARAMETERS);
    double *momenta = fresh_pages(KEPT * reals * sizeof(double)),
           *parameters = fresh_pages(KEPT * stride * sizeof(double));
    madwarp_bridge_keep_arrays(bridge, KEPT, momenta, parameters);
    g_autofree result *expected = evaluate(self, self->bridge, self->events, EVENT_COUNT);
    g_autofree event *events = repeated_events(self, COUNT);
    for (size_t first = 0; first + COUNT <= KEPT; first += KEPT - COUNT) {
        g_auto(packed_batch) packed = pack_batch(self, events, COUNT);
        madwarp_batch *batch = &packed.batch;
        batch->momenta = memcpy(momenta + first * reals, batch->momenta, COUNT * reals * sizeof(double));
        for (size_t i = 0; i < COUNT; i++)
            memcpy(parameters + (first + i) * stride, batch->parameters + i * batch->parameter_stride,
                   stride * sizeof(double));
        batch->parameters = parameters + first * stride;
        batch->parameter_stride = stride;
        g_autofree result *found = evaluate_batch(bridge, batch);
        for (size_t i = 0; i < COUNT; i++)
            assert_identical(&found[i], &expected[i % EVENT_COUNT], 1);
    }
    madwarp_bridge_keep_arrays(bridge, 0, NULL, NULL);
    g_assert_cmpint(munmap(momenta, KEPT * reals * sizeof(double)), ==, 0);
    g_assert_cmpint(munmap(parameters, KEPT * stride * sizeof(double)), ==, 0);
    assert_repeats(self, bridge, EVENT_COUNT);
}

static const test_backend *best_cpu(void)
{
    const test_backend *cpu = test_backends;
    while (!cpu->runs_here())
        cpu++;
    return cpu;
}

/* Under auto, the promise comes before the device is open. */
static void test_kept_arrays(fixture *self)
{
    for (int is_automatic = 0; is_automatic <= best_cpu()->fuses; is_automatic++) {
        madwarp_bridge *bridge = bridge_with(self, is_automatic ? "auto" : NULL);
        assert_keeps_arrays(self, bridge);
        madwarp_bridge_destroy(bridge);
    }
}

static void assert_refused(const fixture *self, madwarp_bridge *bridge, const char *cause)
{
    madwarp_error error;
    g_auto(packed_batch) packed = pack_batch(self, self->events, EVENT_COUNT);
    g_assert_cmpint(madwarp_bridge_evaluate(bridge, &packed.batch, &error), ==, -1);
    g_assert_nonnull(strstr(error.message, cause));
    madwarp_bridge_destroy(bridge);
}

static madwarp_bridge *faulty_bridge(const fixture *self, const char *options, device_faults faults)
{
    faulty_device_expect(faults);
    return bridge_with(self, options);
}

static void test_short_memory(fixture *self)
{
    madwarp_bridge *bridge = faulty_bridge(self, NULL, (device_faults){.memory = 400000});
    assert_repeats(self, bridge, 3000);
    madwarp_bridge_destroy(bridge);
    assert_refused(self, faulty_bridge(self, NULL, (device_faults){.memory = 1000}), "out of memory");
}

/* Data that stays on the device cannot be split. */
static void test_timing_needs_room(fixture *self)
{
    madwarp_error error;
    g_autofree event *events = repeated_events(self, 3000);
    g_auto(packed_batch) packed = pack_batch(self, events, 3000);
    g_assert_cmpfloat(madwarp_bridge_time_on_device(self->bridge, &packed.batch, 1, &error), >, 0);
    madwarp_bridge *bridge = faulty_bridge(self, NULL, (device_faults){.memory = 400000});
    g_assert_cmpfloat(madwarp_bridge_time_on_device(bridge, &packed.batch, 1, &error), <, 0);
    g_assert_nonnull(strstr(error.message, "time a smaller batch"));
    madwarp_bridge_destroy(bridge);
}

static void test_fault_stops(fixture *self)
{
    assert_refused(self, faulty_bridge(self, NULL, (device_faults){.failing_launch = 1}), "fault");
}

/* Each batch is two launches, so the second batch meets the fault. */
static void test_fault_is_redone(fixture *self)
{
    const test_backend *cpu = best_cpu();
    if (!cpu->fuses) {
        g_test_skip("this CPU has no fused multiply-add, so auto never moves a small process");
        return;
    }
    madwarp_bridge *bridge = faulty_bridge(self, "auto", (device_faults){.failing_launch = 3});
    assert_repeats(self, bridge, EVENT_COUNT);
    g_assert_cmpstr(madwarp_bridge_backend(bridge), ==, "emulated");
    g_assert_null(madwarp_bridge_notice(bridge));
    assert_repeats(self, bridge, EVENT_COUNT);
    g_assert_cmpstr(madwarp_bridge_backend(bridge), ==, cpu->name);
    g_assert_nonnull(strstr(madwarp_bridge_notice(bridge), "fault"));
    assert_repeats(self, bridge, EVENT_COUNT);
    g_assert_null(madwarp_bridge_notice(bridge));
    madwarp_bridge_destroy(bridge);
}

/* The device opens in the background. This waits for it asleep, which auto does not count as work. */
static gboolean moves_within(const fixture *self, madwarp_bridge *bridge, int batches)
{
    for (int i = 0; i < batches && !g_str_equal(madwarp_bridge_backend(bridge), "emulated"); i++) {
        assert_repeats(self, bridge, 1);
        g_usleep(G_USEC_PER_SEC / 100);
    }
    return g_str_equal(madwarp_bridge_backend(bridge), "emulated");
}

static void test_expected_events(fixture *self)
{
    if (!best_cpu()->fuses) {
        g_test_skip("this CPU has no fused multiply-add, so auto never moves a small process");
        return;
    }
    madwarp_bridge *bridge = bridge_with(self, "auto=usual");
    madwarp_bridge_expect(bridge, 10000);
    g_assert_false(moves_within(self, bridge, 10));
    madwarp_bridge_expect(bridge, 100000000);
    gpu_turn another_job;
    while (!gpu_turn_take(&another_job, "emulated"))
        g_usleep(G_USEC_PER_SEC / 100);
    g_assert_false(moves_within(self, bridge, 5));
    gpu_turn_end(&another_job);
    g_assert_true(moves_within(self, bridge, 3000));
    madwarp_bridge_destroy(bridge);

    bridge = bridge_with(self, "auto=usual");
    madwarp_bridge_expect_flops(bridge, 1e11);
    g_assert_true(moves_within(self, bridge, 3000));
    madwarp_bridge_destroy(bridge);
}

static void assert_no_bridge(const fixture *self, const char *name, const char *cause)
{
    madwarp_error error;
    g_assert_null(madwarp_bridge_create(self->example->process(), name, NULL, &error));
    g_assert_nonnull(strstr(error.message, cause));
}

static void test_bad_layouts(fixture *self)
{
    const char *const bad[] = {
        "emulated:",           "emulated:events",  "emulated:events=3",        "emulated:events=512",
        "emulated:threads=0",  "emulated:flatter", "emulated:flat:colour=red", "emulated:fault=1",
        "emulated:memory=1000"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_no_bridge(self, bad[i], "is not a GPU layout");
}

/* Another format has other rows and tasks, which today's tables would turn into wrong numbers. */
static void test_other_formats(fixture *self)
{
    madwarp_process other = *self->example->process();
    for (other.version = PROCESS_VERSION - 1; other.version <= PROCESS_VERSION + 1; other.version += 2)
        for (const char *const *name = (const char *const[]){"emulated", "auto", "cpp", NULL}; *name;
             name++) {
            madwarp_error error;
            g_assert_null(madwarp_bridge_create(&other, *name, NULL, &error));
            g_assert_nonnull(strstr(error.message, "compile again"));
        }
}

static void test_missing_card(fixture *self)
{
    if (!g_file_test("/dev/nvidiactl", G_FILE_TEST_EXISTS))
        assert_no_bridge(self, "cuda", WITH_CUDA ? "use the backend auto or cpp" : "--with-backend=cuda");
    if (!g_file_test("/dev/kfd", G_FILE_TEST_EXISTS))
        assert_no_bridge(self, "hip", WITH_HIP ? "use the backend auto or cpp" : "--with-backend=hip");
    madwarp_bridge *bridge = example_bridge(self, "auto", self->precision);
    g_autofree result *found = evaluate(self, bridge, self->events, 1);
    g_autofree result *expected = evaluate(self, self->bridge, self->events, 1);
    assert_close(found, expected, 1e-12);
    g_assert_true(g_str_has_prefix(madwarp_bridge_backend(bridge), "cpp"));
    madwarp_bridge_destroy(bridge);
}

static gboolean is_emulator(const char *backend)
{
    return g_str_equal(backend, "emulated");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    example_limit_backends(is_gpu);
    example_add_precision_test("/layouts", test_layouts);
    example_add_test("/atomic", test_atomic);
    example_add_test("/large-batch", test_large_batch);
    example_add_test("/kept-arrays", test_kept_arrays);
    example_limit_backends(is_emulator);
    example_add_test("/short-memory", test_short_memory);
    example_add_test("/timing-needs-room", test_timing_needs_room);
    example_add_test("/fault-stops", test_fault_stops);
    example_add_precision_test("/fault-is-redone", test_fault_is_redone);
    example_add_test("/expected-events", test_expected_events);
    example_add_test("/bad-layouts", test_bad_layouts);
    example_add_test("/other-formats", test_other_formats);
    example_add_test("/missing-card", test_missing_card);
    return g_test_run();
}
