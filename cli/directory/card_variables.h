/* MadGraph makes a Fortran variable of each key of the run_card that it does not know. Such a variable
 * breaks the build when its key leaves the card or changes its type, and no Fortran reads madwarp's. */
#ifndef MADWARP_CLI_DIRECTORY_CARD_VARIABLES_H
#define MADWARP_CLI_DIRECTORY_CARD_VARIABLES_H

#include "cli/directory/attachment.h"

/* Takes those of madwarp's keys out of Source/run.inc and Source/run_card.inc. */
gboolean card_variables_remove(const attachment *place, GError **error);

#endif
