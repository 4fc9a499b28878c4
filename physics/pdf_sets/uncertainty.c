/* After the central member come those of the fit, and then those that vary parameters, such as alpha_s. In
 * the error type each parameter follows a + if it is added in quadrature, or a * if it joins the envelope of
 * the one before. It has two members, or one if its name starts with # or $, and $ mirrors that one. */
#include "physics/pdf_sets/uncertainty.h"

#include <math.h>
#include <string.h>

static double square(double value)
{
    return value * value;
}

static madwarp_uncertainty of_replicas(const double *values, size_t count)
{
    double mean = 0, squares = 0;
    for (size_t member = 1; member <= count; member++)
        mean += values[member] / count;
    for (size_t member = 1; member <= count; member++)
        squares += square(values[member] - mean);
    const double deviation = count > 1 ? sqrt(squares / (count - 1)) : 0;
    return (madwarp_uncertainty){mean, deviation, deviation};
}

static madwarp_uncertainty of_symmetric_hessian(const double *values, size_t count)
{
    double squares = 0;
    for (size_t member = 1; member <= count; member++)
        squares += square(values[member] - values[0]);
    return (madwarp_uncertainty){values[0], sqrt(squares), sqrt(squares)};
}

static madwarp_uncertainty of_hessian(const double *values, size_t count)
{
    double above = 0, below = 0;
    for (size_t member = 1; member < count; member += 2) {
        above += square(fmax(fmax(values[member], values[member + 1]) - values[0], 0));
        below += square(fmax(values[0] - fmin(values[member], values[member + 1]), 0));
    }
    return (madwarp_uncertainty){values[0], sqrt(above), sqrt(below)};
}

/* The half-width, in standard deviations, that holds this share of a normal distribution. */
static double deviations_within(double share)
{
    double low = 0, high = 10;
    while (high - low > 1e-12) {
        const double middle = (low + high) / 2;
        *(erf(middle * M_SQRT1_2) < share ? &low : &high) = middle;
    }
    return low;
}

static const char *next_parameter(const char *text)
{
    return strpbrk(text, "+*");
}

static size_t members_of(const char *parameter)
{
    return parameter[1] == '#' || parameter[1] == '$' ? 1 : 2;
}

static void add_parameters(const char *parameter, const double *values, madwarp_uncertainty *result)
{
    double above = 0, below = 0;
    while (parameter) {
        for (size_t member = 0; member < members_of(parameter); member++) {
            const double shift = *values++ - result->central;
            above = fmax(above, parameter[1] == '$' ? fabs(shift) : shift);
            below = fmax(below, parameter[1] == '$' ? fabs(shift) : -shift);
        }
        parameter = next_parameter(parameter + 1);
        if (!parameter || *parameter == '+') {
            result->plus = sqrt(square(result->plus) + square(above));
            result->minus = sqrt(square(result->minus) + square(below));
            above = below = 0;
        }
    }
}

static bool is_of_kind(const char *error_type, const char *kind)
{
    return strcspn(error_type, "+") == strlen(kind) && strncmp(error_type, kind, strlen(kind)) == 0;
}

bool madwarp_pdf_uncertainty(const char *error_type, double confidence, const double *values, size_t count,
                             madwarp_uncertainty *result)
{
    size_t others = 1;
    for (const char *at = next_parameter(error_type); at; at = next_parameter(at + 1))
        others += members_of(at);
    const bool has_replicas = is_of_kind(error_type, "replicas");
    if (count <= others || (!has_replicas && (confidence < 0 || confidence >= 100)))
        return false;
    const size_t fitted = count - others;
    if (has_replicas)
        *result = of_replicas(values, fitted);
    else if (is_of_kind(error_type, "symmhessian"))
        *result = of_symmetric_hessian(values, fitted);
    else if (is_of_kind(error_type, "hessian"))
        *result = of_hessian(values, fitted);
    else
        return false;
    add_parameters(next_parameter(error_type), values + 1 + fitted, result);
    const double width = has_replicas || !confidence ? 1 : deviations_within(confidence / 100);
    result->plus /= width;
    result->minus /= width;
    return true;
}
