/* A set is read from files written here. Its densities are functions that the interpolation must repeat. */
#include "events/pdf_files/ensemble.h"
#include "events/pdf_files/member_file.h"
#include "events/systematics/python_format.h"
#include "physics/pdf_sets/uncertainty.h"

#include <glib.h>
#include <glib/gstdio.h>

enum { MEMBERS = 19, ODD_MEMBER = 10, GLUON = 21 };

static const double THRESHOLD = 16;
static const char INFO[] =
    "SetDesc: 'It''s\n  small'\nSetIndex: 500\nNumMembers: 19 # in all\nFlavors: [2,\n 21]\n"
    "AlphaS_Type: ipol\nAlphaS_Qs: [1, 10, 100]\nAlphaS_Vals: [0.3, 0.2, 0.1]\n";
static const char CONFIGURATION[] = "Interpolator: logcubic\nExtrapolator: continuation\n";

/* Quadratic in both logarithms for the gluon, with a step at the threshold. The quark's changes its sign. */
static double density(int member, int code, double x, double scale, bool is_above)
{
    const double u = log(x), v = log(scale);
    return code == GLUON ? (1 + member + u * u) * (2 + v * v) + 5 * is_above : (u + 3) * (1 + member + v);
}

/* The knots are evenly spaced in the logarithm, where the slopes of a quadratic come out exactly. */
static GString *member_text(int member, const char *metadata)
{
    const int x_knots = member == ODD_MEMBER ? 9 : 13;
    GString *text = g_string_new(metadata);
    g_string_append(text, "Format: lhagrid1\n---\n");
    for (int is_above = 0; is_above < 2; is_above++) {
        const double first_scale = is_above ? THRESHOLD : 1;
        for (int x = 0; x < x_knots; x++)
            g_string_append_printf(text, "%.17g ", pow(1e-6, 1 - x / (x_knots - 1.0)));
        g_string_append(text, is_above ? "\n16 32 64 128 256\n21 2\n" : "\n1 2 4 8 16\n21 2\n");
        for (int knot = 0; knot < 5 * x_knots; knot++) {
            const int x_knot = knot / 5;
            const double x = pow(1e-6, 1 - x_knot / (x_knots - 1.0)), scale = first_scale * (1 << knot % 5);
            g_string_append_printf(text, member % 2 ? " %.14E  %.15e\r\n" : "%.17g\t%.13e\n",
                                   density(member, GLUON, x, scale, is_above),
                                   density(member, 2, x, scale, is_above));
        }
        g_string_append(text, "---\n");
    }
    return text;
}

static void put(GPtrArray *written, const char *folder, const char *name, const char *text)
{
    char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    g_ptr_array_add(written, path);
}

/* Member 1 gets `metadata`. */
static madwarp_ensemble load(const char *metadata, int threads)
{
    g_autofree char *top = g_dir_make_tmp(NULL, NULL), *set = g_build_filename(top, "small", NULL);
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    g_assert_cmpint(g_mkdir(set, 0700), ==, 0);
    put(written, top, "lhapdf.conf", CONFIGURATION);
    put(written, top, "pdfsets.index", "100 other 1\n500 small 1\n600 last 1\n");
    put(written, set, "small.info", INFO);
    for (int member = 0; member < MEMBERS; member++) {
        g_autoptr(GString) text = member_text(member, member == 1 ? metadata : "");
        g_autofree char *name = g_strdup_printf("small_%04d.dat", member);
        put(written, set, name, text->str);
    }
    g_autofree char *folders = g_strdup_printf("%s:%s::", set, top);
    g_setenv("LHAPDF_DATA_PATH", folders, TRUE);

    madwarp_pdf_library library = {0};
    madwarp_pdf_member members[MEMBERS], beyond;
    madwarp_ensemble ensemble;
    madwarp_error error = {""};
    g_assert_cmpint(madwarp_pdf_library_open(&library, "false", &error), ==, 0);
    for (int member = 0; member < MEMBERS; member++)
        g_assert_cmpint(madwarp_pdf_by_id(&library, 500 + member, &members[member], &error), ==, 0);
    g_assert_cmpint(madwarp_pdf_by_id(&library, 500 + MEMBERS, &beyond, NULL), ==, -1);
    g_assert_cmpstr(madwarp_metadata_text(&members->set->metadata, "SetDesc", ""), ==, "It's small");
    madwarp_ensemble_load(&ensemble, &library, members, MEMBERS, threads, &error);
    g_assert_cmpstr(error.message, ==, "");
    madwarp_pdf_library_close(&library);
    for (guint index = 0; index < written->len; index++)
        g_remove(written->pdata[index]);
    g_rmdir(set);
    g_rmdir(top);
    return ensemble;
}

static void assert_close(double found, double wanted)
{
    g_assert_cmpfloat(fabs(found - wanted), <=, 1e-10 * (1 + fabs(wanted)));
}

static double of_member(const madwarp_ensemble *ensemble, int member, int code, double x, double scale)
{
    double values[MEMBERS];
    madwarp_ensemble_densities(ensemble, code, x, scale, values);
    return values[member];
}

static void test_interpolation(void)
{
    madwarp_ensemble one = load("", 1), other = load("", 3);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        /* Away from the edges, whose slopes are one-sided, for the gluon; and anywhere for the quark. */
        const int code = trial % 2 ? GLUON : 2;
        const double margin = code == GLUON ? 0.25 : 0,
                     x = pow(1e-6, g_rand_double_range(random, margin, 1 - margin));
        const bool is_above = g_rand_boolean(random);
        const double scale = pow(THRESHOLD, is_above + g_rand_double_range(random, margin, 1 - margin));
        for (int member = 0; member < MEMBERS; member++) {
            assert_close(of_member(&one, member, code, x, scale), density(member, code, x, scale, is_above));
            g_assert_cmpfloat(of_member(&one, member, code, x, scale), ==,
                              of_member(&other, member, code, x, scale));
        }
    }
    assert_close(of_member(&one, 0, GLUON, 1e-3, THRESHOLD), density(0, GLUON, 1e-3, THRESHOLD, true));
    assert_close(of_member(&one, 0, GLUON, 1, 256), density(0, GLUON, 1, 256, true));
    g_assert_cmpfloat(of_member(&one, 0, 5, 0.1, 10), ==, 0);
    g_assert_true(isnan(of_member(&one, 0, GLUON, 1.1, 10)));
    madwarp_ensemble_free(&one);
    madwarp_ensemble_free(&other);
}

static void test_extrapolation(void)
{
    madwarp_ensemble set = load("Extrapolator: nearest\n", 1);
    const double edge = density(0, GLUON, 1e-3, 256, true), inner = density(0, GLUON, 1e-3, 128, true);
    assert_close(of_member(&set, 0, GLUON, 1e-3, 512), edge * edge / inner);
    assert_close(of_member(&set, 0, 2, 1e-8, 3), density(0, 2, 1e-8, 3, false));
    assert_close(of_member(&set, 0, GLUON, 1e-3, 1e-7) * 1e14, density(0, GLUON, 1e-3, 1, false));
    assert_close(of_member(&set, 1, GLUON, 1e-8, 512), density(1, GLUON, 1e-6, 256, true));
    madwarp_ensemble_free(&set);

    set = load("Extrapolator: error\nForcePositive: 2\n", 1);
    g_assert_true(isnan(of_member(&set, 1, GLUON, 1e-3, 512)));
    g_assert_cmpfloat(of_member(&set, 1, 2, 1e-4, 3), ==, 1e-10);
    g_assert_cmpfloat(of_member(&set, 2, 2, 1e-4, 3), <, 0);
    madwarp_ensemble_free(&set);
}

static void test_couplings(void)
{
    madwarp_ensemble set =
        load("AlphaS_Type: analytic\nAlphaS_OrderQCD: 1\nAlphaS_Lambda5: 0.1\nMDown: 0\nMUp: 0\n"
             "MStrange: 0\nMCharm: 1\nMBottom: 4\nMTop: 170\n",
             1);
    double values[MEMBERS];
    madwarp_ensemble_couplings(&set, 20, values);
    assert_close(values[0], 0.3 - 0.1 * log10(20));
    assert_close(values[1], 12 * G_PI / (23 * log(200 * 200)));
    assert_close(values[MEMBERS - 1], values[0]);
    madwarp_ensemble_couplings(&set, 1000, values);
    assert_close(values[0], 0.1);
    madwarp_ensemble_couplings(&set, 0.1, values);
    assert_close(values[0], 0.45);
    madwarp_ensemble_free(&set);
}

/* The message for a member's file, or "". */
static madwarp_error verdict_on(const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length), *both = g_strconcat(CONFIGURATION, INFO, NULL);
    madwarp_metadata set = {0};
    madwarp_span info = madwarp_span_of(both);
    madwarp_pdf_shape shape = {0};
    madwarp_member_table table = {0};
    madwarp_coupling coupling = {0};
    madwarp_error error = {""};
    g_assert_cmpint(madwarp_metadata_parse(&set, &info, NULL), ==, 0);
    const int status =
        madwarp_member_parse((madwarp_span){copy, copy + length}, &set, &shape, &table, &coupling, &error);
    g_assert_cmpint(status, ==, *error.message ? -1 : 0);
    madwarp_metadata_free(&set);
    madwarp_axis_free(&shape.x);
    madwarp_axis_free(&shape.q2);
    madwarp_axis_free(&coupling.q2);
    free(coupling.values);
    free(table.values);
    return error;
}

static void test_refusals(void)
{
    static const char *const LINES[][2] = {{"Interpolator: linear\n", "Interpolator"},
                                           {"AlphaS_Type: ode\n", "AlphaS_Type"},
                                           {"Flavors: [1, 21]\n", "Flavors"},
                                           {"AlphaS_Vals: [1]\n", "AlphaS_Vals"},
                                           {"Note: 'open\n", "not understood"}};
    for (size_t index = 0; index < G_N_ELEMENTS(LINES); index++) {
        g_autoptr(GString) text = member_text(0, LINES[index][0]);
        const madwarp_error error = verdict_on(text->str, text->len);
        g_assert_nonnull(strstr(error.message, LINES[index][1]));
    }
    g_autoptr(GString) text = member_text(0, "");
    g_assert_false(verdict_on(text->str, text->len).message[0]);
    for (size_t length = 0; length + 4 < text->len; length += 37) {
        const char *last_line = g_strrstr_len(text->str, (gssize)length, "\n---");
        if (!last_line || text->str + length > last_line + 5)
            g_assert_true(verdict_on(text->str, length).message[0]);
    }
}

static void assert_uncertainty(const char *type, double confidence, size_t count, madwarp_uncertainty wanted)
{
    static const double VALUES[] = {10, 13, 9, 14, 11, 22, 10};
    madwarp_uncertainty found;
    g_assert_true(madwarp_pdf_uncertainty(type, confidence, VALUES, count, &found));
    assert_close(found.central, wanted.central);
    assert_close(found.plus, wanted.plus);
    assert_close(found.minus, wanted.minus);
}

static void test_uncertainties(void)
{
    const double two_deviations = 100 * erf(G_SQRT2);
    assert_uncertainty("replicas", 90, 4, (madwarp_uncertainty){12, sqrt(7), sqrt(7)});
    assert_uncertainty("symmhessian", 0, 3, (madwarp_uncertainty){10, sqrt(10), sqrt(10)});
    assert_uncertainty("hessian", two_deviations, 5, (madwarp_uncertainty){10, 2.5, 0.5});
    assert_uncertainty("hessian+as", 0, 7, (madwarp_uncertainty){10, 13, 1});
    assert_uncertainty("hessian+$a*#b", 0, 7, (madwarp_uncertainty){10, 13, sqrt(145)});
    madwarp_uncertainty found;
    g_assert_false(madwarp_pdf_uncertainty("unknown", 0, (double[]){1, 2}, 2, &found));
    g_assert_false(madwarp_pdf_uncertainty("replicas+as", 0, (double[]){1, 2, 3}, 3, &found));
}

static void test_python_reals(void)
{
    static const char *const TEXTS[] = {
        "1.0", "0.5", "100.0", "0.0001", "1e-05", "1e+16", "-508.9049999999997", "0.0"};
    for (size_t index = 0; index < G_N_ELEMENTS(TEXTS); index++) {
        const madwarp_real_text printed = madwarp_python_real(g_ascii_strtod(TEXTS[index], NULL));
        g_assert_cmpstr(printed.text, ==, TEXTS[index]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pdf_sets/interpolation", test_interpolation);
    g_test_add_func("/pdf_sets/extrapolation", test_extrapolation);
    g_test_add_func("/pdf_sets/couplings", test_couplings);
    g_test_add_func("/pdf_sets/refusals", test_refusals);
    g_test_add_func("/pdf_sets/uncertainties", test_uncertainties);
    g_test_add_func("/pdf_sets/python_reals", test_python_reals);
    return g_test_run();
}
