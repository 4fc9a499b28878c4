/* The COMMON blocks and module routines of madevent that the hooks use by name, as C sees them. Fortran
 * counts from 1, and so do the arguments of the accessors here. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_COMMONS_H
#define MADWARP_FORTRAN_IFACE_HOST_COMMONS_H

#include "fortran_iface/host/releases.h"

#include <string.h>

/* The PARAMETERs of these names in the P directory's include files; see host_dimensions.f. */
typedef struct madwarp_host_dimensions {
    int nexternal, nincoming, max_particles, ng, maxdim, maxinvar, maxevents, maxtries;
    int maxamps, maxflow, maxproc, maxsproc, lmaxconfigs, n_max_cl;
} madwarp_host_dimensions;

/* Filled before main() runs. */
extern madwarp_host_dimensions madwarp_dimensions;

/* By its name in lower case. NULL if madevent has none. */
const madwarp_host_block *madwarp_host_block_find(const char *name);

/* Its address, or NULL. */
void *madwarp_host_address(const char *name);

/* Whether DiscreteSampler has finished probing a dimension, and samples from its grid. */
bool madwarp_host_grid_is_ready(const char *dimension);

enum { MADWARP_HEL_BUFF_LENGTH = 101 };

extern struct {
    double tmean, trmean, tsigma;
    int dim, events, itm, kn, cur_it, invar, configs;
} sample_common_;

extern struct {
    int isum_hel, multi_channel;
} to_matrix_;

extern struct {
    int imirror, iproc;
} to_mirror_;

extern struct {
    int hel_picked;
    double hel_jacobian;
} hel_picked_;

extern struct {
    double tmin_for_channel;
    int sde_strat;
} to_channel_strat_;

/* The leading members only. */
extern struct {
    double twgt, maxwgt;
} to_unwgt_;

extern int to_mc_grouped_subproc_, to_determine_zero_hel_, cut_efficiency_, nb_hel_state_[2];
extern double to_polarization_[2];

/* What PASSCUTS has found for this trial, so that it need not look again for each subprocess. */
typedef struct madwarp_host_cut_flags {
    int are_done, are_passed;
} madwarp_host_cut_flags;
extern madwarp_host_cut_flags to_cutsdone_;

/* Gone in MadGraph 3.6. */
extern char to_helicity_[MADWARP_HEL_BUFF_LENGTH] __attribute__((weak));
extern double to_amps_[] __attribute__((weak));

/* Blocks whose layout follows the dimensions. */
extern double to_grid2_[], cl_val_[];
extern int to_mconfigs_[], to_sub_diag_[], block_goodhel_[];

/* JAMP2(0:MAXFLOW), whose entry 0 holds the number of colour flows. */
static inline double *madwarp_host_jamp2(void)
{
    return to_amps_ + madwarp_dimensions.maxamps;
}

static inline int *madwarp_host_iconfig(void)
{
    return to_mconfigs_ + madwarp_dimensions.lmaxconfigs + 1;
}

/* The trials of this iteration that had a weight. It follows GRID2(0:NG, MAXINVAR) and INON_ZERO. */
static inline int madwarp_host_non_zero(void)
{
    const size_t bins = madwarp_dimensions.ng, invariants = madwarp_dimensions.maxinvar;
    return ((const int *)(to_grid2_ + (bins + 1) * invariants))[bins * invariants];
}

/* CL_VAL holds PCL(0:4, N_MAX_CL); three reals a leg and MT2LAST; three integers a leg; then IGRAPHS(0:). */
static inline double *madwarp_host_clustering(void)
{
    return cl_val_ + 5 * (size_t)madwarp_dimensions.n_max_cl;
}

static inline int *madwarp_host_igraphs(void)
{
    const size_t legs = madwarp_dimensions.nexternal;
    return (int *)(madwarp_host_clustering() + 3 * legs + 1) + 3 * legs;
}

/* LIMHEL is a PARAMETER of SMATRIXn, unless the run_card sets it. */
static inline double madwarp_host_limhel(const madwarp_host_matrix *matrix)
{
    extern double to_limhel_ __attribute__((weak));
    return &to_limhel_ ? to_limhel_ : matrix->limhel;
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

/* Of the collision frame, in the laboratory's. */
extern struct {
    int is_set;
    double rapidity;
} to_cm_rap_;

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
