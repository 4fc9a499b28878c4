/* MadGraph's built-in NNPDF 2.3 grids. */
#ifndef MADWARP_PHYSICS_PDF_GRID_H
#define MADWARP_PHYSICS_PDF_GRID_H

/* Flavours are numbered as in madevent: 0 is the gluon, 1 to 6 are d u s c b t, and 7 is the photon. */
enum { MADWARP_PDF_LOWEST = -6, MADWARP_PDF_PHOTON = 7, MADWARP_PDF_FLAVOURS = 14 };

/* The most nodes that a grid may have. */
enum { MADWARP_PDF_XS = 100, MADWARP_PDF_SCALES = 60 };

typedef struct madwarp_pdf_axes {
    double x[MADWARP_PDF_XS], log_x[MADWARP_PDF_XS];
    double q2[MADWARP_PDF_SCALES], log_q2[MADWARP_PDF_SCALES];
} madwarp_pdf_axes;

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

typedef double madwarp_pdf_lanes
    __attribute__((vector_size(MADWARP_PDF_LANES * sizeof(double)), aligned(32)));

/* One member of a set. */
typedef struct madwarp_pdf_grid {
    int xs, scales;
    madwarp_pdf_axes axes;
    /* The place of the last scale that was asked for, since both beams mostly have the same. Set its `q2` to
     * 0 when the axes change. */
    struct {
        double q2, log_q2;
        int first_node;
    } last_scale;
    madwarp_pdf_lanes values[MADWARP_PDF_GROUPS][MADWARP_PDF_SCALES][MADWARP_PDF_XS];
} madwarp_pdf_grid;

/* x f(x) at a node. */
static inline double *madwarp_pdf_grid_node(madwarp_pdf_grid *grid, int x, int scale, int flavour)
{
    const int slot = madwarp_pdf_slot(flavour);
    return (double *)&grid->values[slot / MADWARP_PDF_LANES][scale][x] + slot % MADWARP_PDF_LANES;
}

/* A point's place in the grid: what all flavours share. */
typedef struct madwarp_pdf_place {
    int first_x, first_scale;
    double x_distances[4], scale_distances[2]; /* from the point to the nodes around it */
} madwarp_pdf_place;

/* Outside the grid, that of the nearest point on its edge. */
void madwarp_pdf_grid_locate(madwarp_pdf_grid *grid, double x, double scale, madwarp_pdf_place *place);

/* x f(x) for one group's slots. */
void madwarp_pdf_grid_interpolate(const madwarp_pdf_grid *grid, const madwarp_pdf_place *place, int group,
                                  double *values);

#endif
