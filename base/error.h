/* How the run time reports a failure to its caller. */
#ifndef MADWARP_BASE_ERROR_H
#define MADWARP_BASE_ERROR_H

#include "bridge/madwarp.h"

/* Writes the message into `error`, which may be NULL, and returns -1. */
int madwarp_error_set(madwarp_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
