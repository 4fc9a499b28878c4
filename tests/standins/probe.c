/* Compares stand-ins with the routines that they replace, on arguments that a short job never reaches.
 * common.sh links it into a madevent, and it runs when the integration is over and everything is set up. */
#include "fortran_iface/host/vegas.h"
#include "fortran_iface/standins/pdf/nnpdf.h"
#include "fortran_iface/standins/random.h"
#include "fortran_iface/standins/standins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef double density(int *beam_type, int *pdg, int *beam, double *x, double *scale);
density pdg2pdf_, madwarp_stock_pdg2pdf;
void sample_get_x_(double *weight, double *x, int *variable, int *channel, double *lowest, double *highest);
void ranmar_(double *number);

void probe_after_report(void) __asm__("__wrap_madwarp_standins_report");
void report(void) __asm__("__real_madwarp_standins_report");

enum { CASES = 20000, MOST_RESULTS = 4 };

/* A case makes up its arguments from drand48(), and leaves what the routine gave. */
typedef void probe(double *results);

static int pick(int count)
{
    return (int)(drand48() * count);
}

static void parton_density(double *results)
{
    static const int codes[] = {21, 22, 1, 2, 3, 4, 5, 6, -1, -2, -3, -4, -5, -6};
    /* Nodes of the built-in grid; with LHAPDF, the quark masses at which its sets are cut. */
    const double node_x = &nnpdf_ ? nnpdf_.axes.x[pick(nnpdf_.xs)] : 1e-9;
    const double node_scale = &nnpdf_ ? sqrt(nnpdf_.axes.q2[pick(nnpdf_.scales)]) : pick(2) ? sqrt(2) : 4.75;
    const double xs[] = {pow(10, -11 * drand48()), drand48(), node_x, 0.1, 1, 0};
    const double scales[] = {pow(10, 8 * drand48() - 1), node_scale};
    double x = xs[pick(6)], scale = scales[pick(2)];
    int beam = 1 + pick(2);
    /* The stand-in has long settled who serves each beam, so stock's routine is called by its own name. */
    density *asked = madwarp_job_uses(MADWARP_FEATURE_pdf) ? pdg2pdf_ : madwarp_stock_pdg2pdf;
    for (int result = 0; result < MOST_RESULTS; result++)
        results[result] = asked(&(int){pick(2) ? 1 : -1}, &(int){codes[pick(14)]}, &beam, &x, &scale);
}

static double limit(const madwarp_bin *bins)
{
    const double limits[] = {drand48(), pow(10, -12 * drand48()),
                             fabs(bins[pick(madwarp_dimensions.ng)].upper_edge), 0, 1};
    return limits[pick(5)];
}

static void variable(double *results)
{
    const double peaks[][2] = {{0, 0},     {5e-5, 1.3e-6}, {0.3, 1e-12},
                               {-2, 1e-3}, {-15, 1e-4},    {drand48(), drand48()}};
    int number = 1 + pick(sample_common_.dim), channel = 1;
    while (madwarp_grid_number(1, channel) == 0)
        channel++;
    const int grid = madwarp_grid_number(number, channel), peak = pick(6);
    to_brietwigner_[grid - 1] = peaks[peak][0];
    to_brietwigner_[madwarp_dimensions.maxinvar + grid - 1] = peaks[peak][1];
    double lowest = limit(madwarp_grid_bins(grid)), highest = limit(madwarp_grid_bins(grid));
    const double uniform = 1e-9 + 0.999 * drand48();
    madwarp_ranmar_script = &uniform;
    results[0] = drand48();
    sample_get_x_(&results[0], &results[1], &number, &channel, &lowest, &highest);
    madwarp_ranmar_script = NULL;
    results[2] = to_lastbin_[number - 1];
}

static void random_numbers(double *results)
{
    for (int result = 0; result < MOST_RESULTS; result++)
        ranmar_(&results[result]);
}

static void compare(madwarp_feature standin, probe *run)
{
    static double results[2][CASES][MOST_RESULTS];
    const madwarp_host_block *state[] = {madwarp_host_block_find("raset1"),
                                         madwarp_host_block_find("raset2")};
    char saved[2][1024];
    const long before = madwarp_standin_calls[standin];
    memset(results, 0, sizeof results);
    for (int is_on = 0; is_on < 2; is_on++) {
        for (int block = 0; block < 2; block++)
            memcpy(is_on ? state[block]->address : saved[block], is_on ? saved[block] : state[block]->address,
                   state[block]->size);
        srand48(standin);
        madwarp_job_features[standin] = is_on;
        for (int index = 0; index < CASES; index++)
            run(results[is_on][index]);
    }
    int differing = 0;
    for (int index = 0; index < CASES; index++)
        for (int result = 0; result < MOST_RESULTS; result++) {
            const double stock = results[0][index][result], ours = results[1][index][result];
            if (stock != ours && !(isnan(stock) && isnan(ours)) && differing++ < 5)
                printf("probe: case %d gave %.17g for stock's %.17g\n", index, ours, stock);
        }
    printf("probe: %s: %d results differ, %ld calls served\n", madwarp_feature_name(standin), differing,
           madwarp_standin_calls[standin] - before);
}

void probe_after_report(void)
{
    report();
    compare(MADWARP_FEATURE_pdf, parton_density);
    compare(MADWARP_FEATURE_variables, variable);
    compare(MADWARP_FEATURE_random, random_numbers);
}
