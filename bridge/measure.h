/* Measures of a bridge's work, for madwarp's own programs. This is not installed. */
#ifndef MADWARP_BRIDGE_MEASURE_H
#define MADWARP_BRIDGE_MEASURE_H

#include "bridge/madwarp.h"

/* Copies the batch to the bridge's GPU, and returns the seconds that `repeats` evaluations take there with
 * the data left on the device. It returns 0 if the backend is no GPU, and -1 on failure. Fixed helicities are
 * not used. */
double madwarp_bridge_time_on_device(madwarp_bridge *bridge, const madwarp_batch *batch, int repeats,
                                     madwarp_error *error);

/* The events that have had all of a vector's lanes for their helicities, since the live ones last changed. */
size_t madwarp_bridge_lone_events(const madwarp_bridge *bridge);

/* Beside madwarp_bridge_expect(): work of the caller's own that is to come, and that an open GPU would take.
 */
void madwarp_bridge_expect_flops(madwarp_bridge *bridge, double flops);

#endif
