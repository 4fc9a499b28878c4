/* Numbers are read as strtod() reads them, and printed as printf() prints them. */
#include "events/file/words.h"

#include <glib.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static madwarp_span span_of(const char *text)
{
    return (madwarp_span){text, text + strlen(text)};
}

static void check_real(double value, int decimals)
{
    char wanted[64], text[MADWARP_NUMBER_ROOM];
    snprintf(wanted, sizeof wanted, "%.*e", decimals, value);
    *madwarp_print_real(text, decimals, value) = '\0';
    g_assert_cmpstr(text, ==, wanted);
    snprintf(wanted, sizeof wanted, "%+.*e", decimals, value);
    *madwarp_print_signed_real(text, decimals, value) = '\0';
    g_assert_cmpstr(text, ==, wanted);

    for (int more = 0; more <= 10; more += 5) {
        snprintf(wanted, sizeof wanted, " %.*E", decimals + more, value);
        madwarp_span word = span_of(wanted);
        double read, exact = strtod(wanted, NULL);
        g_assert_true(madwarp_take_real(&word, &read));
        g_assert_cmpmem(&read, sizeof read, &exact, sizeof exact);
    }
}

static void reals(void)
{
    static const double EDGES[] = {0,       -0.0, 1,    0.5,    1.03125, 9.999999999951,
                                   9.99995, 1e22, 1e23, 1e-100, 5e-324,  1e308};
    static const int DECIMALS[] = {4, 7, 8, 10};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t kind = 0; kind < G_N_ELEMENTS(DECIMALS); kind++) {
        for (size_t edge = 0; edge < G_N_ELEMENTS(EDGES); edge++)
            check_real(EDGES[edge], DECIMALS[kind]);
        for (int trial = 0; trial < 5000; trial++) {
            const double power = pow(10, g_rand_int_range(random, -30, 30));
            check_real(g_rand_double_range(random, -1, 1) * power, DECIMALS[kind]);
            /* Half-way between two results, as nearly as a double can be. */
            check_real((floor(g_rand_double_range(random, 1, 10) * pow(10, DECIMALS[kind])) + 0.5) * power,
                       DECIMALS[kind]);
        }
    }
}

static void integers(void)
{
    static const int VALUES[] = {0, 9, -9, 10, 9999, -1000, 12345, INT_MAX, -INT_MAX};
    for (size_t index = 0; index < G_N_ELEMENTS(VALUES); index++) {
        char wanted[64], text[MADWARP_NUMBER_ROOM];
        snprintf(wanted, sizeof wanted, "%4d", VALUES[index]);
        *madwarp_print_integer(text, 4, VALUES[index]) = '\0';
        g_assert_cmpstr(text, ==, wanted);
        madwarp_span word = span_of(text);
        int read;
        g_assert_true(madwarp_take_integer(&word, &read));
        g_assert_cmpint(read, ==, VALUES[index]);
    }
}

static void refusals(void)
{
    static const char *const WORDS[] = {"",    " ",   "-",   ".",     "1e",   "1e+", "0.1-100",
                                        "1d0", "NaN", "inf", "1e999", "0x10", "****"};
    double real;
    int integer;
    for (size_t index = 0; index < G_N_ELEMENTS(WORDS); index++) {
        madwarp_span word = span_of(WORDS[index]);
        g_assert_false(madwarp_take_real(&word, &real));
    }
    madwarp_span fraction = span_of("1.5"), huge = span_of("3000000000");
    g_assert_false(madwarp_take_integer(&fraction, &integer));
    g_assert_false(madwarp_take_integer(&huge, &integer));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/words/reals", reals);
    g_test_add_func("/words/integers", integers);
    g_test_add_func("/words/refusals", refusals);
    return g_test_run();
}
