/* Sets of members of COMMON blocks, each written as outline.h says. */
#ifndef MADWARP_CLI_TRUST_ACCESSES_H
#define MADWARP_CLI_TRUST_ACCESSES_H

#include "cli/trust/program.h"

typedef struct accesses accesses;

accesses *accesses_new(void);
void accesses_free(accesses *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(accesses, accesses_free)

void accesses_add(accesses *self, const char *access);

/* What these routines read, or write. */
accesses *accesses_read_by(const GPtrArray *routines);
accesses *accesses_written_by(const GPtrArray *routines);

/* An access to the member, by a known routine if there is one; or NULL. */
const char *accesses_find_member(const program *in, const char *block, const char *member);

/* `names` are blocks, or members as block/name, with blanks between. */
accesses *accesses_named(const program *in, const char *names);

/* Whether the access may touch the memory of one in the set. It may if the two lay a block out differently.
 */
gboolean accesses_overlap(const accesses *self, const char *access);

/* The first of a routine's reads, or of its writes, that overlaps the set; or NULL. */
const char *accesses_first_read(const accesses *self, const routine *of);
const char *accesses_first_written(const accesses *self, const routine *of);

char *access_block(const char *access);
/* In bytes; -1 if that is not known, or the access is NULL. */
gint64 access_offset(const char *access);
/* "AMP2 of /TO_AMPS/" */
char *access_describe(const char *access);

#endif
