/* A grid is read from a file written here. Its densities are polynomials that the interpolation must repeat.
 */
#include "physics/pdf/grid_file.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { XS = 30, SCALES = 7 };

static madwarp_pdf_grid grid;
static madwarp_pdf_file file;

static double x_node(int node)
{
    return pow(10, -4.0 * (XS - 1 - node) / (XS - 1));
}

static double q2_node(int node)
{
    return 2 * pow(10, node);
}

/* Cubic in log x or in x, and linear in log Q^2. */
static double density(bool in_log_x, int flavour, double x, double q2)
{
    const double u = in_log_x ? log(x) : x;
    return (20 + flavour) * (1 + u * (flavour + u * (2 - u / 2))) * (3 + log(q2));
}

static GString *file_text(bool in_log_x, bool has_photon)
{
    GString *text = g_string_new(" 'A heading'\n 'Parameterlist:'\n 'list', 0 , 1\n 0.13\n");
    g_string_append_printf(text, " 'NNPDF20int%s'\n 0 , 1\n %d\n", has_photon ? "qed" : "", XS);
    for (int x = 0; x < XS; x++)
        g_string_append_printf(text, " %.16E\n", x_node(x));
    g_string_append_printf(text, " %d\n 0\n", SCALES);
    for (int scale = 0; scale < SCALES; scale++)
        g_string_append_printf(text, " %.16E\n", q2_node(scale));
    g_string_append(text, " 0\n");
    for (int x = 0; x < XS; x++)
        for (int scale = 0; scale < SCALES; scale++) {
            for (int flavour = MADWARP_PDF_LOWEST; flavour < MADWARP_PDF_PHOTON + has_photon; flavour++)
                g_string_append_printf(text, " %.16E", density(in_log_x, flavour, x_node(x), q2_node(scale)));
            g_string_append_c(text, '\n');
        }
    return text;
}

/* Takes the text over. */
static bool open_text(GString *text)
{
    static char *held;
    g_free(held);
    held = g_string_free(text, FALSE);
    memset(&grid, 0xff, sizeof grid);
    return madwarp_pdf_file_open(&file, held, &grid);
}

static double interpolated(int flavour, double x, double scale)
{
    madwarp_pdf_place place;
    double values[MADWARP_PDF_LANES];
    madwarp_pdf_grid_locate(&grid, x, scale, &place);
    g_assert_true(madwarp_pdf_file_read_around(&file, &grid, &place));
    madwarp_pdf_grid_interpolate(&grid, &place, madwarp_pdf_slot(flavour) / MADWARP_PDF_LANES, values);
    return values[madwarp_pdf_slot(flavour) % MADWARP_PDF_LANES];
}

static void polynomials(void)
{
    for (int in_log_x = 0; in_log_x <= 1; in_log_x++) {
        g_assert_true(open_text(file_text(in_log_x, in_log_x)));
        g_assert_cmpfloat(file.alpha_s, ==, 0.13);
        g_assert_cmpint(file.has_photon, ==, in_log_x);
        for (int point = 0; point < 2000; point++) {
            const double x =
                pow(10, in_log_x ? g_test_rand_double_range(-4, -1) : g_test_rand_double_range(-1, 0));
            const double q2 = 2 * pow(10, g_test_rand_double_range(0, SCALES - 1));
            for (int flavour = MADWARP_PDF_LOWEST; flavour < MADWARP_PDF_PHOTON + file.has_photon; flavour++)
                g_assert_cmpfloat(
                    fabs(interpolated(flavour, x, sqrt(q2)) - density(in_log_x, flavour, x, q2)), <, 1e-8);
        }
    }
}

static void beyond_the_edges(void)
{
    g_assert_true(open_text(file_text(true, true)));
    g_assert_cmpfloat(interpolated(1, 1e-9, 0.1), ==, density(true, 1, x_node(0), q2_node(0)));
    g_assert_cmpfloat(interpolated(1, 2, 1e9), ==, density(true, 1, 1, q2_node(SCALES - 1)));
}

static void unusual_files(void)
{
    static const char *const edits[][2] = {
        {"'list', 0", "'list', 9"}, {" 30\n", "101\n"}, {"E+02 ", "D+02 "}, {"'NNPDF20", "'NNPDF30"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        GString *text = file_text(true, true);
        memcpy(strstr(text->str, edits[i][0]), edits[i][1],
               strlen(edits[i][1])); /* NOLINT(bugprone-not-null-terminated-result) */
        /* A number is refused only when its row is read. */
        g_assert_false(open_text(text) && (edits[i][1][0] != 'D' || madwarp_pdf_file_read_all(&file, &grid)));
    }
    GString *text = file_text(true, true);
    g_assert_false(open_text(g_string_truncate(text, text->len - 100)));
}

/* Any of these would move the later rows, although the file keeps its size and its number of lines. */
static void shifted_rows(void)
{
    enum { BLANK, WRAPPED, HOLED, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        GString *text = file_text(true, true);
        char *row = strchr(text->str + text->len / 2, '\n') + 1, *end = strchr(row, '\n');
        if (kind == WRAPPED) {
            *strchr(row + 100, ' ') = '\n';
            *end = ' ';
        } else {
            memset(row, kind == BLANK ? ' ' : '\0', end - row);
        }
        g_assert_false(open_text(text));
    }
}

static void fortran_exponent_in_the_last_row(void)
{
    GString *text = file_text(true, true);
    *strrchr(text->str, 'E') = 'D';
    g_autofree char *copy = g_strdup(text->str);
    g_assert_true(open_text(text));
    g_assert_cmpfloat(interpolated(1, x_node(0), 0.1), ==, density(true, 1, x_node(0), q2_node(0)));
    madwarp_pdf_place place;
    madwarp_pdf_grid_locate(&grid, 1, 1e9, &place);
    g_assert_false(madwarp_pdf_file_read_around(&file, &grid, &place));
    g_assert_true(open_text(g_string_new(copy)));
    g_assert_false(madwarp_pdf_file_read_all(&file, &grid));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pdf/polynomials", polynomials);
    g_test_add_func("/pdf/beyond-the-edges", beyond_the_edges);
    g_test_add_func("/pdf/unusual-files", unusual_files);
    g_test_add_func("/pdf/shifted-rows", shifted_rows);
    g_test_add_func("/pdf/fortran-exponent", fortran_exponent_in_the_last_row);
    return g_test_run();
}
