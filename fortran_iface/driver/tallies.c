#include "fortran_iface/driver/tallies.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <math.h>
#include <stdlib.h>

/* SUMWGT and NUMEVTS are arrays (mirror, subprocess, permutation). They are local to DSIG, or else side by
 * side in COMMON /DSIG_SUMPROC/. SYMCONF holds the number of permutations that the job's channel has, and
 * then the configuration of each. */
enum { MIRRORS = 2 };

madwarp_tallies madwarp_tallies_find(void)
{
    const size_t entries = MIRRORS * (size_t)madwarp_dimensions.maxsproc * madwarp_dimensions.lmaxconfigs;
    double *both = madwarp_host_address("dsig_sumproc");
    madwarp_tallies self = {.sumwgt = both ? both : madwarp_host_address("dsig.sumwgt"),
                            .numevts = both ? (int *)(both + entries) : madwarp_host_address("dsig.numevts"),
                            .symconf = madwarp_host_address(both ? "to_symconf" : "dsig.symconf"),
                            .nfact = madwarp_host.is_grouped ? NULL : madwarp_host_address("dsig.nfact")};
    if (!self.numevts || !self.symconf)
        self.sumwgt = NULL;
    if (self.sumwgt) {
        const size_t used = MIRRORS * (size_t)madwarp_dimensions.maxsproc * self.symconf[0];
        madwarp_state_add(&self.arrays, self.sumwgt, used * sizeof *self.sumwgt);
        madwarp_state_add(&self.arrays, self.numevts, used * sizeof *self.numevts);
    }
    self.saved_arrays = madwarp_job_resize(NULL, 1, self.arrays.size);
    return self;
}

void madwarp_tallies_clear(madwarp_tallies *self)
{
    madwarp_state_clear(&self->arrays);
    free(self->saved_arrays);
}

void madwarp_tallies_suspend(madwarp_tallies *self)
{
    self->saved_nfact = madwarp_tallies_symmetry_factor(self);
    if (self->nfact)
        *self->nfact = 1;
    madwarp_state_save(&self->arrays, self->saved_arrays);
}

void madwarp_tallies_resume(madwarp_tallies *self)
{
    madwarp_state_restore(&self->arrays, self->saved_arrays);
    if (self->nfact)
        *self->nfact = self->saved_nfact;
}

void madwarp_tallies_add(const madwarp_tallies *self, double weight)
{
    if (!self->sumwgt)
        return;
    int permutation = 1;
    while (permutation < self->symconf[0] && self->symconf[permutation] != *madwarp_host_iconfig())
        permutation++;
    const int subprocess = (permutation - 1) * madwarp_dimensions.maxsproc + to_mirror_.iproc - 1;
    const int entry = subprocess * MIRRORS + to_mirror_.imirror - 1;
    self->sumwgt[entry] += fabs(weight);
    self->numevts[entry]++;
}
