/* Runs a function before the job ends in any way that can be caught. */
#ifndef MADWARP_EVENTS_RESCUE_H
#define MADWARP_EVENTS_RESCUE_H

#include <signal.h>

/* `rescue` runs in a signal handler, or at exit, so it must not allocate. The signal then has its old effect.
 */
void madwarp_rescue_install(void (*rescue)(void));

/* Puts those signals off until the result is handed to madwarp_rescue_release(). */
sigset_t madwarp_rescue_hold(void);
void madwarp_rescue_release(const sigset_t *before);

#endif
