/* Lanes for code whose branches and table look-ups differ from lane to lane, such as the phase-space mapping.
 * Where lanes.h has vector types, this has arrays and a loop over them. The loop's body is scalar code
 * without jumps, which the compiler vectorises. On a GPU it is the one lane of a thread. */
#ifndef MADWARP_BACKENDS_LANES_LOOP_H
#define MADWARP_BACKENDS_LANES_LOOP_H

#include "base/cpu.h"

/* LOCKSTEP is for code that goes into its caller, and LOCKSTEP_STEP for steps that are used too often for
 * that. */
#define LOCKSTEP MADWARP_INLINE
#if defined GPU_LANES && GPU_LANES
#define LOCKSTEP_LANES 1
#define LOCKSTEP_STEP LOCKSTEP
#else
#define LOCKSTEP_LANES 32
#define LOCKSTEP_STEP MADWARP_FOR_EACH_CPU
#endif

#if defined __clang__ || LOCKSTEP_LANES == 1
#define EACH_LANE for (int lane = 0; lane < LOCKSTEP_LANES; lane++)
#else
#define EACH_LANE _Pragma("GCC ivdep") for (int lane = 0; lane < LOCKSTEP_LANES; lane++)
#endif

#endif
