/* The vector sampler on a GPU against the CPU's, on the same Philox numbers. `-m perf` also times both. */
#include "config.h"

#include "physics/phase_space/gpu.h"
#include "tests/bridge/backends.h"
#include "tests/physics/trees.h"

#include <glib.h>

/* No whole number of blocks, and trial numbers that need more than 32 bits. */
enum { CHECKED_TRIALS = 4000 };
static const uint64_t FIRST_TRIAL = 5000000000;

static const madwarp_stream stream = {1, 2, 3, 4, 5};
static madwarp_trials warp, taken;

extern void (*const sampler_for_emulated[])(madwarp_sampler_work, emulated_block);
extern const char madwarp_sampler_for_cuda[], madwarp_sampler_for_hip[];

/* The emulator, or a kind of card that this build has. */
typedef struct target {
    const char *name;
    const platform *vendor;
    const void *image;
    device *card; /* from its first test on */
} target;

static target targets[] = {
    {"emulated", NULL, sampler_for_emulated, NULL},
#if WITH_CUDA
    {"cuda", &cuda_platform, madwarp_sampler_for_cuda, NULL},
#endif
#if WITH_HIP
    {"hip", &hip_platform, madwarp_sampler_for_hip, NULL},
#endif
};

static madwarp_error error;

static void assert_done(int status)
{
    if (status != 0)
        g_error("%s", error.message);
}

/* Skips the test, and returns NULL, if this machine has no such card. */
static device *card_of(target *wanted)
{
    const test_backend *row = test_backends;
    while (!g_str_equal(row->name, wanted->name))
        row++;
    const device_module module = madwarp_gpu_sampler_module(wanted->image);
    if (!row->runs_here()) {
        g_test_skip("this machine has no such card");
    } else if (!wanted->card) {
        wanted->card = wanted->vendor ? driver_open(wanted->vendor, &module, &error)
                                      : emulator_open(&module, false, &error);
        assert_done(!wanted->card);
    }
    return wanted->card;
}

typedef struct tree_test {
    target *target;
    const example *example;
} tree_test;

static void map_on_cpu(const madwarp_channel *channel, uint64_t first)
{
    madwarp_trials_draw(&warp, &stream, first, madwarp_channel_variables(channel));
    madwarp_trials_map(&warp, channel);
}

/* A sum, so that a NaN anywhere shows. */
static double deviation_of(const madwarp_channel *channel, size_t lane)
{
    if (warp.weight[lane] == 0)
        return taken.weight[lane] != 0;
    double deviation = fabs(taken.weight[lane] / warp.weight[lane] - 1);
    deviation += fabs(taken.rapidity[lane] - warp.rapidity[lane]);
    for (int beam = 0; beam < 2; beam++)
        deviation += fabs(taken.parton_x[beam][lane] / warp.parton_x[beam][lane] - 1);
    for (int row = 0; row < 4 * channel->legs; row++) {
        const int line = madwarp_line(row / 4 + 1);
        deviation += fabs(taken.momenta[line][row % 4][lane] - warp.momenta[line][row % 4][lane]) /
                     warp.momenta[madwarp_line(1)][0][lane];
    }
    for (int variable = 0; variable < madwarp_channel_variables(channel); variable++)
        deviation += fabs(taken.variables[variable][lane] - warp.variables[variable][lane]) +
                     (taken.bins[variable][lane] != warp.bins[variable][lane]);
    return deviation;
}

/* Both use only operations whose rounding IEEE 754 fixes, so no bit may differ. */
static void agreement(gconstpointer data)
{
    const tree_test *test = data;
    device *card = card_of(test->target);
    if (!card)
        return;
    g_autofree madwarp_channel *channel = channel_of(test->example);
    madwarp_gpu_sampler gpu;
    assert_done(madwarp_gpu_sampler_open(&gpu, card, channel, CHECKED_TRIALS, &error));
    assert_done(madwarp_gpu_sampler_run(&gpu, &stream, FIRST_TRIAL, true, &error));
    int weighted = 0, wrong = 0;
    double worst = 0;
    for (size_t trial = 0; trial < CHECKED_TRIALS; trial++) {
        if (trial % MADWARP_SAMPLER_WARP == 0) {
            map_on_cpu(channel, FIRST_TRIAL + trial);
            g_assert_true(madwarp_gpu_sampler_holds(&gpu, FIRST_TRIAL + trial));
            madwarp_gpu_sampler_take(&gpu, channel, FIRST_TRIAL + trial, &taken);
        }
        const double deviation = deviation_of(channel, trial % MADWARP_SAMPLER_WARP);
        weighted += warp.weight[trial % MADWARP_SAMPLER_WARP] > 0;
        wrong += deviation != 0;
        worst = fmax(worst, deviation);
    }
    g_assert_false(madwarp_gpu_sampler_holds(&gpu, FIRST_TRIAL - MADWARP_SAMPLER_WARP));
    g_assert_false(madwarp_gpu_sampler_holds(&gpu, FIRST_TRIAL + CHECKED_TRIALS));
    assert_done(madwarp_gpu_sampler_set_channel(&gpu, channel, &error));
    g_assert_false(madwarp_gpu_sampler_holds(&gpu, FIRST_TRIAL));
    madwarp_gpu_sampler_close(&gpu);
    g_test_message("%d trials with weight, %d that differ, the worst by %.1e", weighted, wrong, worst);
    g_assert_cmpint(weighted, >, CHECKED_TRIALS / 4);
    g_assert_cmpint(wrong, ==, 0);
}

typedef enum place { ON_CPU, LEFT_ON_GPU, COPIED_BACK } place;

/* The best of several batches, in wall time. */
static double nanoseconds_a_trial(madwarp_gpu_sampler *gpu, const madwarp_channel *channel, place where)
{
    const double enough_seconds = 0.1;
    g_autoptr(GTimer) all = g_timer_new();
    double best = INFINITY;
    for (uint64_t batch = 0; batch < 3 || g_timer_elapsed(all, NULL) < enough_seconds; batch++) {
        const double start = g_timer_elapsed(all, NULL);
        if (where != ON_CPU)
            assert_done(
                madwarp_gpu_sampler_run(gpu, &stream, batch * gpu->count, where == COPIED_BACK, &error));
        for (size_t trial = 0; where == ON_CPU && trial < gpu->count; trial += MADWARP_SAMPLER_WARP)
            map_on_cpu(channel, batch * gpu->count + trial);
        best = fmin(best, g_timer_elapsed(all, NULL) - start);
    }
    return 1e9 * best / (double)gpu->count;
}

/* Collisions of partons with the trees of gg > ttg and gu > e+e-ggu. */
static void speed(gconstpointer data)
{
    device *card = card_of((target *)data);
    static const example timed[] = {
        {"5 legs", 5, 2, 2, {{1, 3}, {-1, 4}, {-2, 5}}, {173, 173}, 2, false},
        {"7 legs", 7, 2, 2, {{7, 6}, {1, 3}, {-2, -1}, {-3, 4}, {-4, 5}}, {0, 0}, 2, true}};
    static const size_t batches[] = {1024, 8192, 1 << 19};
    for (size_t row = 0; card && row < G_N_ELEMENTS(timed) * G_N_ELEMENTS(batches); row++) {
        const example *given = &timed[row / G_N_ELEMENTS(batches)];
        g_autofree madwarp_channel *channel = channel_of(given);
        madwarp_gpu_sampler gpu;
        assert_done(
            madwarp_gpu_sampler_open(&gpu, card, channel, batches[row % G_N_ELEMENTS(batches)], &error));
        g_test_message("%s, batches of %zu, ns a trial: one core %.1f, GPU %.2f, with the copy %.2f",
                       given->name, gpu.count, nanoseconds_a_trial(&gpu, channel, ON_CPU),
                       nanoseconds_a_trial(&gpu, channel, LEFT_ON_GPU),
                       nanoseconds_a_trial(&gpu, channel, COPIED_BACK));
        madwarp_gpu_sampler_close(&gpu);
    }
}

/* It runs first. A job pays this once, unless its matrix elements are on the GPU too. */
static void start_up(gconstpointer data)
{
    g_test_timer_start();
    device *card = card_of((target *)data);
    if (!card)
        return;
    g_autofree madwarp_channel *channel = channel_of(examples);
    madwarp_gpu_sampler gpu;
    assert_done(madwarp_gpu_sampler_open(&gpu, card, channel, 1, &error));
    assert_done(madwarp_gpu_sampler_run(&gpu, &stream, 0, true, &error));
    g_test_message("the first trial took %.3f s", g_test_timer_elapsed());
    madwarp_gpu_sampler_close(&gpu);
}

static void add_test(const target *on, const char *name, const void *data, GTestDataFunc test)
{
    g_autofree char *path = g_strjoin("/", "/sampler", on->name, name, NULL);
    g_test_add_data_func(path, data, test);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    static tree_test tests[G_N_ELEMENTS(targets)][EXAMPLE_COUNT];
    for (size_t kind = 0; kind < G_N_ELEMENTS(targets); kind++) {
        target *on = &targets[kind];
        if (g_test_perf() && on->vendor) {
            add_test(on, "start-up", on, start_up);
            add_test(on, "speed", on, speed);
        }
        for (size_t index = 0; index < EXAMPLE_COUNT; index++) {
            tests[kind][index] = (tree_test){on, &examples[index]};
            add_test(on, examples[index].name, &tests[kind][index], agreement);
        }
    }
    const int status = g_test_run();
    for (const target *on = targets; on < targets + G_N_ELEMENTS(targets); on++)
        if (on->card)
            on->card->close(on->card);
    return status;
}
