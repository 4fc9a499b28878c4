/* The subprocess that one harness program examines. `madwarp check` and `madwarp bench` write its definition.
 */
#ifndef MADWARP_CLI_CHECK_PROGRAM_SUBJECT_H
#define MADWARP_CLI_CHECK_PROGRAM_SUBJECT_H

#include "madwarp.h"

typedef struct harness_subject {
    const char *name;
    const madwarp_process *(*process)(void); /* NULL if the subprocess stays in Fortran */
    void (*copy_parameters)(int ivec, double *values);
    int recycled_count;             /* 0 if the Fortran is not recycled */
    const int *recycled_helicities; /* [row][leg] */
    unsigned frame_id;              /* madevent's FRAME_ID when the Fortran was recycled */
} harness_subject;

extern const harness_subject subject;

#endif
