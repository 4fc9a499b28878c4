/* The YAML of LHAPDF's files: a flat map, whose values are scalars or lists of numbers. */
#ifndef MADWARP_EVENTS_PDF_FILES_METADATA_H
#define MADWARP_EVENTS_PDF_FILES_METADATA_H

#include "events/file/texts.h"

/* A member's metadata falls back on its set's, and that on lhapdf.conf. */
typedef struct madwarp_metadata {
    madwarp_texts keys, values;
    const struct madwarp_metadata *parent;
} madwarp_metadata;

/* Reads up to the line `---` or the end, and moves *text past that. The message does not name the file. */
int madwarp_metadata_parse(madwarp_metadata *metadata, madwarp_span *text, madwarp_error *error);
void madwarp_metadata_free(madwarp_metadata *metadata);

const char *madwarp_metadata_text(const madwarp_metadata *metadata, const char *key, const char *fallback);
/* NaN for a value that is no number. */
double madwarp_metadata_number(const madwarp_metadata *metadata, const char *key, double fallback);
/* Returns the length of the list, which is 0 for a value that is none. Free *numbers in either case. */
size_t madwarp_metadata_list(const madwarp_metadata *metadata, const char *key, double **numbers);

#endif
