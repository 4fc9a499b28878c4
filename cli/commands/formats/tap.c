/* Prints results in the Test Anything Protocol. */
#include "cli/commands/formats/tap.h"

#include "cli/support/progress.h"

void tap_report(tap *self, gboolean passed, const char *description)
{
    progress_clear();
    self->failures += !passed;
    g_print("%s %u - %s\n", passed ? "ok" : "not ok", ++self->count, description);
}

void tap_finish(const tap *self)
{
    g_print("1..%u\n", self->count);
}
