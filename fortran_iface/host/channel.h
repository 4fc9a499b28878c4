/* What the vector sampler reads from madevent's COMMON blocks, once GEN_MOM's first call has filled them. */
#ifndef MADWARP_FORTRAN_IFACE_HOST_CHANNEL_H
#define MADWARP_FORTRAN_IFACE_HOST_CHANNEL_H

#include "physics/phase_space/channel.h"

/* With the grids as they are now. Returns NULL, or why the sampler cannot map the channel. */
const char *madwarp_host_read_channel(madwarp_channel *channel, int number, int grid_channel);

madwarp_stream madwarp_host_stream(int channel);

#endif
