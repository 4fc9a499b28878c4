/* Where jobs spend no time, optimising costs more than it saves. So madwarp compiles such files with less
 * optimisation than MadGraph's default asks for. The note of the object says that it was reduced, and the
 * link compiles it again in full once the reason has gone. */
#ifndef MADWARP_CLI_LINK_OPTIMISATION_H
#define MADWARP_CLI_LINK_OPTIMISATION_H

#include "cli/cache/compilation.h"
#include "cli/directory/attachment.h"

/* In the environment of a make that is to compile in full. */
#define OPTIMISATION_IN_FULL "MADWARP_OPTIMISING"

gboolean optimisation_may_be_reduced(const madwarp_settings *settings);

/* Adds options to the command that compiles the object at this path in the directory, and returns whether it
 * has added any. */
gboolean optimisation_reduce(const compilation *of, const char *object, const madwarp_settings *settings,
                             GPtrArray *command);

/* Whether an object of this name may keep its reduced optimisation, given the verdicts on its P directory. */
gboolean optimisation_may_stay_reduced(const char *name, GKeyFile *verdicts);

/* Makes each such object look out of date, so that stock's make compiles it again. */
void optimisation_expire_reduced(const attachment *place);

#endif
