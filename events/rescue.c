/* Batch systems stop a job with a signal when its time is up, and a STOP in the Fortran ends it at once. */
#include "config.h"

#include "events/rescue.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static const int signals[] = {SIGTERM, SIGXCPU, SIGINT,  SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2,
                              SIGALRM, SIGPIPE, SIGABRT, SIGFPE, SIGSEGV, SIGBUS,  SIGILL};
enum { SIGNALS = sizeof signals / sizeof *signals };

static struct sigaction earlier[SIGNALS];
static void (*rescue_function)(void);

static sigset_t all_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < SIGNALS; i++)
        sigaddset(&set, signals[i]);
    return set;
}

/* A GPU's driver has threads of its own. Only the main one knows whether it is in the middle of something. */
static void handle(int number)
{
    const int error = errno;
    const pid_t job = getpid();
    const int is_fault =
        number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL || number == SIGABRT;
    if (syscall(SYS_gettid) != job && !is_fault) {
        syscall(SYS_tgkill, job, job, number);
    } else {
        rescue_function();
        for (int i = 0; i < SIGNALS; i++)
            if (signals[i] == number)
                sigaction(number, &earlier[i], NULL);
        raise(number);
    }
    errno = error;
}

static void rescue_at_exit(void)
{
    madwarp_rescue_hold();
    rescue_function();
}

void madwarp_rescue_install(void (*rescue)(void))
{
    if (rescue_function)
        return;
    rescue_function = rescue;
    atexit(rescue_at_exit);
    const struct sigaction ours = {.sa_handler = handle, .sa_mask = all_signals(), .sa_flags = SA_RESTART};
    for (int i = 0; i < SIGNALS; i++)
        if (sigaction(signals[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &ours, NULL);
}

sigset_t madwarp_rescue_hold(void)
{
    const sigset_t held = all_signals();
    sigset_t before;
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

void madwarp_rescue_release(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}
