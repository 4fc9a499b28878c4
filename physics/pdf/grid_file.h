/* The file of an NNPDF grid. It has a row for each node, of which a job needs about one in six. */
#ifndef MADWARP_PHYSICS_PDF_GRID_FILE_H
#define MADWARP_PHYSICS_PDF_GRID_FILE_H

#include "physics/pdf/grid.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A zeroed one has nothing left to read. */
typedef struct madwarp_pdf_file {
    FILE *stream;
    double alpha_s;
    bool has_photon;
    long first_row, row_length;      /* in bytes */
    uint64_t unread[MADWARP_PDF_XS]; /* one bit a scale */
} madwarp_pdf_file;

/* Reads the heading and the axes of a file of one member, whose rows all have one length. False if it has
 * more members, or anything else that is unusual. The stream stays the caller's. */
bool madwarp_pdf_file_open(madwarp_pdf_file *file, FILE *stream, madwarp_pdf_grid *grid);

/* Each reads the nodes that it has not read before, and is false if one of their rows is unusual. */
bool madwarp_pdf_file_read_around(madwarp_pdf_file *file, madwarp_pdf_grid *grid,
                                  const madwarp_pdf_place *place);
bool madwarp_pdf_file_read_all(madwarp_pdf_file *file, madwarp_pdf_grid *grid);

#endif
