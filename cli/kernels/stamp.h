/* Checksums of the Fortran that kernels are made from. They miss a file that is included from another folder.
 */
#ifndef MADWARP_CLI_KERNELS_STAMP_H
#define MADWARP_CLI_KERNELS_STAMP_H

#include "cli/directory/directory.h"

#define STAMP_FILE "sources.ini"
#define STAMP_SOURCES "sources" /* the key file's group */

/* That of what all P directories share, and of what is this one's own. */
char *stamp_of_group(const directory *source, const char *group);

/* That checksum for each P directory, under its name. */
GKeyFile *stamp_of_directory(const directory *source);

#endif
