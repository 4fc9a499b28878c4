/* After the metadata come subgrids, which meet at the quarks' thresholds. Each has a line of x, one of Q, one
 * of flavours, a line of values for each x and Q, and the line `---`. */
#include "events/pdf_files/member_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool madwarp_axis_complete(madwarp_axis *axis, bool has_thresholds)
{
    axis->logarithms = madwarp_allocate(axis->count + 1, sizeof *axis->logarithms);
    bool is_valid = axis->count >= 2 && axis->knots[0] > 0;
    for (size_t knot = 0; is_valid && knot < axis->count; knot++) {
        const double *at = axis->knots + knot;
        const bool may_be_threshold = has_thresholds && knot > 1 && knot + 1 < axis->count && at[1] > *at;
        is_valid = knot == 0 || *at > at[-1] || (*at == at[-1] && may_be_threshold);
        axis->logarithms[knot] = logarithm(*at);
    }
    return is_valid;
}

void madwarp_axis_free(madwarp_axis *axis)
{
    free(axis->knots);
    free(axis->logarithms);
}

size_t madwarp_subgrid_end(const madwarp_axis *q2, size_t first)
{
    size_t end = first + 1;
    while (end < q2->count && q2->knots[end] != q2->knots[end - 1])
        end++;
    return end;
}

static madwarp_span take_data_line(madwarp_span *text)
{
    madwarp_span line;
    do
        line = madwarp_take_line(text);
    while (text->start < text->end && (line.start == line.end || *line.start == '#'));
    return line;
}

/* Adds a line's numbers to the knots. */
static bool take_knots(madwarp_span *text, madwarp_axis *axis)
{
    madwarp_span line = take_data_line(text);
    size_t capacity = axis->count;
    for (double knot; madwarp_take_real(&line, &knot); axis->knots[axis->count++] = knot)
        axis->knots = madwarp_grow(axis->knots, &capacity, axis->count + 1, sizeof knot);
    return line.start == line.end;
}

/* Every subgrid must have the first one's line. */
static bool take_same_knots(madwarp_span *text, madwarp_axis *first)
{
    if (!first->count)
        return take_knots(text, first) && first->count;
    madwarp_axis again = {0};
    const bool is_same = take_knots(text, &again) && again.count == first->count &&
                         memcmp(again.knots, first->knots, again.count * sizeof *again.knots) == 0;
    madwarp_axis_free(&again);
    return is_same;
}

static inline bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

/* Four digits are combined in pairs, within one word. False, with no change, if fewer are there. */
static inline bool take_four_digits(const char **at, const char *end, uint64_t *number)
{
    const unsigned char *text = (const unsigned char *)*at;
    if (end - *at < 4)
        return false;
    const uint32_t digits =
        (text[0] | (uint32_t)text[1] << 8 | (uint32_t)text[2] << 16 | (uint32_t)text[3] << 24) ^ 0x30303030;
    if ((digits | (digits + 0x06060606)) & 0xf0f0f0f0)
        return false;
    const uint32_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff;
    *number = *number * 10000 + ((pairs * 100 + (pairs >> 16)) & 0xffff);
    *at += 4;
    return true;
}

enum { LEAST_POWER = -120, MOST_POWER = 99 };

/* An error set has millions of numbers like -1.2345678E-09. They need not be rounded to the very last bit, so
 * one multiplication by powers[] will do. Any other form goes to the general reader. */
static inline bool take_value(madwarp_span *text, const double *powers, double *value)
{
    const char *at = text->start;
    while (*at == ' ')
        at++;
    const bool is_negative = *at == '-';
    at += is_negative;
    if (!is_digit(at[0]) || at[1] != '.')
        return madwarp_take_real(text, value);
    uint64_t digits = (uint64_t)(*at - '0');
    const char *first_decimal = at += 2;
    while (take_four_digits(&at, text->end, &digits))
        continue;
    for (; is_digit(*at); at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    const ptrdiff_t decimals = at - first_decimal;
    if (decimals > 17 || (*at != 'e' && *at != 'E') || (at[1] != '+' && at[1] != '-') || !is_digit(at[2]) ||
        !is_digit(at[3]) || !madwarp_is_blank(at[4]))
        return madwarp_take_real(text, value);
    const int exponent = (10 * (at[2] - '0') + (at[3] - '0')) * (at[1] == '-' ? -1 : 1);
    const double size = (double)(int64_t)digits * powers[exponent - decimals - LEAST_POWER];
    *value = is_negative ? -size : size;
    text->start = at + 4;
    return true;
}

static bool take_values(madwarp_span *text, size_t lines, size_t flavours, madwarp_member_table *table)
{
    double powers[MOST_POWER - LEAST_POWER + 1];
    for (int power = LEAST_POWER; power <= MOST_POWER; power++) {
        char written[8];
        snprintf(written, sizeof written, "1e%d", power);
        powers[power - LEAST_POWER] = strtod(written, NULL);
    }
    if (lines * flavours > madwarp_span_length(*text))
        return false;
    table->values =
        madwarp_grow(table->values, &table->capacity, table->count + lines * flavours, sizeof(double));
    double *value = table->values + table->count;
    table->count += lines * flavours;
    while (lines--) {
        madwarp_span line = take_data_line(text);
        for (size_t flavour = 0; flavour < flavours; flavour++)
            if (!take_value(&line, powers, value++))
                return false;
        if (line.start != line.end)
            return false;
    }
    return true;
}

static int take_subgrid(madwarp_span *text, madwarp_pdf_shape *shape, madwarp_axis *flavours,
                        madwarp_member_table *table, madwarp_error *error)
{
    madwarp_axis *q2 = &shape->q2;
    const size_t first = q2->count;
    if (!take_same_knots(text, &shape->x) || !take_knots(text, q2) || !take_same_knots(text, flavours))
        return madwarp_error_set(error,
                                 "a subgrid lacks its knots, or has other x or flavours than the first");
    for (size_t knot = first; knot < q2->count; knot++)
        q2->knots[knot] *= q2->knots[knot];
    if (q2->count < first + 2 || madwarp_subgrid_end(q2, first) != q2->count ||
        (first && q2->knots[first] != q2->knots[first - 1]))
        return madwarp_error_set(error, "its subgrids do not meet, or one has a single or a repeated Q");
    if (!take_values(text, shape->x.count * (q2->count - first), flavours->count, table) ||
        !madwarp_span_starts_with(take_data_line(text), "---"))
        return madwarp_error_set(error, "a subgrid is cut short, or its values do not fit its knots");
    *text = madwarp_span_trim(*text);
    return 0;
}

static int set_flavours(const madwarp_metadata *metadata, const madwarp_axis *in_grid,
                        madwarp_pdf_shape *shape, madwarp_error *error)
{
    double *declared;
    const size_t count = madwarp_metadata_list(metadata, "Flavors", &declared);
    bool is_valid = count == in_grid->count && count <= MADWARP_MOST_FLAVOURS;
    for (size_t flavour = 0; is_valid && flavour < count; flavour++) {
        const double code = in_grid->knots[flavour];
        size_t place = 0;
        while (place < count && declared[place] != code)
            place++;
        is_valid = place < count && code != 0 && fabs(code) < 1e9;
        shape->flavours[shape->flavour_count++] = is_valid ? (int)code : 0;
    }
    free(declared);
    return is_valid ? 0 : madwarp_error_set(error, "its flavours are not the PDG codes that `Flavors` lists");
}

static int set_methods(const madwarp_metadata *metadata, madwarp_pdf_shape *shape, madwarp_error *error)
{
    const char *format = madwarp_metadata_text(metadata, "Format", ""),
               *interpolator = madwarp_metadata_text(metadata, "Interpolator", ""),
               *extrapolator = madwarp_metadata_text(metadata, "Extrapolator", "");
    if (strcmp(format, "lhagrid1") != 0)
        return madwarp_error_set(error, "its Format is `%s`, and madwarp reads only lhagrid1", format);
    if (strcasecmp(interpolator, "logcubic") != 0)
        return madwarp_error_set(error, "its Interpolator is `%s`, and madwarp has only logcubic",
                                 interpolator);
    if (strcasecmp(extrapolator, "nearest") == 0)
        shape->extrapolator = MADWARP_EXTRAPOLATOR_NEAREST;
    else if (strcasecmp(extrapolator, "error") == 0)
        shape->extrapolator = MADWARP_EXTRAPOLATOR_ERROR;
    else if (strcasecmp(extrapolator, "continuation") != 0)
        return madwarp_error_set(error, "its Extrapolator `%s` is not known", extrapolator);
    const double positivity = madwarp_metadata_number(metadata, "ForcePositive", 0);
    shape->floor = positivity == 0 ? -INFINITY : positivity == 1 ? 0 : positivity == 2 ? 1e-10 : NAN;
    return isnan(shape->floor) ? madwarp_error_set(error, "its ForcePositive is not 0, 1 or 2") : 0;
}

int madwarp_member_parse(madwarp_span text, const madwarp_metadata *set, madwarp_pdf_shape *shape,
                         madwarp_member_table *table, madwarp_coupling *coupling, madwarp_error *error)
{
    madwarp_metadata metadata = {.parent = set};
    madwarp_axis flavours = {0};
    table->count = 0;
    bool is_valid = madwarp_metadata_parse(&metadata, &text, error) == 0 &&
                    set_methods(&metadata, shape, error) == 0 &&
                    madwarp_coupling_parse(&metadata, coupling, error) == 0;
    while (is_valid && (text.start < text.end || !table->count))
        is_valid = take_subgrid(&text, shape, &flavours, table, error) == 0;
    is_valid = is_valid && set_flavours(&metadata, &flavours, shape, error) == 0;
    madwarp_axis_free(&flavours);
    madwarp_metadata_free(&metadata);
    if (!is_valid)
        return -1;
    if (shape->x.count < MADWARP_STENCIL_KNOTS || !madwarp_axis_complete(&shape->x, false) ||
        !madwarp_axis_complete(&shape->q2, true))
        return madwarp_error_set(error, "its knots are too few, or out of order");
    return 0;
}
