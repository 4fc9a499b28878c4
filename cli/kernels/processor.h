/* The instruction sets of the machine that runs the command. */
#ifndef MADWARP_CLI_KERNELS_PROCESSOR_H
#define MADWARP_CLI_KERNELS_PROCESSOR_H

#include <glib.h>

const char *processor_best_backend(void);

/* FALSE for a name that is no instruction set. */
gboolean processor_lacks(const char *name);

#endif
