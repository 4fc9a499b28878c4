/* Finds the files that the command hands to compilers, whether it is installed or still in its build folder.
 */
#ifndef MADWARP_CLI_SUPPORT_INSTALLATION_H
#define MADWARP_CLI_SUPPORT_INSTALLATION_H

#include <glib.h>

/* A file of nobase_dist_pkgdata_DATA, by its path in the source tree; "" is the top. Free it with g_free().
 */
char *installation_source(const char *relative);

/* A file of the run time, such as libmadwarp.a or libmadwarp.so.0. */
char *installation_library(const char *name);

/* An archive of pkglib_LIBRARIES, or a program that is installed beside them. */
char *installation_archive(const char *name);

#endif
