/* What several stand-ins need of madevent, beyond fortran_iface's commons.h. Fortran counts from 1, and so do
 * the arguments of the accessors here. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_MADEVENT_H
#define MADWARP_FORTRAN_IFACE_STANDINS_MADEVENT_H

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <string.h>

/* The calls that each stand-in has answered itself, for the log. */
extern long madwarp_standin_calls[MADWARP_FEATURE_COUNT];

static inline void madwarp_standin_served(madwarp_feature standin)
{
    madwarp_standin_calls[standin]++;
}

enum { MADWARP_LABEL_LENGTH = 7 };

/* Whether PDLABEL starts so. */
static inline bool madwarp_host_pdf_is(const char *start)
{
    const char *label = madwarp_host_address("to_pdf.pdlabel");
    return label && strncmp(label, start, strlen(start)) == 0;
}

extern struct {
    double energies[2], x[2], factorisation_q2[2];
    int beam_types[2];
} to_collider_;

typedef struct madwarp_host_candidate_file {
    int unit, count;
} madwarp_host_candidate_file;

/* LUN and NW, which follow TWGT, MAXWGT and SWGT(MAXEVENTS). */
static inline const madwarp_host_candidate_file *madwarp_host_candidates(void)
{
    const double *weights = &to_unwgt_.twgt;
    __asm__("" : "+r"(weights)); /* The block is longer than its declaration. */
    return (const void *)(weights + 2 + madwarp_dimensions.maxevents);
}

/* IFOREST: the two lines that a branch of a channel's tree joins. */
static inline const int *madwarp_host_daughters(int channel, int branch)
{
    extern int to_forest_[][2];
    return to_forest_[channel * (madwarp_dimensions.max_particles - 1) + branch];
}

/* TSTRATEGY, which follows it. */
static inline int madwarp_host_t_strategy(int channel)
{
    return madwarp_host_daughters(madwarp_dimensions.lmaxconfigs, 0)[channel - 1];
}

#endif
