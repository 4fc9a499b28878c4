/* What host.F offers: one subprocess of the directory's Fortran, set up as madevent would. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_HOST_H
#define MADWARP_CLI_CHECK_PROGRAM_HOST_H

enum { HOST_MOST_LEGS = 20 }; /* what HEL_BUFF holds */

typedef struct host_sizes {
    int legs;
    int incoming;
    int configs;
    int colour_flows; /* the most in the P directory */
    int ivec;         /* the entry of the couplings' arrays that is used */
    int filter_calls; /* after this many, unrecycled code has found its live helicities */
    double masses[HOST_MOST_LEGS];
} host_sizes;

void host_start(host_sizes *sizes);

/* The subprocess's diagram in a configuration, or 0. */
int host_channel(int config);

/* ICOLAMP has a row for each configuration, or in ungrouped output for each diagram. */
int host_colour_row(int config);
int host_allows_colour(int flow, int row);

/* GOODHEL, which only unrecycled code has. */
int host_helicity_lives(int helicity);

/* Multiplies the param_card's strong coupling, and updates the couplings that run with it. */
void host_scale_coupling(double factor);
void host_set_channel_strategy(int sde_strategy, double tmin_for_channel);
void host_set_collider_energy(double energy);

/* SMATRIX, with no channel weight if `config` is 0 and summed over helicities if `fixed_helicity` is 0. */
double host_evaluate(const double *momenta, int config, int fixed_helicity, double helicity_random);

/* What the last evaluation left. It names its helicity by `row` or by each leg's value; the other is zero. */
void host_outcome(int *row, int *leg_helicities, double *colour_weights);

#endif
