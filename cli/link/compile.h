/* `madwarp note COMMAND...`, through which an attached directory's makefiles compile. */
#ifndef MADWARP_CLI_LINK_COMPILE_H
#define MADWARP_CLI_LINK_COMPILE_H

#include "cli/support/failure.h"

/* Makes and notes the object of a compiler's command, which ends with NULL. Returns the compiler's status. */
int compile_object(char **words, GError **error);

#endif
