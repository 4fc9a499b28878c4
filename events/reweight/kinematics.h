/* An event's momenta: in the frame where its helicities were defined, and on the mass shells of another
 * point. */
#ifndef MADWARP_EVENTS_REWEIGHT_KINEMATICS_H
#define MADWARP_EVENTS_REWEIGHT_KINEMATICS_H

#include "events/reweight/matching.h"
#include "physics/momentum.h"

/* Whether the incoming particles run along the z axis, or the only one is at rest, as madevent writes them.
 */
bool madwarp_is_in_beam_frame(const madwarp_externals *externals);

/* Gives each external particle's momentum in the collision frame. If `at_rest` has a bit for some of them, it
 * goes on from there to their rest frame, as madevent does for me_frame. */
void madwarp_frame_momenta(const madwarp_externals *externals, unsigned at_rest, momentum *momenta);

/* Whether an outgoing particle is off its mass at that point, by about 0.1% or more. */
bool madwarp_changes_masses(const madwarp_externals *externals, const madwarp_point *point);

/* Scales the outgoing three-momenta in the collision frame, so that the particles have the point's masses at
 * the same total energy. Returns the ratio of the phase spaces, or 0 with nothing changed if the energy is
 * too low. */
double madwarp_reshuffle(madwarp_event *event, const madwarp_externals *externals,
                         const madwarp_point *point);

#endif
