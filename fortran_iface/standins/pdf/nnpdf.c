/* The `pdf_file` stand-in, READPDFSET, which runs at the start of every job; and the `pdf` stand-in's
 * NNEVOLVEPDF. A file with anything unusual in it is left to stock. */
#include "fortran_iface/standins/pdf/nnpdf.h"

#include "fortran_iface/standins/standins.h"

#include <limits.h>

void readpdfset_(char *name, size_t length);
void madwarp_stock_readpdfset(char *name, size_t length) __attribute__((weak));
void nnevolvepdf_(double *x, double *scale, double *values);
void madwarp_stock_nnevolvepdf(double *x, double *scale, double *values) __attribute__((weak));

/* Searches madevent's folders for the file, and leaves it open on the unit in COMMON /IU/. */
void opendata_(char *name, size_t length);
extern int iu_;

void madwarp_unit_close(int unit, char *path, int capacity);

enum { NO_MEMBER = -1 };

static madwarp_pdf_grid grid;
static int member_in_grid = NO_MEMBER;

static void copy_from_common(void)
{
    grid.xs = nnpdf_.xs;
    grid.scales = nnpdf_.scales;
    grid.axes = nnpdf_.axes;
    grid.last_scale.q2 = 0;
    for (int scale = 0; scale < nnpdf_.scales; scale++)
        for (int x = 0; x < nnpdf_.xs; x++)
            for (int column = 0; column < nnpdf_.flavours; column++)
                *madwarp_pdf_grid_node(&grid, x, scale, column + MADWARP_PDF_LOWEST) =
                    nnpdf_.values[scale][x][column][nnpdf_.member];
    member_in_grid = nnpdf_.member;
}

madwarp_pdf_grid *madwarp_nnpdf_grid(void)
{
    if (member_in_grid != nnpdf_.member)
        copy_from_common();
    return &grid;
}

/* madevent's own table is spread over 68 MB, so it is filled only if stock code is to read it. */
static void copy_to_common(madwarp_pdf_heading heading)
{
    nnpdf_.flavours = MADWARP_PDF_FLAVOURS - !heading.has_photon;
    nnpdf_.xs = grid.xs;
    nnpdf_.scales = grid.scales;
    nnpdf_.last_member = 0;
    nnpdf_.has_photon = heading.has_photon;
    nnpdf_.alpha_s = heading.alpha_s;
    nnpdf_.axes = grid.axes;
    for (int scale = 0; !madwarp_job_uses(MADWARP_FEATURE_pdf) && scale < grid.scales; scale++)
        for (int x = 0; x < grid.xs; x++)
            for (int column = 0; column < nnpdf_.flavours; column++)
                nnpdf_.values[scale][x][column][0] =
                    *madwarp_pdf_grid_node(&grid, x, scale, column + MADWARP_PDF_LOWEST);
}

static bool read_grid(char *name, size_t length)
{
    char path[PATH_MAX];
    static char buffer[1 << 16];
    opendata_(name, length);
    madwarp_unit_close(iu_, path, sizeof path);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    madwarp_pdf_heading heading;
    const bool is_read = madwarp_pdf_grid_read(file, &grid, &heading);
    fclose(file);
    if (is_read)
        copy_to_common(heading);
    return is_read;
}

void readpdfset_(char *name, size_t length)
{
    if (madwarp_job_uses(MADWARP_FEATURE_pdf_file) && read_grid(name, length)) {
        member_in_grid = nnpdf_.member;
        madwarp_standin_served(MADWARP_FEATURE_pdf_file);
    } else {
        madwarp_stock_readpdfset(name, length);
        member_in_grid = NO_MEMBER;
    }
}

/* For what is left to stock PDG2PDF, such as ions. Its caller divides by the x that it finds afterwards. */
void nnevolvepdf_(double *x, double *scale, double *values)
{
    if (!madwarp_job_uses(MADWARP_FEATURE_pdf)) {
        madwarp_stock_nnevolvepdf(x, scale, values);
        return;
    }
    if (*x < nnpdf_.axes.x[0])
        *x = nnpdf_.axes.x[0];
    if (*x > nnpdf_.axes.x[nnpdf_.xs - 1])
        *x = nnpdf_.axes.x[nnpdf_.xs - 1];
    madwarp_pdf_place place;
    double slots[MADWARP_PDF_SLOTS];
    madwarp_pdf_grid_locate(madwarp_nnpdf_grid(), *x, *scale, &place);
    for (int group = 0; group < MADWARP_PDF_GROUPS; group++)
        madwarp_pdf_grid_interpolate(&grid, &place, group, slots + group * MADWARP_PDF_LANES);
    for (int column = 0; column < MADWARP_PDF_FLAVOURS; column++)
        values[column] = slots[madwarp_pdf_slot(column + MADWARP_PDF_LOWEST)];
    madwarp_standin_served(MADWARP_FEATURE_pdf);
}
