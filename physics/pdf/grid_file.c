/* Reads an NNPDF grid, of 84,000 numbers. */
#include "physics/pdf/grid.h"

#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void read_heading(reader *in, madwarp_pdf_grid *grid, madwarp_pdf_heading *heading)
{
    find_line(in, "'Parameterlist:'");
    next_line(in);
    in->has_failed |= !line_starts(in, "'list',");
    in->next += in->has_failed ? 0 : strlen("'list',");
    in->has_failed |= next_number(in) != 0;
    heading->alpha_s = number_on_next_line(in);

    find_line(in, "'NNPDF20int");
    heading->has_photon = line_starts(in, "'NNPDF20intqed");
    next_line(in);
    grid->xs = read_count(in, MADWARP_PDF_XS);
    read_axis(in, grid->xs, grid->axes.x, grid->axes.log_x);
    grid->scales = read_count(in, MADWARP_PDF_SCALES);
    next_line(in);
    read_axis(in, grid->scales, grid->axes.q2, grid->axes.log_q2);
    next_line(in);
}

bool madwarp_pdf_grid_read(FILE *file, madwarp_pdf_grid *grid, madwarp_pdf_heading *heading)
{
    reader in = {.file = file};
    read_heading(&in, grid, heading);
    grid->last_scale.q2 = 0;
    const int highest = MADWARP_PDF_PHOTON - !heading->has_photon;
    for (int x = 0; x < grid->xs; x++)
        for (int scale = 0; scale < grid->scales && !in.has_failed; scale++) {
            next_line(&in);
            for (int flavour = MADWARP_PDF_LOWEST; flavour <= highest; flavour++)
                *madwarp_pdf_grid_node(grid, x, scale, flavour) = next_number(&in);
        }
    free(in.line);
    return !in.has_failed;
}
