/* `madwarp link COMMAND...`, which a P directory's makefile runs in place of the command that links madevent.
 */
#ifndef MADWARP_CLI_LINK_LINK_H
#define MADWARP_CLI_LINK_LINK_H

#include "cli/support/failure.h"

/* Runs stock's `command` in the present P directory, with the hooks and kernels added. It ends with NULL. */
gboolean link_madevent(char **command, GError **error);

/* Runs stock's command as it is, once no object that it names is one that was compiled with reduced
 * optimisation against the present settings. */
gboolean link_stock_program(char **command, GError **error);

#endif
