/* Whichever way a call of SMATRIXn takes through the driver, the toy madevent writes what it writes without
 * the hooks, and the expected side has answered. */
#include "fortran_iface/standins/standins.h"
#include "tests/driver/toy.h"

#include <string.h>

static const madwarp_release_name releases[] = {MADWARP_RELEASE_2_6, MADWARP_RELEASE_3_6,
                                                MADWARP_RELEASE_3_7_1};

typedef struct counts {
    long on_kernels, in_fortran, batches, rolled_back, skipped_in_learning;
} counts;

static long number_before(const char *words)
{
    const char *start = strstr(toy_log->str, words);
    g_assert_nonnull(start);
    while (g_ascii_isdigit(start[-1]))
        start--;
    return (long)g_ascii_strtoll(start, NULL, 10);
}

static void set(madwarp_key key, const char *value)
{
    g_assert_cmpint(madwarp_settings_set(&toy_settings, key, value, "test", NULL), ==, 0);
}

static counts same_as_stock(const toy_case *wanted, const char *nb_warp)
{
    g_string_truncate(toy_log, 0);
    madwarp_standin_calls[MADWARP_FEATURE_helicities] = 0;
    madwarp_settings_init(&toy_settings);
    set(MADWARP_KEY_NB_WARP, nb_warp);
    set(MADWARP_KEY_DRIVER, wanted->uses_own_loop ? "madevent" : "madwarp");
    const toy_outcome stock = toy_run(wanted, false), ours = toy_run(wanted, true);
    g_assert_cmpint(stock.events, >, 1000);
    g_assert_cmpmem(ours.numbers->data, ours.numbers->len * sizeof(double), stock.numbers->data,
                    stock.numbers->len * sizeof(double));
    g_array_unref(stock.numbers);
    g_array_unref(ours.numbers);
    const counts found = {madwarp_job_summary.on_kernels, madwarp_job_summary.in_fortran,
                          number_before(" batches,"), number_before(" rolled back"),
                          madwarp_standin_calls[MADWARP_FEATURE_helicities]};
    g_assert_cmpint(found.on_kernels + found.in_fortran, >=, stock.events);
    return found;
}

/* The route of each call must not depend on the batch's size either. */
static counts same_at_each_size(const toy_case *wanted)
{
    const counts single = same_as_stock(wanted, "1"), small = same_as_stock(wanted, "7");
    const counts large = same_as_stock(wanted, "512");
    g_assert_null(strstr(toy_log->str, "fallback"));
    g_assert_cmpint(large.batches, >, 0);
    g_assert_cmpint(large.batches * 5, <, single.batches);
    g_assert_cmpint(small.in_fortran, ==, single.in_fortran);
    g_assert_cmpint(large.in_fortran, ==, single.in_fortran);
    return large;
}

static int subprocesses(const toy_case *of)
{
    return of->is_grouped ? 2 : 1;
}

static void known_recycled(toy_case given)
{
    for (int nhel = 0; nhel <= 1; nhel++) {
        given.picks_helicity = nhel;
        g_assert_cmpint(same_at_each_size(&given).in_fortran, ==, 3 * subprocesses(&given));
    }
}

/* The toy asks for three iterations, which madevent would make 1 + 2 + 4 times as long as the first. */
static void forecast(toy_case given)
{
    madwarp_settings_init(&toy_settings);
    const toy_outcome found = toy_run(&given, true);
    g_array_unref(found.numbers);
    g_assert_cmpfloat_with_epsilon(found.iterations_foreseen, 7, 0.2);
}

static void unknown_routine(toy_case given)
{
    given.is_unknown = true;
    g_assert_cmpint(same_at_each_size(&given).in_fortran, ==, 100 * subprocesses(&given));
}

static void learning(toy_case given)
{
    for (int by_mirror = 0; by_mirror <= given.is_grouped; by_mirror++) {
        given.form = by_mirror ? MADWARP_FORM_BY_MIRROR : MADWARP_FORM_BY_ITSELF;
        const counts found = same_at_each_size(&given);
        g_assert_cmpint(found.skipped_in_learning, >=, 15);
        g_assert_cmpint(found.in_fortran, <=, 10 * subprocesses(&given));
    }
}

/* Of the four helicities one always vanishes, and one mostly does: those are the Fortran's. */
static void picked_helicity(toy_case given)
{
    given.form = MADWARP_FORM_BY_ITSELF;
    given.picks_helicity = true;
    const counts found = same_at_each_size(&given);
    g_assert_cmpint(found.on_kernels, >, 1000);
    g_assert_cmpint(found.in_fortran, >, found.on_kernels / 4);
}

/* Each kernel is allowed 8 rollbacks. Ungrouped code needs none, since it draws whatever the result. */
static void vanishing_points(toy_case given)
{
    given.vanishing = 0.02;
    const counts found = same_as_stock(&given, "64");
    g_assert_cmpint(found.rolled_back, ==, given.is_grouped ? 8 * subprocesses(&given) : 0);
    g_assert_cmpint(found.in_fortran * 20, <, found.on_kernels);
}

static void vanishing_while_learning(toy_case given)
{
    given.vanishing = 0.2;
    given.form = given.is_grouped ? MADWARP_FORM_BY_MIRROR : MADWARP_FORM_BY_ITSELF;
    const counts found = same_as_stock(&given, "64");
    g_assert_cmpint(found.in_fortran * 2, <, found.on_kernels);
}

static void faulty_kernel(toy_case given)
{
    static const char *const reasons[] = {[WRONG_VALUE] = "fallback: first stays in Fortran: its kernel gave",
                                          [WRONG_HELICITY] = "stays in Fortran: its kernel chose another",
                                          [WRONG_COLOURS] = "colour"};
    /* A wrong colour shows in a release that returns its choice only if the draw falls between the two. */
    const toy_fault last = given.release == MADWARP_RELEASE_2_6 ? WRONG_COLOURS : WRONG_HELICITY;
    for (given.fault = WRONG_VALUE; given.fault <= last; given.fault++) {
        g_assert_cmpint(same_as_stock(&given, "64").on_kernels, ==, 0);
        g_assert_nonnull(strstr(toy_log->str, reasons[given.fault]));
    }
}

/* Each of the two channels is compared once, and under XRAN1 the numbers stay in step around that. */
static void own_loop(toy_case given)
{
    given.uses_own_loop = true;
    counts found = same_as_stock(&given, "auto");
    g_assert_cmpint(found.in_fortran, ==, (3 + 1) * subprocesses(&given));
    g_assert_cmpint(found.batches * WARP_SIZE * NB_WARP, >=, found.on_kernels);

    given.vanishing = 0.1;
    given.form = MADWARP_FORM_BY_ITSELF;
    found = same_as_stock(&given, "auto");
    g_assert_cmpint(found.in_fortran * 5, <, found.on_kernels);
}

typedef struct test {
    const char *name;
    void (*run)(toy_case given);
} test;

static void on_each_host(gconstpointer data)
{
    const test *wanted = data;
    for (size_t release = wanted->run == own_loop; release < G_N_ELEMENTS(releases); release++)
        for (int is_grouped = 0; is_grouped <= 1; is_grouped++) {
            g_test_message("release %zu, %s", release, is_grouped ? "grouped" : "ungrouped");
            wanted->run((toy_case){.release = releases[release], .is_grouped = is_grouped});
        }
}

int main(int argc, char **argv)
{
    static const test tests[] = {{"/pipeline/known-recycled", known_recycled},
                                 {"/pipeline/forecast", forecast},
                                 {"/pipeline/unknown-routine", unknown_routine},
                                 {"/pipeline/learning", learning},
                                 {"/pipeline/picked-helicity", picked_helicity},
                                 {"/pipeline/vanishing-points", vanishing_points},
                                 {"/pipeline/vanishing-while-learning", vanishing_while_learning},
                                 {"/pipeline/faulty-kernel", faulty_kernel},
                                 {"/pipeline/own-loop", own_loop}};
    g_test_init(&argc, &argv, NULL);
    toy_log = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].name, &tests[i], on_each_host);
    return g_test_run();
}
