/* Prints results in the Test Anything Protocol. */
#ifndef MADWARP_CLI_COMMANDS_FORMATS_TAP_H
#define MADWARP_CLI_COMMANDS_FORMATS_TAP_H

#include <glib.h>

typedef struct tap {
    guint count, failures;
} tap;

void tap_report(tap *self, gboolean passed, const char *description);
void tap_finish(const tap *self);

#endif
