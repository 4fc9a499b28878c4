/* Which speed-ups the source of a P directory's madevent shows to be safe. A sample of events can show a
 * difference but never its absence, so nothing here runs any. */
#ifndef MADWARP_CLI_TRUST_VERDICTS_H
#define MADWARP_CLI_TRUST_VERDICTS_H

#include "cli/directory/attachment.h"
#include "cli/trust/program.h"
#include "compiler/compiler.h"

/* In a P directory's ATTACHMENT_WORK: those of its last link. */
#define VERDICTS_FILE "verdicts.ini"

/* The end of a reason that a newer kernel may mend. */
#define STALE_OBJECT                                                                                         \
    "is not the routine that the kernel was read from: it is defined twice, or its object is out of date"

/* The verdicts are a key file. Its group `off` has the reason for each feature and subprocess that is off, by
 * name. The group `sources` has:
 *   digest    of all the routines that are not known
 *   trusted   whether `attach --trust` has accepted those
 *   kept      the COMMON blocks that the driver must keep for each event, beyond the usual */
GKeyFile *verdicts_reach(const attachment *place, const char *group, const program *of, GKeyFile *kernels,
                         compiler *reader);

/* Whether a hook can hand on the arguments of a routine, although that may not be a known one. It can for the
 * few without which no kernel runs, if they have as many as ever. */
gboolean verdicts_can_hook(const program *in, const routine *of);

/* Turns a feature or a subprocess off, unless `reason` is NULL or it is off already. Takes that over. */
void verdicts_refuse(GKeyFile *verdicts, const char *name, char *reason);

/* NULL if it is on. */
char *verdicts_reason(GKeyFile *self, const char *name);

/* Adds a line for each speed-up that is off, with its reason and its cost, unless the settings do without it
 * anyway or the array has that line. Kernels are left out. */
void verdicts_describe(GKeyFile *self, const madwarp_settings *settings, GPtrArray *lines);

/* What it costs that a subprocess stays in Fortran. */
extern const char verdicts_kernel_cost[];

#endif
