/* DSIG chooses a subprocess by its parton luminosity, and divides the trial's weight by the chance of that
 * choice. To find the luminosities it clusters the event for a scale, and then calls DSIGPROC for every
 * permutation, subprocess and mirror: a hundred calls of PDG2PDF in Drell-Yan with three jets.
 *
 * Under vector sampling those calls get estimates. Any that are positive give the same distributions, since
 * the chosen subprocess then computes its own scales and its own luminosity, in stock's code. */
#include "fortran_iface/standins/vector/choice.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/standins/cuts.h"
#include "fortran_iface/standins/discrete.h"
#include "fortran_iface/standins/pdf/pdf.h"
#include "fortran_iface/standins/vector/sampler.h"
#include "physics/sampling/luminosity.h"

typedef double subprocess_routine(double *legs, int *permutation, int *subprocess, int *mirror,
                                  int *permutations, int *diagrams, double *weight, int *mode);
subprocess_routine dsigproc_, madwarp_stock_dsigproc __attribute__((weak));

/* Values of DSIG's IMODE, and of a beam's LPP. */
enum { WHOLE_EVENT = 0, LUMINOSITY_ALONE = 4 };
enum { NO_PARTONS = 0, PROTON = 1 };

static struct {
    /* DSIG sets itself up during its first event, and probes its grid in the next few. */
    enum { BEFORE_FIRST_EVENT, PROBING, ON, OFF } state;
    bool is_in_trial;
    long trials;
    madwarp_luminosities luminosities;
} choice;

static double density(int beam, int parton, double x, double scale)
{
    int type = to_collider_.beam_types[beam];
    return type ? pdg2pdf_(&type, &parton, &(int){beam + 1}, &x, &scale) : 1;
}

/* From IDUP(leg, row, subprocess) of leshouche.inc, whose unused rows are zero. */
static bool read_flavours(void)
{
    const size_t legs = madwarp_dimensions.nexternal, rows = madwarp_dimensions.maxproc;
    const int subprocesses = madwarp_dimensions.maxsproc;
    const madwarp_host_block *table = madwarp_host_block_find("passcuts.idup");
    if (!table || table->size != legs * rows * subprocesses * sizeof(int))
        return false;
    madwarp_luminosities *self = &choice.luminosities;
    self->source = density;
    self->pairs = madwarp_job_resize(NULL, rows * subprocesses, sizeof *self->pairs);
    self->subprocess_count = subprocesses;
    self->values = madwarp_job_resize(NULL, subprocesses, sizeof *self->values);
    const int *types = to_collider_.beam_types;
    for (size_t row = 0; row < rows * subprocesses; row++) {
        const int *codes = (const int *)table->address + row * legs;
        if (codes[0] && !madwarp_luminosities_add(self, (int)(row / rows), types[0] ? codes[0] : 0,
                                                  types[1] ? codes[1] : 0))
            return false;
    }
    return true;
}

static bool is_covered(void)
{
    const int *types = to_collider_.beam_types;
    for (int beam = 0; beam < 2; beam++)
        if (types[beam] != PROTON && types[beam] != NO_PARTONS)
            return false;
    return madwarp_sampler_trials && madwarp_job_uses(MADWARP_FEATURE_pdf) && (types[0] || types[1]) &&
           !to_determine_zero_hel_ && read_flavours();
}

static bool is_on(void)
{
    if (choice.state == PROBING &&
        (!to_mc_grouped_subproc_ || madwarp_host_grid_is_ready("grouped_processes")))
        choice.state = is_covered() ? ON : OFF;
    return choice.state == ON;
}

/* A mirror exchanges the beams, but each parton keeps its x. So both have one luminosity. A scale that needs
 * no clustering has just been set, unless the release leaves scales to DSIGPROC. */
static void estimate_luminosities(const double *legs)
{
    const double estimate =
        madwarp_luminosity_scale((const momentum *)legs + 2, madwarp_dimensions.nexternal - 2);
    double scales[2];
    for (int beam = 0; beam < 2; beam++) {
        const double q2 = madwarp_host_release()->cuts_set_scales ? to_collider_.factorisation_q2[beam] : 0;
        scales[beam] = q2 > 0 ? sqrt(q2) : estimate;
    }
    madwarp_luminosities_update(&choice.luminosities, to_collider_.x, scales);
}

double madwarp_choice_dsig(double *legs, double *weight, int *mode)
{
    const madwarp_cuts_verdict verdict =
        *mode == WHOLE_EVENT && is_on() ? madwarp_cuts_without_scales(legs) : MADWARP_CUTS_UNDECIDED;
    if (verdict != MADWARP_CUTS_PASSED)
        return verdict == MADWARP_CUTS_FAILED ? 0 : madwarp_cuts_dsig(legs, weight, mode);
    estimate_luminosities(legs);
    choice.trials++;
    choice.is_in_trial = true;
    madwarp_discrete_expect_estimates(true);
    const double value = madwarp_stock_dsig(legs, weight, mode);
    madwarp_discrete_expect_estimates(false);
    choice.is_in_trial = false;
    return value;
}

/* DSIGPROC leaves a mirror's beams exchanged, and DSIG puts them back. */
static void exchange_beams(void)
{
    const double first = to_collider_.x[0];
    to_collider_.x[0] = to_collider_.x[1];
    to_collider_.x[1] = first;
    to_cm_rap_.rapidity = -to_cm_rap_.rapidity;
}

double dsigproc_(double *legs, int *permutation, int *subprocess, int *mirror, int *permutations,
                 int *diagrams, double *weight, int *mode)
{
    if (choice.is_in_trial && *mode == LUMINOSITY_ALONE) {
        if (*mirror == 2)
            exchange_beams();
        return choice.luminosities.values[*subprocess - 1];
    }
    /* Stock's loop would have left this set, which tells PASSCUTS that the resonances have passed. */
    if (choice.is_in_trial)
        to_cutsdone_.are_passed = true;
    if (choice.state == BEFORE_FIRST_EVENT && *mode != LUMINOSITY_ALONE)
        choice.state = PROBING;
    return madwarp_stock_dsigproc(legs, permutation, subprocess, mirror, permutations, diagrams, weight,
                                  mode);
}

void madwarp_choice_report(void)
{
    if (choice.trials)
        madwarp_job_log("vector sampling: %ld subprocesses chosen by estimated luminosities", choice.trials);
}
