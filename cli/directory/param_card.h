/* Turns a directory's param_card into the Fortran assignments that its model includes. */
#ifndef MADWARP_CLI_DIRECTORY_PARAM_CARD_H
#define MADWARP_CLI_DIRECTORY_PARAM_CARD_H

#include "cli/directory/directory.h"

/* The text of param_card.inc. An entry that is missing, or that only a launch turns into a number (Auto,
 * scan), takes its value from param_card_default.dat, and its name is added to `defaulted`. */
char *param_card_assignments(const directory *source, GString *defaulted, GError **error);

#endif
