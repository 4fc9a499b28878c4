/* Preloaded into a job, this sends it the signal SIGNAL_NUMBER when it has printed SIGNAL_AFTER. So two
 * programs are stopped at the same point of their work. */
#define _GNU_SOURCE

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int fd, const void *buf, size_t n)
{
    const ssize_t written = syscall(SYS_write, fd, buf, n);
    const char *words = getenv("SIGNAL_AFTER"), *number = getenv("SIGNAL_NUMBER");
    if (words && number && fd == STDOUT_FILENO && memmem(buf, n, words, strlen(words)))
        raise((int)strtol(number, NULL, 10));
    return written;
}
