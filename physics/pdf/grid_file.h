/* The file of an NNPDF grid. It has a row for each node, of which a job needs only some. */
#ifndef MADWARP_PHYSICS_PDF_GRID_FILE_H
#define MADWARP_PHYSICS_PDF_GRID_FILE_H

#include "physics/pdf/grid.h"

#include <stdbool.h>

/* A zeroed one has nothing left to read. */
typedef struct madwarp_pdf_file {
    double alpha_s;
    bool has_photon;
    const char *unread[MADWARP_PDF_XS][MADWARP_PDF_SCALES]; /* each node's row, until it is read */
} madwarp_pdf_file;

/* Reads the heading and the axes of a file of one member, and finds its rows. False if it has more members,
 * or anything else that is unusual. The text must last while rows are read. */
bool madwarp_pdf_file_open(madwarp_pdf_file *file, const char *text, madwarp_pdf_grid *grid);

/* Each reads the nodes that it has not read before, and is false if one of their rows is unusual. */
bool madwarp_pdf_file_read_around(madwarp_pdf_file *file, madwarp_pdf_grid *grid,
                                  const madwarp_pdf_place *place);
bool madwarp_pdf_file_read_all(madwarp_pdf_file *file, madwarp_pdf_grid *grid);

#endif
