/* The count that all stand-ins keep, and their part of a job's log. */
#ifndef MADWARP_FORTRAN_IFACE_STANDINS_STANDINS_H
#define MADWARP_FORTRAN_IFACE_STANDINS_STANDINS_H

#include "fortran_iface/host/job.h"

/* The calls that each stand-in has answered itself. */
extern long madwarp_standin_calls[MADWARP_FEATURE_COUNT];

static inline void madwarp_standin_served(madwarp_feature standin)
{
    madwarp_standin_calls[standin]++;
}

/* Writes to the log which stand-ins worked, and where the time went. */
void madwarp_standins_report(void);

#endif
