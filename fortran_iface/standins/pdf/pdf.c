/* The `pdf` stand-in. madevent asks for one flavour at a time, again for every subprocess, permutation and
 * mirror of a trial. This remembers the last few (x, scale) pairs, whichever library answers. It
 * interpolates the built-in NNPDF grids itself, and asks LHAPDF for all flavours at once. */
#include "fortran_iface/standins/pdf/pdf.h"

#include "base/counters.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/pdf/lhapdf.h"
#include "fortran_iface/standins/pdf/nnpdf.h"
#include "fortran_iface/standins/standins.h"

#include <stdlib.h>
#include <string.h>

madwarp_density_routine madwarp_stock_pdg2pdf;
void getnmem_(int *set, int *member) __attribute__((weak));

extern struct {
    int protons[2], neutrons[2];
} to_heavyion_pdg_;

typedef struct point {
    double x, scale;
    int member;
    unsigned known; /* one bit a slot */
    madwarp_pdf_place place;
    madwarp_lhapdf_call first_call; /* until all flavours have been asked for */
    double densities[MADWARP_PDF_SLOTS];
} point;

/* Each of the two beams is asked about at two scales: before the subprocess is chosen, and after. */
enum { POINTS = 4 };
static point points[POINTS], *last_points[2];

static enum source { UNDECIDED, STOCK, NNPDF, CTEQ, LHAPDF } sources[2];

/* Whether PDG2PDF itself swaps an antiproton's quarks and antiquarks. In releases without PDSUBLABEL its
 * callers do. */
static bool knows_antiprotons;

static enum source source_of(int beam)
{
    const char(*labels)[MADWARP_LABEL_LENGTH] = madwarp_host_address("to_pdf.pdsublabel");
    knows_antiprotons = labels;
    if (!madwarp_job_uses(MADWARP_FEATURE_pdf) || to_heavyion_pdg_.protons[beam] != 1 ||
        to_heavyion_pdg_.neutrons[beam] != 0 || (labels && strncmp(labels[beam], "eva", strlen("eva")) == 0))
        return STOCK;
    if (getnmem_ && madwarp_host_pdf_is("lhapdf"))
        return LHAPDF;
    return madwarp_host_pdf_is("nn23") ? NNPDF : madwarp_host_pdf_is("cteq6") ? CTEQ : STOCK;
}

static point *point_at(double x, double scale, int member)
{
    static unsigned oldest;
    for (point *old = points; old < points + POINTS; old++)
        if (old->x == x && old->scale == scale && old->member == member)
            return old;
    point *new = &points[oldest++ % POINTS];
    new->x = x;
    new->scale = scale;
    new->member = member;
    new->known = 0;
    new->first_call.member = NULL;
    return new;
}

static void interpolate_group(point *at, int group)
{
    if (!at->known)
        madwarp_nnpdf_locate(at->x, at->scale, &at->place);
    double *densities = at->densities + group * MADWARP_PDF_LANES;
    madwarp_nnpdf_interpolate(&at->place, group, densities);
    for (int lane = 0; lane < MADWARP_PDF_LANES; lane++)
        densities[lane] /= at->x;
    at->known |= ((1U << MADWARP_PDF_LANES) - 1) << group * MADWARP_PDF_LANES;
}

/* A point that needs a second flavour tends to need most. */
static void take_all_flavours(point *at)
{
    const double *values = madwarp_lhapdf_all_flavours(&at->first_call);
    at->first_call.member = NULL;
    for (int flavour = -5; values && flavour <= 5; flavour++)
        if (values[MADWARP_LHAPDF_GLUON + flavour] > MADWARP_LHAPDF_FLOOR) {
            at->densities[madwarp_pdf_slot(flavour)] = values[MADWARP_LHAPDF_GLUON + flavour] / at->x;
            at->known |= 1U << madwarp_pdf_slot(flavour);
        }
}

/* Light partons and photons in a proton or an antiproton are served here. */
__attribute__((noinline)) static double density(int *beam_type, int *pdg, int *beam, double *x, double *scale)
{
    enum source *source = &sources[abs(*beam) == 2];
    if (*source == UNDECIDED)
        *source = source_of(abs(*beam) == 2);
    const int flavour = *pdg == 21 ? 0 : *pdg == 22 ? MADWARP_PDF_PHOTON : *beam_type * *pdg;
    if (*source == STOCK || (*beam_type != 1 && !(*beam_type == -1 && knows_antiprotons)) ||
        (abs(*pdg) > 5 && *pdg != 21 && *pdg != 22) ||
        !(*x > (*source == NNPDF ? nnpdf_.axes.x[0] : 0) && *x < 1))
        return madwarp_stock_pdg2pdf(beam_type, pdg, beam, x, scale);

    /* A bias module may switch members. */
    int member = *source == NNPDF ? nnpdf_.member : 0;
    if (*source == LHAPDF)
        getnmem_(&(int){1}, &member);
    point *at = point_at(*x, *scale, member);
    if (*source == NNPDF)
        last_points[abs(*beam) == 2] = at;
    const int slot = madwarp_pdf_slot(flavour);
    if (!(at->known >> slot & 1) && *source == NNPDF)
        interpolate_group(at, slot / MADWARP_PDF_LANES);
    if (!(at->known >> slot & 1) && at->first_call.member)
        take_all_flavours(at);
    if (!(at->known >> slot & 1)) {
        madwarp_lhapdf_last_call.member = NULL;
        at->densities[slot] = madwarp_stock_pdg2pdf(beam_type, pdg, beam, x, scale);
        if (!at->known)
            at->first_call = madwarp_lhapdf_last_call;
        at->known |= 1U << slot;
    }
    madwarp_standin_served(MADWARP_FEATURE_pdf);
    return at->densities[slot];
}

/* Nine calls in ten ask about the same point as the beam's last, for a light parton in a proton. */
double pdg2pdf_(int *beam_type, int *pdg, int *beam, double *x, double *scale)
{
    const point *at = last_points[*beam == 2];
    const int flavour = *pdg == 21 ? 0 : *pdg;
    if (at && at->x == *x && at->scale == *scale && at->member == nnpdf_.member && *beam_type == 1 &&
        *beam > 0 && abs(flavour) <= 5 && at->known >> madwarp_pdf_slot(flavour) & 1) {
        madwarp_phase_calls[MADWARP_PHASE_PDF]++;
        madwarp_standin_served(MADWARP_FEATURE_pdf);
        return at->densities[madwarp_pdf_slot(flavour)];
    }
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_PDF);
    const double value = density(beam_type, pdg, beam, x, scale);
    madwarp_phase_leave(outer);
    return value;
}
