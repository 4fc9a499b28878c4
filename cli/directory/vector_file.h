/* Source/vector.inc, which MadGraph 3.6 and later write from the run_card to size madevent's own loop. */
#ifndef MADWARP_CLI_DIRECTORY_VECTOR_FILE_H
#define MADWARP_CLI_DIRECTORY_VECTOR_FILE_H

#include "cli/directory/attachment.h"

/* Both are 0 where there is no such file. */
typedef struct vector_shape {
    long warp_size, nb_warp;
} vector_shape;

/* What the Fortran compiler reads now, and what MadGraph last wrote. */
vector_shape vector_file_shape(const attachment *place);
vector_shape vector_file_stock_shape(const attachment *place);

/* Makes the compiler read the shape that the driver in force needs. Objects built for another are removed. */
gboolean vector_file_update(const attachment *place, const madwarp_settings *settings, GError **error);

/* Puts back what MadGraph last wrote. */
gboolean vector_file_restore(const attachment *place, GError **error);

#endif
