/* The vector sampler's own functions against long double's, and its generator against known answers. */
#include "physics/phase_space/elementary.h"
#include "physics/phase_space/philox.h"

#include <glib.h>

enum { POINTS = 200000 };

static double sine(double angle)
{
    return direction_of(angle).sine;
}

static double cosine(double angle)
{
    return direction_of(angle).cosine;
}

static double evenly(double from, double to)
{
    return g_test_rand_double_range(from, to);
}

/* Every binade of positive doubles, the subnormal ones too. */
static double any_positive(void)
{
    return ldexp(evenly(1, 2), g_test_rand_int_range(-1074, 1024));
}

static double small_offset(void)
{
    return ldexp(evenly(-1, 1), g_test_rand_int_range(-60, 0));
}

static double near_one(void)
{
    return g_test_rand_bit() ? evenly(0.25, 4) : 1 + small_offset();
}

static double any_exponent(void)
{
    return g_test_rand_bit() ? evenly(-745, 709.78) : 20 * small_offset();
}

static double any_angle(void)
{
    return g_test_rand_bit() ? evenly(-M_PI_2, 2 * M_PI) : evenly(-1000, 1000);
}

static double near_an_axis(void)
{
    return g_test_rand_int_range(-4, 5) * M_PI_2 + small_offset();
}

typedef struct sweep {
    const char *path;
    double (*ours)(double);
    long double (*exact)(long double);
    double (*argument)(void);
} sweep;

static const sweep sweeps[] = {
    {"/elementary/logarithm", logarithm, logl, any_positive},
    {"/elementary/logarithm-near-one", logarithm, logl, near_one},
    {"/elementary/exponential", exponential, expl, any_exponent},
    {"/elementary/sine", sine, sinl, any_angle},
    {"/elementary/sine-near-an-axis", sine, sinl, near_an_axis},
    {"/elementary/cosine", cosine, cosl, any_angle},
    {"/elementary/cosine-near-an-axis", cosine, cosl, near_an_axis},
};

static void accuracy(gconstpointer data)
{
    const sweep *given = data;
    double worst = 0, worst_argument = 0;
    for (int point = 0; point < (g_test_slow() ? 100 * POINTS : POINTS) && !isnan(worst); point++) {
        const double argument = given->argument();
        const long double exact = given->exact(argument);
        const double size = fabs((double)exact), last_place = nextafter(size, INFINITY) - size;
        const double error = (double)(fabsl(given->ours(argument) - exact) / last_place);
        if (!(error <= worst)) {
            worst = error;
            worst_argument = argument;
        }
    }
    g_test_message("at worst %.3f units in the last place, at %a", worst, worst_argument);
    g_assert_cmpfloat(worst, <, 1.1);
}

/* A lane that has failed must not come back with a finite weight. */
static void edges(void)
{
    g_assert_cmpfloat(logarithm(1), ==, 0);
    g_assert_cmpfloat(logarithm(0), ==, -INFINITY);
    g_assert_cmpfloat(logarithm(INFINITY), ==, INFINITY);
    g_assert_true(isnan(logarithm(-1)) && isnan(logarithm(-INFINITY)) && isnan(logarithm(NAN)));
    g_assert_cmpfloat(exponential(0), ==, 1);
    g_assert_cmpfloat(exponential(710), ==, INFINITY);
    g_assert_cmpfloat(exponential(INFINITY), ==, INFINITY);
    g_assert_cmpfloat(exponential(-746), ==, 0);
    g_assert_cmpfloat(exponential(-INFINITY), ==, 0);
    g_assert_true(isnan(exponential(NAN)));
    g_assert_cmpfloat(sine(0), ==, 0);
    g_assert_cmpfloat(cosine(0), ==, 1);
    g_assert_true(isnan(sine(INFINITY)) && isnan(cosine(INFINITY)) && isnan(sine(NAN)) && isnan(cosine(NAN)));
}

/* What the authors' own implementation gives. */
static void known_answers(void)
{
    static const struct {
        philox_block counter;
        uint64_t key[2];
        philox_block bits;
    } answers[] = {{{{0, 0, 0, 0}},
                    {0, 0},
                    {{0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b, 0x7e68b68aec7ba23b}}},
                   {{{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}},
                    {UINT64_MAX, UINT64_MAX},
                    {{0x87b092c3013fe90b, 0x438c3c67be8d0224, 0x9cc7d7c69cd777b6, 0xa09caebf594f0ba0}}},
                   {{{1, 2, 3, 4}},
                    {5, 6},
                    {{0xa39b5519339fe354, 0xaceb1228efc25196, 0xa0a2e3c25aa5f4fc, 0x08d0cfa9332720df}}}};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        const philox_block bits = philox(answers[i].counter, answers[i].key[0], answers[i].key[1]);
        for (int word = 0; word < 4; word++)
            g_assert_cmphex(bits.words[word], ==, answers[i].bits.words[word]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++)
        g_test_add_data_func(sweeps[i].path, &sweeps[i], accuracy);
    g_test_add_func("/elementary/edges", edges);
    g_test_add_func("/philox/known-answers", known_answers);
    return g_test_run();
}
