/* Tells the files of madevent that madwarp was tested with from those that are edited or of another version.
 */
#ifndef MADWARP_CLI_LINK_SOURCES_H
#define MADWARP_CLI_LINK_SOURCES_H

#include "cli/attachment.h"
#include "cli/command.h"

/* The names of the feature's files that are not known ones, with commas between, or NULL if all are known.
 * Their contents are added to `checksum`. */
char *sources_unknown(const attachment *place, const char *group, madwarp_feature feature,
                      GChecksum *checksum);

/* Whether the statements of SMATRIXn are known ones, in each of the subprocess's files. If not, jobs
 * compare more points with the Fortran. */
gboolean sources_know_smatrix(const attachment *place, const subprocess *of);

/* `madwarp checksums DIR` prints the lines that known_sources.h lacks. */
command_function checksums_command;

#endif
