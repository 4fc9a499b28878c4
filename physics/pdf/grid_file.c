#include "physics/pdf/grid_file.h"

#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_ROW = 1024 };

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

static void read_heading(reader *in, madwarp_pdf_grid *grid, madwarp_pdf_file *file)
{
    find_line(in, "'Parameterlist:'");
    next_line(in);
    in->has_failed |= !line_starts(in, "'list',");
    in->next += in->has_failed ? 0 : strlen("'list',");
    in->has_failed |= next_number(in) != 0;
    file->alpha_s = number_on_next_line(in);

    find_line(in, "'NNPDF20int");
    file->has_photon = line_starts(in, "'NNPDF20intqed");
    next_line(in);
    grid->xs = read_count(in, MADWARP_PDF_XS);
    read_axis(in, grid->xs, grid->axes.x, grid->axes.log_x);
    grid->scales = read_count(in, MADWARP_PDF_SCALES);
    next_line(in);
    read_axis(in, grid->scales, grid->axes.q2, grid->axes.log_q2);
    next_line(in);
}

/* The line end before the row is read too, which shows that the row starts where it should. */
static bool read_row(madwarp_pdf_file *file, madwarp_pdf_grid *grid, int x, int scale)
{
    char text[LONGEST_ROW + 2];
    const long size = file->row_length + 1,
               start = file->first_row + (x * grid->scales + scale) * file->row_length;
    if (pread(fileno(file->stream), text, size, start - 1) != size || text[0] != '\n' ||
        text[size - 1] != '\n')
        return false;
    text[size] = '\0';
    reader in = {.next = text + 1};
    for (int flavour = MADWARP_PDF_LOWEST; flavour < MADWARP_PDF_PHOTON + file->has_photon; flavour++)
        *madwarp_pdf_grid_node(grid, x, scale, flavour) = next_number(&in);
    return !in.has_failed && strchr(text + 1, '\n') == text + size - 1;
}

static bool read_rows(madwarp_pdf_file *file, madwarp_pdf_grid *grid, int first_x, int xs, uint64_t scales)
{
    for (int x = first_x; x < first_x + xs; x++)
        for (uint64_t left = file->unread[x] & scales; left; left &= left - 1) {
            if (!read_row(file, grid, x, __builtin_ctzll(left)))
                return false;
            file->unread[x] ^= left & -left;
        }
    return true;
}

bool madwarp_pdf_file_read_around(madwarp_pdf_file *file, madwarp_pdf_grid *grid,
                                  const madwarp_pdf_place *place)
{
    return read_rows(file, grid, place->first_x, 4, (uint64_t)3 << place->first_scale);
}

bool madwarp_pdf_file_read_all(madwarp_pdf_file *file, madwarp_pdf_grid *grid)
{
    return read_rows(file, grid, 0, grid->xs, UINT64_MAX);
}

bool madwarp_pdf_file_open(madwarp_pdf_file *file, FILE *stream, madwarp_pdf_grid *grid)
{
    reader in = {.file = stream};
    *file = (madwarp_pdf_file){.stream = stream};
    read_heading(&in, grid, file);
    free(in.line);
    grid->last_scale.q2 = 0;
    file->first_row = ftell(stream);
    if (in.has_failed || fseek(stream, 0, SEEK_END) != 0)
        return false;
    const long rows = (long)grid->xs * grid->scales, size = ftell(stream) - file->first_row;
    file->row_length = size / rows;
    for (int x = 0; x < grid->xs; x++)
        file->unread[x] = ((uint64_t)1 << grid->scales) - 1;
    return size % rows == 0 && file->row_length <= LONGEST_ROW && read_rows(file, grid, 0, 1, 1);
}
