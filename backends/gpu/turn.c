/* The turn is a name among Linux's abstract sockets, to which nothing connects. That needs no file, holds for
 * the whole node, and ends with the process that has it. */
#include "backends/gpu/turn.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

bool gpu_turn_take(gpu_turn *self, const char *vendor)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "madwarp opens %s", vendor);
    self->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* Where there are no such sockets, it is always our turn. */
    if (self->socket < 0 || bind(self->socket, (const struct sockaddr *)&name, sizeof name) == 0 ||
        errno != EADDRINUSE)
        return true;
    gpu_turn_end(self);
    return false;
}

void gpu_turn_end(gpu_turn *self)
{
    if (self->socket >= 0)
        close(self->socket);
    self->socket = -1;
}
