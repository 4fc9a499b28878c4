/* The tick that charges a job's CPU time to its phases. */
#include "base/counters.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/time.h>
#include <time.h>

/* The kernel rounds this up to its own tick. */
enum { TICK_MICROSECONDS = 1000 };

volatile sig_atomic_t madwarp_phase_now = MADWARP_PHASE_OTHER;
long madwarp_phase_calls[MADWARP_PHASE_COUNT];

static volatile double seconds[MADWARP_PHASE_COUNT], charged;
static bool owns_tick;

static void charge(madwarp_phase phase)
{
    struct timespec clock;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    seconds[phase] += now - charged;
    charged = now;
}

static void tick(int number)
{
    (void)number;
    charge(madwarp_phase_now);
}

/* A profiler that was there first keeps the tick, and all later time then counts as "other". */
void madwarp_counters_start(void)
{
    madwarp_phase_calls[MADWARP_PHASE_INITIALISATION]++;
    charge(MADWARP_PHASE_INITIALISATION);

    struct sigaction action;
    owns_tick = sigaction(SIGPROF, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
    if (!owns_tick)
        return;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    const struct timeval period = {.tv_usec = TICK_MICROSECONDS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

void madwarp_counters_stop(double charges[MADWARP_PHASE_COUNT])
{
    if (owns_tick)
        setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    charge(MADWARP_PHASE_OTHER);
    for (int phase = 0; phase < MADWARP_PHASE_COUNT; phase++)
        charges[phase] = seconds[phase];
}
