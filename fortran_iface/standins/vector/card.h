/* The vector sampler on a job's GPU. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_CARD_H
#define MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_CARD_H

#include "physics/phase_space/channel.h"

/* `vendor` is the backend that has the matrix elements. Its text lasts as long as the job. */
void madwarp_card_offer(const char *vendor, double trials_to_come);

/* The channel or its grids have changed. */
void madwarp_card_forget_channel(void);

/* Gives the warp its trials from `first` on, but for their uniform numbers. False if the CPU is to do that.
 */
bool madwarp_card_makes(madwarp_trials *warp, const madwarp_channel *channel, const madwarp_stream *stream,
                        uint64_t first);

/* Says in the log what the card has done, and leaves it. */
void madwarp_card_report(void);

#endif
