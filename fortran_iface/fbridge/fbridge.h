/* What stands behind cudacpp's fbridge entry points. They cannot return an error, so these functions print it
 * and end the program. */
#ifndef MADWARP_FORTRAN_IFACE_FBRIDGE_FBRIDGE_H
#define MADWARP_FORTRAN_IFACE_FBRIDGE_FBRIDGE_H

typedef void madwarp_smatrix(const double *p, const double *rhel, const double *rcol, const int *channel,
                             const int *ivec, double *ans, int *ihel, int *icol);

/* The subprocess that a program was linked for. */
typedef struct madwarp_fbridge_binding {
    const struct madwarp_process *(*process)(void);
    void (*copy_parameters)(int ivec, double *values);
    madwarp_smatrix *smatrix; /* NULL if the program lacks it */
    const char *precision;    /* unless the environment says */
} madwarp_fbridge_binding;

/* FBRIDGESEQUENCE's arrays. `channels` and `igraph` may be NULL. */
typedef struct madwarp_fbridge_arrays {
    const double *momenta, *gs, *helicity_randoms, *colour_randoms;
    const int *channels, *igraph;
    double *matrix_elements;
    int *helicities, *colours;
} madwarp_fbridge_arrays;

typedef struct madwarp_fbridge madwarp_fbridge;

madwarp_fbridge *madwarp_fbridge_create(const madwarp_fbridge_binding *binding, int event_count, int legs,
                                        int components);
void madwarp_fbridge_delete(madwarp_fbridge *self);

/* The first call finds the good helicities. `helicities_only` ends a call there. */
void madwarp_fbridge_sequence(madwarp_fbridge *self, const madwarp_fbridge_arrays *arrays,
                              int helicities_only);

/* `good` is -1 before the first sequence. */
void madwarp_fbridge_count_helicities(madwarp_fbridge *self, int *good, int *total);

#endif
