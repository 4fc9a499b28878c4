/* Fixed-form Fortran as text, for code that looks for a pattern in it and does not run it. */
#ifndef MADWARP_CLI_DIRECTORY_FORTRAN_TEXT_H
#define MADWARP_CLI_DIRECTORY_FORTRAN_TEXT_H

#include <glib.h>

/* The file's statements, one a line, in lower case and without comments or blanks; NULL if unreadable. */
char *fortran_text_statements(const char *path);

/* Takes over `text`, and drops what the regular expression matches in any case. ^ starts each line. */
char *fortran_text_without(char *text, const char *pattern);

#endif
