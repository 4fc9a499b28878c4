/* The conversions of numbers and the `formats` stand-in, against libgfortran and strtod(). */
#include "base/decimal.h"
#include "fortran_iface/standins/standins.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 200, SEED = 6, CASES = 100000 };
enum { ONE_REAL, ONE_INTEGER, TAGGED_LINE, SECTIONS, OTHER_TYPES, NESTED };
enum { THREE_INTEGERS, INTEGERS_AND_REAL };

void write_items(int items, const char *format, const double *reals, const int *integers, char *out);
void read_items(int items, const char *format, const char *in, double *reals, int *integers);

typedef struct padded {
    char text[LENGTH + 1];
} padded;

static padded pad(const char *text)
{
    padded result;
    snprintf(result.text, sizeof result.text, "%-*s", LENGTH, text);
    return result;
}

/* Any size, with many ties, near ties and near powers of ten. */
static double random_real(GRand *random)
{
    static const double special[] = {0, NAN, INFINITY, DBL_MAX, DBL_MIN, DBL_TRUE_MIN, 1e99, 1e-100, 0.5, 1};
    const double sign = g_rand_boolean(random) ? 1 : -1, power = pow(10, g_rand_int_range(random, -12, 12));
    const double towards = g_rand_boolean(random) ? 0 : INFINITY;
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        return sign * special[g_rand_int_range(random, 0, G_N_ELEMENTS(special))];
    case 1:
        return sign * ldexp(g_rand_int_range(random, 0, 4096), -g_rand_int_range(random, 0, 14));
    case 2:
        return sign * nextafter((g_rand_int_range(random, 0, 100000) + 0.5) * power, towards);
    case 3:
        return sign * power * (1 - pow(10, -g_rand_int_range(random, 1, 18)) * g_rand_double(random));
    case 4:
        return sign * pow(10, g_rand_double_range(random, -320, 308));
    default:
        return sign * power * g_rand_double(random);
    }
}

/* Returns whether the stand-in did the work itself. */
static bool compare_write(int items, const char *format, const double *reals, const int *integers)
{
    padded stock = {""}, ours = {""};
    madwarp_job_features[MADWARP_FEATURE_formats] = false;
    write_items(items, pad(format).text, reals, integers, stock.text);
    const long before = madwarp_standin_calls[MADWARP_FEATURE_formats];
    madwarp_job_features[MADWARP_FEATURE_formats] = true;
    write_items(items, pad(format).text, reals, integers, ours.text);
    if (strcmp(ours.text, stock.text) != 0)
        g_test_message("%s of %a or %d", format, reals[0], integers[0]);
    g_assert_cmpstr(ours.text, ==, stock.text);
    return madwarp_standin_calls[MADWARP_FEATURE_formats] > before;
}

static void single_numbers(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int index = 0; index < CASES; index++) {
        const double reals[4] = {random_real(random)};
        const int integers[4] = {(int)g_rand_int(random) >> g_rand_int_range(random, 0, 32)};
        const int decimals = g_rand_int_range(random, 1, MADWARP_MOST_DECIMALS + 1);
        const int width = decimals + g_rand_int_range(random, 1, 12);
        char format[32];
        snprintf(format, sizeof format, "(e%d.%d)", width, decimals);
        g_assert_true(compare_write(ONE_REAL, format, reals, integers));
        snprintf(format, sizeof format, "(E%d.%dE%d)", width, decimals, g_rand_int_range(random, 1, 5));
        g_assert_true(compare_write(ONE_REAL, format, reals, integers));
        snprintf(format, sizeof format, "(f%d.%d)", width, decimals - 1);
        g_assert_true(compare_write(ONE_REAL, format, reals, integers));
        snprintf(format, sizeof format, "(i%d)", width - decimals);
        g_assert_true(compare_write(ONE_INTEGER, format, reals, integers));
    }
}

static void whole_statements(void)
{
    static const struct {
        int items;
        bool is_served;
        const char *format;
    } cases[] = {{TAGGED_LINE, true, "(a,I3,3E15.8,a)"},
                 {TAGGED_LINE, true, " ( A2 , i 4, 2f9.3, e12.4, a60, i5 ) ignored"},
                 {SECTIONS, true, "(2i5,20e15.7)"},
                 {NESTED, true, "(i5,a)"},
                 {ONE_INTEGER, false, "(i5,' apples')"},
                 {ONE_INTEGER, false, "(i5.3)"},
                 {ONE_INTEGER, false, "(i0)"},
                 {ONE_REAL, false, "(es15.7)"},
                 {ONE_REAL, false, "(1p,e15.7)"},
                 {ONE_REAL, false, "(f25.17)"},
                 {TAGGED_LINE, false, "(a,2x,i3,3(e15.8),a)"},
                 {OTHER_TYPES, false, "(i5,l2,3e15.7)"}};
    const double reals[] = {91.188, -1.5e-7, 6500, 0};
    const int integers[] = {-1, 21, 0, 501};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++)
        g_assert_cmpint(compare_write(cases[index].items, cases[index].format, reals, integers), ==,
                        cases[index].is_served);
}

static void reading(void)
{
    static const struct {
        int items;
        bool is_served;
        const char *format, *text;
    } cases[] = {{THREE_INTEGERS, true, "(20i5)", "   -1    1    0    9"},
                 {THREE_INTEGERS, true, "(i2,i1,I10)", "-12 123456789"},
                 {THREE_INTEGERS, false, "(20i5)", "   -1        +1"},
                 {THREE_INTEGERS, false, "(20i5)", "    71 2     3"},
                 {INTEGERS_AND_REAL, false, "(i3,f5.1,i3)", "  4  2.5 -6"}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        double reals[2][4] = {{0}};
        int integers[2][4] = {{0}};
        const long before = madwarp_standin_calls[MADWARP_FEATURE_formats];
        for (int is_on = 0; is_on < 2; is_on++) {
            madwarp_job_features[MADWARP_FEATURE_formats] = is_on;
            read_items(cases[index].items, pad(cases[index].format).text, pad(cases[index].text).text,
                       reals[is_on], integers[is_on]);
        }
        g_assert_cmpmem(integers[1], sizeof *integers, integers[0], sizeof *integers);
        g_assert_cmpfloat(reals[1][0], ==, reals[0][0]);
        g_assert_cmpint(madwarp_standin_calls[MADWARP_FEATURE_formats] - before, ==, cases[index].is_served);
    }
}

static void compare_parse(const char *text)
{
    char *stock_end;
    const char *end = text;
    const double stock = strtod(text, &stock_end), ours = madwarp_parse_real(&end);
    g_assert_cmpmem(&ours, sizeof ours, &stock, sizeof stock);
    g_assert_true(end == stock_end);
}

static void parsing_and_rounding(void)
{
    static const char *const odd[] = {"",
                                      "-",
                                      ".",
                                      "x",
                                      "12",
                                      "1.e",
                                      "1.5E+",
                                      "1.5E3",
                                      "1.5D-3",
                                      "-.5",
                                      "0.0E-999",
                                      "9007199254740993.0",
                                      "1.00000000000000011102230246251565404236316680908203126"};
    for (size_t index = 0; index < G_N_ELEMENTS(odd); index++)
        compare_parse(odd[index]);

    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int index = 0; index < CASES; index++) {
        const double value = random_real(random);
        const int digits = g_rand_int_range(random, 1, MADWARP_MOST_DECIMALS + 1);
        char text[400];
        snprintf(text, sizeof text, g_rand_boolean(random) ? "%#.*E 1" : "%#.*f,", digits + 4, value);
        compare_parse(text);
        snprintf(text, sizeof text, "%.*e", digits - 1, value);
        if (!isnan(value))
            g_assert_cmpfloat(madwarp_round_to_digits(value, digits), ==, strtod(text, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/single-numbers", single_numbers);
    g_test_add_func("/text/whole-statements", whole_statements);
    g_test_add_func("/text/reading", reading);
    g_test_add_func("/text/parsing-and-rounding", parsing_and_rounding);
    return g_test_run();
}
