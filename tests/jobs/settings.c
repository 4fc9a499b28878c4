/* run_cards as people write them, and the order of the sources of a setting. */
#include "vector_inc/settings.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static int read_card(const char *text, madwarp_settings *settings, madwarp_error *error)
{
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    madwarp_settings_init(settings);
    const int status = madwarp_settings_read_card(settings, path, error);
    g_remove(path);
    return status;
}

static void assert_card_gives(const char *text, const char *expected)
{
    madwarp_settings settings;
    madwarp_error error = {""};
    read_card(text, &settings, &error);
    g_assert_cmpstr(error.message, ==, "");
    g_autofree char *found =
        g_strjoin(" ", settings.of[MADWARP_KEY_WARP_SIZE].value, settings.of[MADWARP_KEY_NB_WARP].value,
                  settings.of[MADWARP_KEY_BACKEND].value, settings.of[MADWARP_KEY_PRECISION].value, NULL);
    g_assert_cmpstr(found, ==, expected);
}

static void test_spellings(void)
{
    const char *const cards[] = {
        " 32 = vector_size\n 1000 = nb_warp\n cppavx2 = madwarp_backend\n mixed = madwarp_precision\n",
        "= 32=VECTOR_SIZE\n1000=Nb_Warp\nCPPAVX2=MADWARP_BACKEND\nMixed=madwarp_precision",
        "\t32\t=\twarp_size\t\r\n1d3 = nb_warp\r\n'cppavx2' = cudacpp_backend\r\n\"m\" = floating_type\r\n",
        "32.0 = vector_size ! 16 = nb_warp\r1k = nb_warp # or 8\rcppavx2 = madwarp_backend!\rm = "
        "floating_type",
        "\xef\xbb\xbf"
        "4*8 = vector_size\n\n# 7 = nb_warp\n! 7 = nb_warp\n1e3\xc2\xa0= nb_warp\n"
        "cppavx2 = madwarp_backend\nm = madwarp_precision\n{'a=b': 1} = pt_min_pdg\n",
        "8 = vector_size\n32 = vector_size\n16 = warp_size\n1000 = nb_warp\ncppavx2 = madwarp_backend\n"
        "cuda = cudacpp_backend\nf = floating_type\nm = floating_type\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(cards); i++)
        assert_card_gives(cards[i], "32 1000 cppavx2 mixed");
}

static void test_defaults(void)
{
    assert_card_gives("10000 = nevents\n", "auto auto auto double");
    assert_card_gives("madwarp_avx2 = run_tag\nmadwarp.f = custom_fcts\n", "auto auto auto double");
    assert_card_gives("1 = vector_size\n1 = nb_warp\n", "auto auto auto double");
    assert_card_gives("1 = vector_size\n2 = nb_warp\ncppauto = cudacpp_backend\n", "1 2 cpp double");
}

static void test_refusals(void)
{
    const char *const cases[][2] = {
        {"\ncpp = madwarp_bakend\n", "line 2: `madwarp_bakend` is no setting*madwarp_backend"},
        {"avx = madwarp_backend\n", "line 1: `avx`*auto, cpp, cppnone"},
        {"half = floating_type\n", "`half`*double, mixed, single"},
        {"0 = nb_warp\n", "whole number from 1"},
        {"-4 = nb_warp\n", "whole number from 1"},
        {"2.5 = vector_size\n", "whole number from 1"},
        {"1d30 = nb_warp\n", "whole number from 1"},
        {"nan = nb_warp\n", "whole number from 1"},
        {" = madwarp_fallback\n", "warn, error"},
        {"pdf,nothing = madwarp_standins\n", "all, none*pdf"},
        {"madwarp_bakend = cpp\n", "puts the value first"},
        {"madwarp_nb_warp = 8\n", "puts the value first"},
        {"madwarp_backend = cpp\n", "write `cpp = madwarp_backend`"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        madwarp_settings settings;
        madwarp_error error = {""};
        g_autofree char *pattern = g_strconcat("*", cases[i][1], "*", NULL);
        g_assert_cmpint(read_card(cases[i][0], &settings, &error), ==, -1);
        if (!g_pattern_match_simple(pattern, error.message))
            g_error("`%s` does not match `%s`", error.message, pattern);
    }
}

static void test_environment_wins(void)
{
    madwarp_settings settings;
    madwarp_error error;
    g_assert_cmpint(read_card("8 = nb_warp\nsingle = madwarp_precision\n", &settings, &error), ==, 0);
    g_setenv("MADWARP_NB_WARP", "1", TRUE);
    g_setenv("MADWARP_PRECISION", "", TRUE);
    g_assert_cmpint(madwarp_settings_read_environment(&settings, &error), ==, 0);
    g_assert_cmpint(madwarp_settings_count(&settings, MADWARP_KEY_NB_WARP), ==, 1);
    g_assert_cmpstr(settings.of[MADWARP_KEY_NB_WARP].origin, ==, "MADWARP_NB_WARP");
    g_assert_cmpstr(settings.of[MADWARP_KEY_PRECISION].origin, ==, "run_card line 2");
}

static void test_misspelt_variables(void)
{
    const char *const cases[][2] = {{"MADWARP_FALBACK", "MADWARP_FALLBACK"},
                                    {"MADWRAP_BACKEND", "MADWARP_BACKEND"},
                                    {"madwarp_precision", "MADWARP_PRECISION"},
                                    {"MADWARP_NB_WARPS", "MADWARP_NB_WARP"},
                                    {"MADWARP_VECTOR_SIZE", "MADWARP_WARP_SIZE"},
                                    {"MADWARP_FLOATING_TYPE", "MADWARP_PRECISION"},
                                    {"MADWARP_ROOT", NULL},
                                    {"MADWARP_RECORD", NULL},
                                    {"MADWARP_VECTOR_DIRS", NULL},
                                    {"NB_WARP", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        madwarp_settings settings;
        madwarp_error error = {""};
        g_setenv(cases[i][0], "1", TRUE);
        g_assert_cmpint(madwarp_settings_read_environment(&settings, &error), ==, cases[i][1] ? -1 : 0);
        g_assert_true(!cases[i][1] ||
                      (strstr(error.message, cases[i][0]) && strstr(error.message, cases[i][1])));
        g_unsetenv(cases[i][0]);
    }
}

static void test_standin_lists(void)
{
    const struct {
        const char *list;
        bool pdf, events;
    } cases[] = {{"all", true, true},   {"NONE", false, false},     {"pdf", true, false},
                 {"-pdf", false, true}, {"all, -pdf", false, true}, {"'pdf,events'", true, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        madwarp_settings settings;
        g_assert_cmpint(madwarp_settings_set(&settings, MADWARP_KEY_STANDINS, cases[i].list, "", NULL), ==,
                        0);
        g_assert_true(madwarp_settings_wants(&settings, MADWARP_FEATURE_batches));
        g_assert_cmpint(madwarp_settings_wants(&settings, MADWARP_FEATURE_pdf), ==, cases[i].pdf);
        g_assert_cmpint(madwarp_settings_wants(&settings, MADWARP_FEATURE_events), ==, cases[i].events);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/spellings", test_spellings);
    g_test_add_func("/settings/defaults", test_defaults);
    g_test_add_func("/settings/refusals", test_refusals);
    g_test_add_func("/settings/environment-wins", test_environment_wins);
    g_test_add_func("/settings/misspelt-variables", test_misspelt_variables);
    g_test_add_func("/settings/stand-in-lists", test_standin_lists);
    return g_test_run();
}
