/* What the link step found in one P directory. It writes these tables as C, and madevent's hooks read them.
 */
#ifndef MADWARP_FORTRAN_IFACE_HOST_HOST_H
#define MADWARP_FORTRAN_IFACE_HOST_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* From the top of the directory: a link to the log of the present run, which jobs append to. */
#define MADWARP_RUN_LOG_LINK "lib/madwarp/record"

/* Likewise: lines for the launch's console, which the first job to find them shows. */
#define MADWARP_NOTICE "lib/madwarp/notice"

/* The first of a run of MadGraph's releases that are alike to the hooks. releases.h has their table. */
typedef enum madwarp_release_name {
    MADWARP_RELEASE_2_6,
    MADWARP_RELEASE_3_6,
    MADWARP_RELEASE_3_7_1,
} madwarp_release_name;

/* When the driver saves a COMMON block. Sets of roles are bit masks. */
typedef enum madwarp_role {
    MADWARP_ROLE_OTHER = 0, /* a library's own */
    MADWARP_ROLE_TRIAL = 1, /* with every trial: sample_put_point reads it */
    MADWARP_ROLE_EVENT = 2, /* with every trial that passes the cuts: the grids or the event record read it */
    MADWARP_ROLE_MERGING = 4, /* likewise, but only under MLM or CKKW */
    MADWARP_ROLE_KEPT = 8,    /* likewise, and all of it: a user's routine, such as a bias, reads it */
    MADWARP_ROLE_AHEAD = 16,  /* only before a batch, to be able to roll it back */
    MADWARP_ROLE_SERVED = 32, /* never: it depends on matrix elements, so running ahead must not touch it */
    MADWARP_ROLE_FIXED = 64,  /* never: running ahead does not change it */
} madwarp_role;

/* A COMMON block, or a member or SAVEd variable that hook_list.h names. The address is NULL if it was not
 * linked. */
typedef struct madwarp_host_block {
    const char *name;
    void *address;
    size_t size;
    madwarp_role role;
} madwarp_host_block;

/* The arguments of one call of SMATRIXn. Before MadGraph 3.6 it has only the first two. */
typedef struct madwarp_call {
    double *momenta, *answer;
    double *helicity_random, *colour_random;
    int *channel, *ivec, *helicity, *colour;
} madwarp_call;

/* How an SMATRIXn knows which helicities to sum. */
typedef enum madwarp_form {
    MADWARP_FORM_RECYCLED,  /* the rows of its own NHEL */
    MADWARP_FORM_BY_MIRROR, /* it learns GOODHEL for each mirror, together with the other subprocesses */
    MADWARP_FORM_BY_ITSELF, /* it learns a column of GOODHEL that is its own */
} madwarp_form;

typedef struct madwarp_host_matrix {
    const char *name;
    void (*stock)(const madwarp_call *call); /* NULL if it is not hooked */
    madwarp_form form;
    int polarised_beams;     /* bit 0 and bit 1: the beams whose polarisation it applies */
    bool weighs_spin_states; /* that factor is multiplied by half the number of the beam's spin states */
    bool is_known;           /* it is a known routine, and not one that the user has vouched for */
    double limhel;           /* its PARAMETER of that name, if it has one */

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
    bool is_grouped; /* false under group_subprocesses False */
    bool is_trusted; /* the user has vouched for code that is not known */
    madwarp_release_name release;
    long warp_size, nb_warp;              /* as its vector.inc had them when it was compiled */
    const char *const *refusals;          /* by madwarp_feature: why it must stay off, or NULL */
    const madwarp_host_setting *settings; /* by madwarp_key, as they were without the environment */
} madwarp_host_table;

extern const madwarp_host_table madwarp_host;

/* What the hooks on SMATRIXn and SMATRIXn_MULTI call. The second gets the first entry of each array. */
void madwarp_driver_matrix(int matrix, const madwarp_call *call);
void madwarp_driver_warps(int matrix, const madwarp_call *first, int count);

#define MADWARP_HOOK_SCALAR_MATRIX(name, index)                                                              \
    void madwarp_stock_##name(double *momenta, double *answer);                                              \
    static void call_##name(const madwarp_call *call)                                                        \
    {                                                                                                        \
        madwarp_stock_##name(call->momenta, call->answer);                                                   \
    }                                                                                                        \
    void name##_(double *momenta, double *answer)                                                            \
    {                                                                                                        \
        madwarp_driver_matrix(index, &(madwarp_call){momenta, answer});                                      \
    }

#define MADWARP_HOOK_VECTOR_MATRIX(name, index)                                                              \
    void madwarp_stock_##name(double *, double *, double *, int *, int *, double *, int *, int *);           \
    static void call_##name(const madwarp_call *call)                                                        \
    {                                                                                                        \
        madwarp_stock_##name(call->momenta, call->helicity_random, call->colour_random, call->channel,       \
                             call->ivec, call->answer, call->helicity, call->colour);                        \
    }                                                                                                        \
    void name##_(double *p, double *rhel, double *rcol, int *channel, int *ivec, double *ans, int *ihel,     \
                 int *icol)                                                                                  \
    {                                                                                                        \
        madwarp_driver_matrix(index, &(madwarp_call){p, ans, rhel, rcol, channel, ivec, ihel, icol});        \
    }

/* The last argument is empty, or declares the IGRAPH that 3.7.1 passes, and a comma. */
#define MADWARP_HOOK_WARPS(name, index, ...)                                                                 \
    void name##_multi_(double *p, double *rhel, double *rcol, int *channels, __VA_ARGS__ double *out,        \
                       int *ihel, int *icol, int *used)                                                      \
    {                                                                                                        \
        madwarp_driver_warps(index, &(madwarp_call){p, out, rhel, rcol, channels, NULL, ihel, icol}, *used); \
    }

#endif
