/* Reads a channel and its random stream from madevent's COMMON blocks. */
#include "fortran_iface/host/channel.h"

#include "fortran_iface/host/vegas.h"

#include <stdlib.h>
#include <string.h>

extern double to_mass_[], to_smin_;
extern int64_t to_seed_;
extern int to_bw_[];
extern struct {
    double total_s, beam_masses[2];
} to_stot_;

/* The numbers of the P directory and of a split refine job, from iproc.dat and moffset.dat. */
void get_offset_(int *process), get_moffset_(int *job);

enum { USER_DEFINED_BEAM = 9 };

static void read_axis(madwarp_axis *axis, int grid)
{
    madwarp_peak_update(&axis->peak, grid);
    axis->edges[0] = MADWARP_GRID_START;
    for (int bin = 0; bin < madwarp_dimensions.ng; bin++)
        axis->edges[bin + 1] = madwarp_grid_bins(grid)[bin].upper_edge;
    madwarp_axis_finish(axis, madwarp_dimensions.ng);
}

const char *madwarp_host_read_channel(madwarp_channel *channel, int number, int grid_channel)
{
    const int legs = madwarp_dimensions.nexternal;
    if (legs > MADWARP_SAMPLER_LEGS || madwarp_dimensions.ng >= MADWARP_SAMPLER_EDGES)
        return "it has too many legs or bins";
    if (madwarp_host_pdf_is("dressed"))
        return "dressed leptons have a mapping of their own";
    if (to_stot_.total_s < to_smin_)
        return "the beams have too little energy";

    channel->legs = legs;
    channel->incoming = madwarp_dimensions.nincoming;
    channel->bins = madwarp_dimensions.ng;
    channel->strategy = madwarp_host_t_strategy(number);
    channel->total_s = to_stot_.total_s;
    for (int beam = 0; beam < 2; beam++) {
        if (abs(to_collider_.beam_types[beam]) == USER_DEFINED_BEAM)
            return "a beam is defined in dummy_fct.f";
        channel->has_partons[beam] = to_collider_.beam_types[beam] != 0;
        channel->beam_energies[beam] = to_collider_.energies[beam];
        channel->beam_masses[beam] = to_stot_.beam_masses[beam];
    }
    for (int leg = 1; leg <= legs; leg++)
        channel->masses[madwarp_line(leg)] = to_mass_[leg - 1];
    for (int branch = -1; branch >= 2 - legs; branch--)
        memcpy(channel->daughters[madwarp_line(branch)], madwarp_host_daughters(number, branch),
               2 * sizeof(int));
    for (int variable = 1; variable <= madwarp_channel_variables(channel); variable++)
        read_axis(&channel->axes[variable - 1], madwarp_grid_number(variable, grid_channel));
    return madwarp_channel_refusal(channel);
}

madwarp_stream madwarp_host_stream(int channel)
{
    int process, job;
    get_offset_(&process);
    get_moffset_(&job);
    /* Channels such as G3.1 and G3.2 differ in which resonances are on shell: 0, 1 or 2 for each. */
    uint32_t resonances = 0;
    for (int index = 1; to_bw_[0] && index <= madwarp_dimensions.nexternal; index++)
        resonances = 3 * resonances + to_bw_[index];
    return (madwarp_stream){to_seed_, process, job, channel, resonances};
}
