/* The end of the `events` stand-in's work. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_EVENTS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_EVENTS_H

/* Writes events.lhe, if the `events` stand-in has kept events back. Call it once the last iteration is over.
 */
void madwarp_events_finish(void);

#endif
