/* PDG2PDF, as the `pdf` stand-in serves it. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_PDF_PDF_H
#define MADWARP_FORTRAN_IFACE_STANDINS_PDF_PDF_H

typedef double madwarp_density_routine(int *beam_type, int *pdg, int *beam, double *x, double *scale);
madwarp_density_routine pdg2pdf_;

#endif
