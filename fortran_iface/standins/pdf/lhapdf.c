/* MadGraph's interface keeps its LHAPDF::PDF objects to itself, so a wrapper learns them from its calls. The
 * C++ members are named by their symbols, and are weak because most directories have no LHAPDF. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): strverscmp */
#include "fortran_iface/standins/pdf/lhapdf.h"

#include <stdlib.h>
#include <string.h>

/* std::vector<double>, in both C++ libraries. */
typedef struct vector {
    double *begin, *end, *limit;
} vector;

/* PDF::xfxQ2(int, double, double) and PDF::xfxQ2(double, double, std::vector<double> &). */
typedef double one_flavour_member(const void *member, int flavour, double x, double q2);
one_flavour_member wrapped_one_flavour __asm__("__wrap__ZNK6LHAPDF3PDF5xfxQ2Eidd");
one_flavour_member one_flavour __asm__("__real__ZNK6LHAPDF3PDF5xfxQ2Eidd") __attribute__((weak));
void all_flavours(const void *member, double x, double q2,
                  vector *values) __asm__("_ZNK6LHAPDF3PDF5xfxQ2EddRSt6vectorIdSaIdEE") __attribute__((weak));

void getlhapdfversion_(char *text, size_t length) __attribute__((weak));

madwarp_lhapdf_call madwarp_lhapdf_last_call;
long madwarp_lhapdf_points;

double wrapped_one_flavour(const void *member, int flavour, double x, double q2)
{
    const double value = one_flavour(member, flavour, x, q2);
    madwarp_lhapdf_last_call = (madwarp_lhapdf_call){member, flavour, x, q2, value};
    return value;
}

/* Asking for all flavours saves no time before LHAPDF 6.4, and in 6.4 it is wrong outside the grid. */
static bool is_new_enough(void)
{
    static char version[32];
    static bool verdict;
    if (!*version && getlhapdfversion_ && all_flavours) {
        getlhapdfversion_(version, sizeof version - 1);
        verdict = strverscmp(version, "6.5") >= 0;
    }
    return verdict;
}

const double *madwarp_lhapdf_all_flavours(const madwarp_lhapdf_call *earlier)
{
    /* It has the room that LHAPDF asks for, so it is never reallocated. */
    static double values[MADWARP_LHAPDF_FLAVOURS];
    if (!earlier->member || abs(earlier->flavour) > MADWARP_LHAPDF_GLUON ||
        !(earlier->value > MADWARP_LHAPDF_FLOOR) || !is_new_enough())
        return NULL;
    double *end = values + MADWARP_LHAPDF_FLAVOURS;
    all_flavours(earlier->member, earlier->x, earlier->q2, &(vector){values, end, end});
    if (values[MADWARP_LHAPDF_GLUON + earlier->flavour] != earlier->value)
        return NULL;
    madwarp_lhapdf_points++;
    return values;
}
