/* Refuses a Fortran compiler whose objects the hooks cannot work with. */
#ifndef MADWARP_CLI_DIRECTORY_FORTRAN_COMPILER_H
#define MADWARP_CLI_DIRECTORY_FORTRAN_COMPILER_H

#include "cli/directory/directory.h"

/* `command` is a command line. One that cannot be run passes: the build will say so, if it is used. */
gboolean fortran_compiler_check(const char *command, GError **error);

/* The same for the compiler that the directory's make would choose now. */
gboolean fortran_compiler_check_directory(const directory *source, GError **error);

#endif
