/* What the link step found in one P directory. It writes these tables as C, and madevent's hooks read them.
 */
#ifndef MADWARP_FORTRAN_IFACE_HOST_H
#define MADWARP_FORTRAN_IFACE_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* When the driver saves a COMMON block. Sets of roles are bit masks. */
typedef enum madwarp_role {
    MADWARP_ROLE_OTHER = 0, /* a library's own */
    MADWARP_ROLE_TRIAL = 1, /* with every trial: sample_put_point reads it */
    MADWARP_ROLE_EVENT = 2, /* with every trial that passes the cuts: the grids or the event record read it */
    MADWARP_ROLE_MERGING = 4, /* likewise, but only under MLM or CKKW */
    MADWARP_ROLE_BIAS = 8,    /* likewise, but only for a bias module that reads it */
    MADWARP_ROLE_AHEAD = 16,  /* only before a batch, to be able to roll it back */
    MADWARP_ROLE_SERVED = 32, /* never: it depends on matrix elements, so running ahead must not touch it */
    MADWARP_ROLE_FIXED = 64,  /* never: running ahead does not change it */
} madwarp_role;

/* A COMMON block, or a SAVEd variable that hook_list.h names. The address is NULL if it was not linked. */
typedef struct madwarp_host_block {
    const char *name;
    void *address;
    size_t size;
    madwarp_role role;
} madwarp_host_block;

/* The forms of SMATRIXn. */
typedef enum madwarp_form {
    MADWARP_FORM_UNKNOWN,
    MADWARP_FORM_RECYCLED,  /* sums the rows of its own NHEL, and draws one from RANMAR */
    MADWARP_FORM_FILTERED,  /* learns GOODHEL for each mirror, and draws from RANMAR */
    MADWARP_FORM_UNGROUPED, /* learns one GOODHEL, and draws from XRAN1 */
} madwarp_form;

typedef struct madwarp_host_matrix {
    const char *name;
    void (*stock)(double *momenta, double *answer);
    madwarp_form form;
    int polarised_beams; /* bit 0 and bit 1: the beams whose polarisation it applies */

    const struct madwarp_process *(*process)(void); /* NULL if there is no kernel */
    void (*parameters)(int ivec, double *values);
    const char *refusal; /* why there is none */

    int live_count;       /* recycled code only: the rows of its NHEL */
    const int *live_rows; /* [row][leg] */
} madwarp_host_matrix;

typedef struct madwarp_host_setting {
    const char *value, *origin;
} madwarp_host_setting;

typedef struct madwarp_host_table {
    const madwarp_host_block *blocks; /* ends with a NULL name */
    const madwarp_host_matrix *matrices;
    int matrix_count;
    const char *const *refusals;          /* by madwarp_feature: why it must stay off, or NULL */
    bool bias_reads_state;                /* blocks with the bias role must be saved */
    const madwarp_host_setting *settings; /* by madwarp_key, as they were without the environment */
} madwarp_host_table;

extern const madwarp_host_table madwarp_host;

/* The hook that each SMATRIXn calls. */
void madwarp_driver_matrix(int matrix, double *momenta, double *answer);

#define MADWARP_HOOK_MATRIX(name, index)                                                                     \
    void madwarp_stock_##name(double *momenta, double *answer);                                              \
    void name##_(double *momenta, double *answer)                                                            \
    {                                                                                                        \
        madwarp_driver_matrix(index, momenta, answer);                                                       \
    }

#endif
