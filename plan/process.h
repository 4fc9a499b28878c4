/* What an archive of compiled kernels holds for each process. Generated code includes this file. */
#ifndef MADWARP_PLAN_PROCESS_H
#define MADWARP_PLAN_PROCESS_H

#include <stddef.h>
#include <stdint.h>

/* Compiled kernels also hold all that codelet_headers in backends/local.am say about rows, places and a GPU's
 * work. A change to the meaning of any of those needs a new version. */
#define PROCESS_VERSION 4u

/* Runs once for each row. A row lists byte offsets into the scratch memory: the result's, then each
 * operand's. */
typedef void codelet_function(char *scratch, const uint32_t *rows, uint32_t row_count);

/* The directory's codelets, compiled for one backend, with currents in double or single precision. */
typedef struct codelet_set {
    const char *backend, *precision;
    const void *codelets; /* on a CPU, an array of pointers to codelet_function */
} codelet_set;

struct madwarp_process {
    uint32_t version;
    const char *name;
    const char *plan, *plan_end;
    const codelet_set *sets; /* ends with a NULL backend */
    const char *const *parameter_names;
};

#endif
