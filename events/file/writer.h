/* Writes a file beside its target, and renames it once it is whole, so that neither a kill nor a full disk
 * costs the file that was there. A name that ends in .gz is compressed, on several threads. The bytes depend
 * on the text alone: not on the threads, nor on the pieces in which it came. */
#ifndef MADWARP_EVENTS_FILE_WRITER_H
#define MADWARP_EVENTS_FILE_WRITER_H

#include "base/error.h"

#include <stddef.h>

#define MADWARP_CLOSING_TAG "</LesHouchesEvents>\n"

typedef struct madwarp_writer madwarp_writer;

madwarp_writer *madwarp_writer_open(const char *path, int threads, madwarp_error *error);
int madwarp_writer_add(madwarp_writer *self, const char *text, size_t length, madwarp_error *error);

/* Both free the writer. The first puts the file in its place, unless any write has failed. The second leaves
 * the target as it was, and takes NULL too. */
int madwarp_writer_finish(madwarp_writer *self, madwarp_error *error);
void madwarp_writer_abandon(madwarp_writer *self);

/* Removes the unfinished file of the writer that was opened last. A signal handler may call it. */
void madwarp_writer_remove_draft(void);

#endif
