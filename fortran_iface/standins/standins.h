/* What the hook on SAMPLE_FULL owes the stand-ins and the counters. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_STANDINS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_STANDINS_H

/* Writes to the log which stand-ins worked, and where the time went. */
void madwarp_standins_report(void);

#endif
