/* The choice of subprocess under vector sampling. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_CHOICE_H
#define MADWARP_FORTRAN_IFACE_STANDINS_VECTOR_CHOICE_H

/* DSIG, for the driver, which has the hook on it. */
double madwarp_choice_dsig(double *legs, double *weight, int *mode);

/* Says in the log how many subprocesses were chosen by estimates. */
void madwarp_choice_report(void);

#endif
