/* What differs between MadGraph's releases, where the hooks must follow it. The link step tells a directory's
 * release by its structure, because version strings mislead.
 *
 * A variable that has only been added or moved, such as PDSUBLABEL, LIMHEL or DSIG's tallies, needs no column
 * here: commons.h looks for it by name. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_RELEASES_H
#define MADWARP_FORTRAN_IFACE_HOST_RELEASES_H

#include "fortran_iface/host/host.h"

/* Where SMATRIXn gets the random number by which it chooses a helicity. It needs none under nhel=1 without
 * recycling, where the phase space has picked one. */
typedef enum madwarp_helicity_source {
    MADWARP_HELICITY_FROM_RANMAR, /* it draws from the phase space's stream, unless every helicity vanishes */
    MADWARP_HELICITY_FROM_RHEL,   /* its caller has drawn the number, and passes it as an argument */
    MADWARP_HELICITY_FROM_XRAN1,  /* it always draws, from the stream that also unweights */
} madwarp_helicity_source;

typedef struct madwarp_release {
    /* The arguments of SMATRIXn and of SMATRIXn_MULTI, and the fewest that SAMPLE_FULL may have. */
    unsigned smatrix_arguments, multi_arguments, sample_full_arguments;
    /* SMATRIXn_MULTI has IGRAPH after its channels. */
    bool multi_takes_igraph;
    /* There is a vector.inc, and SAMPLE_FULL can fill the VECSIZE_USED events of its warps. */
    bool has_vector_loop;
    /* Running couplings and the clustering's ICLUS are arrays, and the argument IVEC picks an event's entry.
     */
    bool has_event_arrays;
    /* SMATRIXn is told its channel, and does not read it from COMMON. */
    bool takes_channel;
    /* SMATRIXn returns a helicity, and a colour flow from SELECT_COLOR. Otherwise it leaves HEL_BUFF and
     * JAMP2, and the colour is chosen when the event is written. */
    bool returns_choices;
    /* SAMPLE_FULL asks PASSCUTS, and calls DSIG only for a trial that passes. Otherwise DSIG asks. */
    bool cuts_before_dsig;
    /* PASSCUTS sets the scales of the subprocess that is being considered. */
    bool cuts_set_scales;
    /* Ungrouped code has the argument RHEL wherever grouped code has, but never reads it. */
    madwarp_helicity_source grouped_source, ungrouped_source;
} madwarp_release;

static inline const madwarp_release *madwarp_release_since(madwarp_release_name first)
{
    static const madwarp_release releases[] = {
        [MADWARP_RELEASE_2_6] = {.smatrix_arguments = 2,
                                 .sample_full_arguments = 7,
                                 .cuts_set_scales = true,
                                 .grouped_source = MADWARP_HELICITY_FROM_RANMAR,
                                 .ungrouped_source = MADWARP_HELICITY_FROM_XRAN1},
        [MADWARP_RELEASE_3_6] = {.smatrix_arguments = 8,
                                 .multi_arguments = 8,
                                 .sample_full_arguments = 8,
                                 .has_vector_loop = true,
                                 .has_event_arrays = true,
                                 .takes_channel = true,
                                 .returns_choices = true,
                                 .cuts_before_dsig = true,
                                 .grouped_source = MADWARP_HELICITY_FROM_RHEL,
                                 .ungrouped_source = MADWARP_HELICITY_FROM_XRAN1},
        [MADWARP_RELEASE_3_7_1] = {.smatrix_arguments = 8,
                                   .multi_arguments = 9,
                                   .multi_takes_igraph = true,
                                   .sample_full_arguments = 8,
                                   .has_vector_loop = true,
                                   .has_event_arrays = true,
                                   .takes_channel = true,
                                   .returns_choices = true,
                                   .cuts_before_dsig = true,
                                   .grouped_source = MADWARP_HELICITY_FROM_RHEL,
                                   .ungrouped_source = MADWARP_HELICITY_FROM_XRAN1},
    };
    return &releases[first];
}

/* That of the job's own directory. */
static inline const madwarp_release *madwarp_host_release(void)
{
    return madwarp_release_since(madwarp_host.release);
}

static inline madwarp_helicity_source madwarp_host_helicity_source(void)
{
    const madwarp_release *release = madwarp_host_release();
    return madwarp_host.is_grouped ? release->grouped_source : release->ungrouped_source;
}

#endif
