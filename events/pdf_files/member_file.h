/* The file of one member of a PDF set, in the format `lhagrid1`. */
#ifndef MADWARP_EVENTS_PDF_FILES_MEMBER_FILE_H
#define MADWARP_EVENTS_PDF_FILES_MEMBER_FILE_H

#include "events/pdf_files/metadata.h"
#include "physics/pdf_sets/coupling.h"
#include "physics/pdf_sets/densities.h"

/* x f as it is in the file: subgrid by subgrid, each as [x][Q^2][flavour]. All zeros is an empty one, and its
 * memory is used again. */
typedef struct madwarp_member_table {
    double *values;
    size_t count, capacity;
} madwarp_member_table;

/* `text` is the whole file, with a null after it. `shape` and `coupling` start as zeros, and are to be freed
 * after a failure too. The message does not name the file. */
int madwarp_member_parse(madwarp_span text, const madwarp_metadata *set, madwarp_pdf_shape *shape,
                         madwarp_member_table *table, madwarp_coupling *coupling, madwarp_error *error);

/* member_coupling.c */
int madwarp_coupling_parse(const madwarp_metadata *metadata, madwarp_coupling *coupling,
                           madwarp_error *error);

/* Takes the logarithms. False unless the knots are positive and rise, but for thresholds if it may have them.
 */
bool madwarp_axis_complete(madwarp_axis *axis, bool has_thresholds);
void madwarp_axis_free(madwarp_axis *axis);

/* The first scale after the subgrid that starts at `first`. */
size_t madwarp_subgrid_end(const madwarp_axis *q2, size_t first);

#endif
