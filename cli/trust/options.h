/* What the options with which an object was compiled mean for trust. */
#ifndef MADWARP_CLI_TRUST_OPTIONS_H
#define MADWARP_CLI_TRUST_OPTIONS_H

#include <glib.h>

/* Each takes the compiler's words, without its files. */

/* Whether the compiler may fuse or reorder arithmetic. */
gboolean options_round_freely(const char *const *command);

/* An option with which the same source means something else, such as -fdefault-real-8; or NULL. */
const char *options_changing_meaning(const char *const *command);

/* Whether every local variable is saved. */
gboolean options_save_all(const char *const *command);

#endif
