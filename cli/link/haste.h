/* Where jobs spend no time, optimising costs more than it saves. So madwarp compiles such files in *haste*,
 * with less optimisation than MadGraph's default asks for. The note of the object says so, and the link
 * compiles it again in full once the reason has gone. */
#ifndef MADWARP_CLI_LINK_HASTE_H
#define MADWARP_CLI_LINK_HASTE_H

#include "cli/cache/compilation.h"
#include "cli/directory/attachment.h"

/* In the environment of a make that is to compile in full. */
#define HASTE_FORBIDDEN "MADWARP_OPTIMISING"

gboolean haste_is_allowed(const madwarp_settings *settings);

/* The option to add to a compilation of the object at this path in the directory, or NULL. */
const char *haste_option(const compilation *of, const char *object, const madwarp_settings *settings);

/* Whether an object of this name may stay as haste has left it, given the verdicts on its P directory. */
gboolean haste_is_harmless(const char *name, GKeyFile *verdicts);

/* Makes each hasty object look out of date, so that stock's make compiles it again. */
void haste_expire_objects(const attachment *place);

#endif
