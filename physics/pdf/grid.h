/* MadGraph's built-in NNPDF 2.3 grids. */
#ifndef MADWARP_PHYSICS_PDF_GRID_H
#define MADWARP_PHYSICS_PDF_GRID_H

#include <stdbool.h>

/* Flavours are numbered as in madevent: 0 is the gluon, 1 to 6 are d u s c b t, and 7 is the photon. */
enum { MADWARP_PDF_XS = 100, MADWARP_PDF_SCALES = 60, MADWARP_PDF_FLAVOURS = 14, MADWARP_PDF_MEMBERS = 101 };
enum { MADWARP_PDF_LOWEST = -6, MADWARP_PDF_PHOTON = 7 };

/* Weak, because a directory that uses LHAPDF has none. */
extern struct {
    int flavours, xs, scales, last_member, member, has_photon;
    double alpha_s;
    double x[MADWARP_PDF_XS], log_x[MADWARP_PDF_XS];
    double q2[MADWARP_PDF_SCALES], log_q2[MADWARP_PDF_SCALES];
    double values[MADWARP_PDF_SCALES][MADWARP_PDF_XS][MADWARP_PDF_FLAVOURS][MADWARP_PDF_MEMBERS];
} nnpdf_ __attribute__((weak));

/* Flavours are interpolated four at a time, in groups that a subprocess tends to need together. */
enum {
    MADWARP_PDF_LANES = 4,
    MADWARP_PDF_GROUPS = 4,
    MADWARP_PDF_SLOTS = MADWARP_PDF_LANES * MADWARP_PDF_GROUPS
};

static inline int madwarp_pdf_slot(int flavour)
{
    static const signed char slots[] = {12, 2, 11, 10, 9, 8, 0, 4, 5, 6, 7, 1, 13, 3};
    return slots[flavour - MADWARP_PDF_LOWEST];
}

/* Gives a node of the compact copy its value. If nobody does, the copy is taken from madevent's own. */
void madwarp_pdf_grid_set(int x, int scale, int flavour, double value);

/* For when madevent has read a grid itself. */
void madwarp_pdf_grid_forget(void);

/* A point's place in the grid: what all flavours share. */
typedef struct madwarp_pdf_place {
    int first_x, first_scale;
    double x_distances[4], scale_distances[2]; /* from the point to the nodes around it */
} madwarp_pdf_place;

/* Outside the grid, that of the nearest point on its edge. */
void madwarp_pdf_grid_locate(double x, double scale, madwarp_pdf_place *place);

/* x f(x) for one group's slots. */
void madwarp_pdf_grid_interpolate(const madwarp_pdf_place *place, int group, double *values);

#endif
