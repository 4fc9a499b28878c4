#include "physics/pdf/grid_file.h"

#include "base/decimal.h"

#include <math.h>
#include <string.h>

typedef struct reader {
    const char *next, *next_line;
    bool has_failed;
} reader;

static void next_line(reader *in)
{
    const char *end = strchr(in->next_line, '\n');
    in->has_failed |= !end;
    in->next = in->has_failed ? "" : in->next_line;
    in->next_line = in->has_failed ? "" : end + 1;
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

static int flavours_of(const madwarp_pdf_file *file)
{
    return MADWARP_PDF_FLAVOURS - !file->has_photon;
}

/* Compilers make vectors of a loop with a fixed length. */
static long count_points(const char *text, const char *end)
{
    enum { AT_ONCE = 64 };
    long count = 0;
    for (; end - text >= AT_ONCE; text += AT_ONCE) {
        unsigned char part = 0;
        for (int i = 0; i < AT_ONCE; i++)
            part += text[i] == '.';
        count += part;
    }
    for (; text < end; text++)
        count += *text == '.';
    return count;
}

/* Fortran would go on to the next line after a short one, and every later node would then be elsewhere. So
 * each line must have a decimal point for each flavour, even if it is never read. */
bool madwarp_pdf_file_open(madwarp_pdf_file *file, const char *text, madwarp_pdf_grid *grid)
{
    reader in = {.next_line = text};
    read_heading(&in, grid, file);
    grid->last_scale.q2 = 0;
    for (int x = 0; x < grid->xs; x++)
        for (int scale = 0; scale < grid->scales && !in.has_failed; scale++) {
            next_line(&in);
            file->unread[x][scale] = in.next;
            in.has_failed = in.has_failed || count_points(in.next, in.next_line) != flavours_of(file);
        }
    return !in.has_failed;
}

static bool read_row(madwarp_pdf_file *file, madwarp_pdf_grid *grid, int x, int scale)
{
    reader in = {.next = file->unread[x][scale]};
    file->unread[x][scale] = NULL;
    for (int column = 0; column < flavours_of(file) && !in.has_failed; column++)
        *madwarp_pdf_grid_node(grid, x, scale, column + MADWARP_PDF_LOWEST) = next_number(&in);
    return !in.has_failed;
}

static bool read_rows(madwarp_pdf_file *file, madwarp_pdf_grid *grid, int first_x, int xs, int first_scale,
                      int scales)
{
    for (int x = first_x; x < first_x + xs; x++)
        for (int scale = first_scale; scale < first_scale + scales; scale++)
            if (file->unread[x][scale] && !read_row(file, grid, x, scale))
                return false;
    return true;
}

bool madwarp_pdf_file_read_around(madwarp_pdf_file *file, madwarp_pdf_grid *grid,
                                  const madwarp_pdf_place *place)
{
    return read_rows(file, grid, place->first_x, 4, place->first_scale, 2);
}

bool madwarp_pdf_file_read_all(madwarp_pdf_file *file, madwarp_pdf_grid *grid)
{
    return read_rows(file, grid, 0, grid->xs, 0, grid->scales);
}
