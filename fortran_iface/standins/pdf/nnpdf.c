/* The `pdf_file` stand-in, READPDFSET, which runs at the start of every job; and the `pdf` stand-in's
 * NNEVOLVEPDF. A file with anything unusual in it is left to stock, at the start or when a trial first needs
 * the unusual row. */
#include "fortran_iface/standins/pdf/nnpdf.h"

#include "fortran_iface/host/heap.h"
#include "fortran_iface/standins/standins.h"
#include "physics/pdf/grid_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static madwarp_pdf_file file;
static char *file_text;
static struct {
    char *text;
    size_t length;
} file_name; /* as READPDFSET got it */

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

static void close_file(void)
{
    free(file_text);
    file_text = NULL;
    memset(&file, 0, sizeof file);
}

static void leave_file_to_stock(void)
{
    close_file();
    madwarp_stock_readpdfset(file_name.text, file_name.length);
    member_in_grid = NO_MEMBER;
}

void madwarp_nnpdf_locate(double x, double scale, madwarp_pdf_place *place)
{
    if (member_in_grid != nnpdf_.member) {
        close_file();
        copy_from_common();
    }
    madwarp_pdf_grid_locate(&grid, x, scale, place);
    if (!madwarp_pdf_file_read_around(&file, &grid, place)) {
        /* Stock's reader adds the photon to the flavours that it finds counted. */
        nnpdf_.flavours -= file.has_photon;
        leave_file_to_stock();
        copy_from_common();
        madwarp_pdf_grid_locate(&grid, x, scale, place);
    }
}

void madwarp_nnpdf_interpolate(const madwarp_pdf_place *place, int group, double *values)
{
    madwarp_pdf_grid_interpolate(&grid, place, group, values);
}

/* madevent's own table is spread over 68 MB, so it is filled only if stock code is to read it. */
static void copy_to_common(void)
{
    nnpdf_.flavours = MADWARP_PDF_FLAVOURS - !file.has_photon;
    nnpdf_.xs = grid.xs;
    nnpdf_.scales = grid.scales;
    nnpdf_.last_member = 0;
    nnpdf_.has_photon = file.has_photon;
    nnpdf_.alpha_s = file.alpha_s;
    nnpdf_.axes = grid.axes;
    for (int scale = 0; !madwarp_job_uses(MADWARP_FEATURE_pdf) && scale < grid.scales; scale++)
        for (int x = 0; x < grid.xs; x++)
            for (int column = 0; column < nnpdf_.flavours; column++)
                nnpdf_.values[scale][x][column][0] =
                    *madwarp_pdf_grid_node(&grid, x, scale, column + MADWARP_PDF_LOWEST);
}

/* NULL if it cannot be read. One member takes about half of the limit, and a longer file is cut short. */
static char *text_of(const char *path)
{
    enum { MOST_BYTES = 4 << 20 };
    FILE *stream = fopen(path, "r");
    if (!stream)
        return NULL;
    madwarp_heap_reserve();
    char *text = madwarp_job_resize(NULL, MOST_BYTES + 1, 1);
    const size_t size = fread(text, 1, MOST_BYTES, stream);
    fclose(stream);
    text[size] = '\0';
    return madwarp_job_resize(text, size + 1, 1);
}

static bool open_file(void)
{
    char path[PATH_MAX];
    opendata_(file_name.text, file_name.length);
    madwarp_unit_close(iu_, path, sizeof path);
    file_text = text_of(path);
    return file_text && madwarp_pdf_file_open(&file, file_text, &grid) &&
           (madwarp_job_uses(MADWARP_FEATURE_pdf) || madwarp_pdf_file_read_all(&file, &grid));
}

void readpdfset_(char *name, size_t length)
{
    close_file();
    file_name.text = memcpy(madwarp_job_resize(file_name.text, length, 1), name, length);
    file_name.length = length;
    if (madwarp_job_uses(MADWARP_FEATURE_pdf_file) && open_file()) {
        copy_to_common();
        member_in_grid = nnpdf_.member;
        madwarp_standin_served(MADWARP_FEATURE_pdf_file);
    } else {
        leave_file_to_stock();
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
    madwarp_nnpdf_locate(*x, *scale, &place);
    for (int group = 0; group < MADWARP_PDF_GROUPS; group++)
        madwarp_nnpdf_interpolate(&place, group, slots + group * MADWARP_PDF_LANES);
    for (int column = 0; column < MADWARP_PDF_FLAVOURS; column++)
        values[column] = slots[madwarp_pdf_slot(column + MADWARP_PDF_LOWEST)];
    madwarp_standin_served(MADWARP_FEATURE_pdf);
}
