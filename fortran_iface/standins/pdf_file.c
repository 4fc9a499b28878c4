/* The `pdf_file` stand-in: reads an NNPDF grid of one member, 84,000 numbers, at the start of every job. A
 * file with anything unusual in it is left to stock READPDFSET. */
#include "base/decimal.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/standins.h"
#include "physics/pdf/grid.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void readpdfset_(char *name, size_t length);
void madwarp_stock_readpdfset(char *name, size_t length) __attribute__((weak));

/* Searches madevent's folders for the file, and leaves it open on the unit in COMMON /IU/. */
void opendata_(char *name, size_t length);
extern int iu_;

void madwarp_unit_close(int unit, char *path, int capacity);

typedef struct reader {
    FILE *file;
    char *line;
    size_t capacity;
    const char *next;
    bool has_failed;
} reader;

static void next_line(reader *in)
{
    in->has_failed |= getline(&in->line, &in->capacity, in->file) < 0;
    in->next = in->has_failed ? "" : in->line;
    while (*in->next == ' ')
        in->next++;
    in->has_failed |= *in->next == '\n' || *in->next == '\r';
}

static bool line_starts(const reader *in, const char *start)
{
    return strncmp(in->next, start, strlen(start)) == 0;
}

static void find_line(reader *in, const char *start)
{
    do
        next_line(in);
    while (!in->has_failed && !line_starts(in, start));
}

static double next_number(reader *in)
{
    while (*in->next == ' ')
        in->next++;
    const char *start = in->next;
    const double value = madwarp_parse_real(&in->next);
    in->has_failed |= in->next == start || (*in->next != ' ' && *in->next != '\n' && *in->next != '\r');
    return value;
}

static double number_on_next_line(reader *in)
{
    next_line(in);
    return next_number(in);
}

static int read_count(reader *in, int most)
{
    const double count = number_on_next_line(in);
    in->has_failed |= !(count >= 4 && count <= most);
    return in->has_failed ? 0 : (int)count;
}

static void read_axis(reader *in, int count, double *nodes, double *logarithms)
{
    for (int node = 0; node < count; node++) {
        nodes[node] = number_on_next_line(in);
        logarithms[node] = log(nodes[node]);
    }
}

static void read_heading(reader *in)
{
    find_line(in, "'Parameterlist:'");
    next_line(in);
    in->has_failed |= !line_starts(in, "'list',");
    in->next += in->has_failed ? 0 : strlen("'list',");
    in->has_failed |= next_number(in) != 0;
    nnpdf_.last_member = 0;
    nnpdf_.alpha_s = number_on_next_line(in);

    find_line(in, "'NNPDF20int");
    nnpdf_.has_photon = line_starts(in, "'NNPDF20intqed");
    next_line(in);
    nnpdf_.xs = read_count(in, MADWARP_PDF_XS);
    read_axis(in, nnpdf_.xs, nnpdf_.x, nnpdf_.log_x);
    nnpdf_.scales = read_count(in, MADWARP_PDF_SCALES);
    next_line(in);
    read_axis(in, nnpdf_.scales, nnpdf_.q2, nnpdf_.log_q2);
    next_line(in);
}

/* madevent's own table is spread over 68 MB, so it is filled only if stock code is to read it. */
static void read_values(reader *in, int flavours)
{
    const bool is_compact = madwarp_job_uses(MADWARP_FEATURE_pdf);
    for (int x = 0; x < nnpdf_.xs; x++)
        for (int scale = 0; scale < nnpdf_.scales && !in->has_failed; scale++) {
            next_line(in);
            for (int column = 0; column < flavours; column++)
                if (is_compact)
                    madwarp_pdf_grid_set(x, scale, column + MADWARP_PDF_LOWEST, next_number(in));
                else
                    nnpdf_.values[scale][x][column][0] = next_number(in);
        }
}

static bool read_grid(char *name, size_t length)
{
    char path[PATH_MAX];
    static char buffer[1 << 16];
    opendata_(name, length);
    madwarp_unit_close(iu_, path, sizeof path);
    reader in = {.file = fopen(path, "r")};
    if (!in.file)
        return false;
    setvbuf(in.file, buffer, _IOFBF, sizeof buffer);
    read_heading(&in);
    const int flavours = MADWARP_PDF_FLAVOURS - !nnpdf_.has_photon;
    read_values(&in, flavours);
    if (!in.has_failed)
        nnpdf_.flavours = flavours;
    free(in.line);
    fclose(in.file);
    return !in.has_failed;
}

void readpdfset_(char *name, size_t length)
{
    if (madwarp_job_uses(MADWARP_FEATURE_pdf_file) && read_grid(name, length)) {
        madwarp_standin_served(MADWARP_FEATURE_pdf_file);
        return;
    }
    madwarp_stock_readpdfset(name, length);
    madwarp_pdf_grid_forget();
}
