/* Where a job's time goes. Code says which phase it is in, which costs two stores. The kernel's CPU-time tick
 * then charges the time since the last tick to the phase that it interrupts, so the phases add up to the job.
 */
#ifndef MADWARP_BASE_COUNTERS_H
#define MADWARP_BASE_COUNTERS_H

#include "base/phases.h"

#include <signal.h>

extern volatile sig_atomic_t madwarp_phase_now;
extern long madwarp_phase_calls[MADWARP_PHASE_COUNT];

/* Goes on with work whose call has been counted. Returns the phase to hand to madwarp_phase_leave(). */
static inline madwarp_phase madwarp_phase_resume(madwarp_phase phase)
{
    const madwarp_phase outer = madwarp_phase_now;
    madwarp_phase_now = phase;
    return outer;
}

static inline madwarp_phase madwarp_phase_enter(madwarp_phase phase)
{
    madwarp_phase_calls[phase]++;
    return madwarp_phase_resume(phase);
}

static inline void madwarp_phase_leave(madwarp_phase outer)
{
    madwarp_phase_now = outer;
}

/* Charges all the time so far to initialisation, and starts the tick. */
void madwarp_counters_start(void);

/* Stops the tick, and gives the CPU seconds that each phase was charged. */
void madwarp_counters_stop(double charges[MADWARP_PHASE_COUNT]);

#endif
