/* The toy madevent. It declares its COMMON blocks and says what each release does by itself, as the Fortran
 * would, so that it also tests the hooks' view of both. */
#include "tests/driver/toy.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SUBPROCESSES = 2, MIRRORS = 2, MAXTRIES = 25, OWN_TRIES = 10, EVENTS = 600, ITERATIONS = 2 };
enum { VECSIZE = WARP_SIZE * NB_WARP, HEL_BUFF_LENGTH = 101, CHANNEL = 2 };

toy_case toy;
static bool is_hooked;
static toy_outcome outcome;

struct sample_common {
    double sum, unused[2];
    int dim, events, itm, kn, cur_it, invar, configs;
} sample_common_;
struct to_grid2 {
    double grid[2];
    int filled, non_zero;
} to_grid2_;
struct to_matrix {
    int isum_hel, multi_channel;
} to_matrix_;
struct to_mirror {
    int imirror, iproc;
} to_mirror_;
struct hel_picked {
    int helicity;
    double jacobian;
} hel_picked_;
struct to_amps {
    double amp2[DIAGRAMS], jamp2[FLOWS + 1];
} to_amps_;
struct to_mconfigs {
    int mapconfig[2], iconfig;
} to_mconfigs_ = {{1, CHANNEL}, 1};
char to_helicity_[HEL_BUFF_LENGTH];
int block_goodhel_[2 * (1 + HELICITIES)], to_sub_diag_[SUBPROCESSES] = {CHANNEL, 1}, to_cutsdone_[2],
                                          raset2_[2];
int to_mc_grouped_subproc_, to_determine_zero_hel_, cut_efficiency_, nb_hel_state_[2];
double to_polarization_[2] = {1, 1}, to_channel_strat_[2], to_unwgt_[2], to_cuts_[1], cl_val_[64],
       raset1_[100];

static double couplings[VECSIZE], flavour, xran1_state;
static int this_ntry[SUBPROCESSES][MIRRORS], nfact, xran1_seed;

typedef void phase_space_routine(int *, int *, int *, int *, int *, double *weight, double *x, double *p);
typedef double dsig_routine(double *p, double *weight, int *mode);
typedef void integration_routine(int *, int *, int *, int *, void *, int *, int *, int *vecsize_used);
typedef int cuts_routine(double *p, int *vecsize_used);
typedef double rewgt_routine(double *p, int *ivec);
typedef double bias_routine(double *p, double *weight, int *numproc, int *ivec);
typedef void unwgt_routine(double *p, double *weight, int *numproc, int *helicity, int *colour, int *ivec);
typedef void reset_routine(void);
typedef float xran1_routine(int *seed);
phase_space_routine x_to_f_arg_, madwarp_stock_x_to_f_arg;
dsig_routine dsig_, madwarp_stock_dsig;
integration_routine sample_full_, madwarp_stock_sample_full;
cuts_routine passcuts_, madwarp_stock_passcuts;
rewgt_routine rewgt_, madwarp_stock_rewgt;
bias_routine custom_bias_, madwarp_stock_custom_bias;
unwgt_routine unwgt_, madwarp_stock_unwgt;
reset_routine reset_cumulative_variable_, madwarp_stock_reset_cumulative_variable;
xran1_routine xran1_, madwarp_stock_xran1;
#define CALL(name) (is_hooked ? name##_ : madwarp_stock_##name)

void madwarp_host_read_dimensions(int *bounds), ranmar_(double *number);
void select_color_(const double *random, const double *jamp2, int *iconfig, const int *iproc, int *colour,
                   const int *ivec);
int sampler_status(const char *dimension, size_t length) __asm__("__discretesampler_MOD_ds_get_dim_status");

/* The link step's table is constant, and this one changes with the case. */
madwarp_host_table toy_table __asm__("madwarp_host");

/* In the order of host_dimensions.f. */
void madwarp_host_read_dimensions(int *bounds)
{
    const int values[] = {LEGS, 2, LEGS, 1, 2, 1, 1, MAXTRIES, DIAGRAMS, FLOWS, 1, SUBPROCESSES, 1, 1};
    memcpy(bounds, values, sizeof values);
}

int sampler_status(const char *dimension G_GNUC_UNUSED, size_t length G_GNUC_UNUSED)
{
    return 1;
}

static bool is_from_3_6(void)
{
    return toy.release != MADWARP_RELEASE_2_6;
}

static void write_number(double number)
{
    g_array_append_val(outcome.numbers, number);
}

static double next_uniform(double *state)
{
    return (*state = fmod(16807 * *state, 2147483647)) / 2147483647;
}

void ranmar_(double *number)
{
    *number = next_uniform(raset1_);
}

static double ranmar(void)
{
    return next_uniform(raset1_);
}

float madwarp_stock_xran1(int *seed)
{
    if (*seed < 0)
        xran1_state = -987654 * *seed;
    *seed = 1;
    return (float)(0.999 * next_uniform(&xran1_state));
}

void select_color_(const double *random, const double *jamp2, int *iconfig G_GNUC_UNUSED,
                   const int *iproc G_GNUC_UNUSED, int *colour, const int *ivec G_GNUC_UNUSED)
{
    *colour = jamp2[0] == 0 ? 0 : *random * (jamp2[1] + jamp2[2]) < jamp2[1] ? 1 : 2;
}

/* Returns the helicities to sum, and notes those that have weight while it is still learning. */
static const int *filter_helicities(int matrix, const double *momenta)
{
    if (toy.form == MADWARP_FORM_RECYCLED)
        return NULL;
    const bool by_mirror = toy.form == MADWARP_FORM_BY_MIRROR;
    const int columns = toy.is_grouped ? 2 : 1, column = by_mirror ? to_mirror_.imirror - 1 : matrix;
    int *goodhel = block_goodhel_ + columns + column * HELICITIES;
    const int tries = ++block_goodhel_[column], own_tries = ++this_ntry[matrix][to_mirror_.imirror - 1];
    if (tries == MAXTRIES + 1)
        CALL(reset_cumulative_variable)();
    if (tries > MAXTRIES && !(by_mirror && own_tries <= OWN_TRIES))
        return goodhel;
    for (int row = 0; row < HELICITIES; row++)
        goodhel[row] |= toy_evaluate(momenta, 1, 0, NULL).squares[row] > 0;
    return NULL;
}

static int draw_helicity(const toy_result *result, const madwarp_call *call)
{
    if (!toy.is_grouped)
        return toy_choose_helicity(result, CALL(xran1)(&xran1_seed));
    if (is_from_3_6())
        return toy_choose_helicity(result, *call->helicity_random);
    return result->sum == 0 ? 0 : toy_choose_helicity(result, ranmar());
}

static void smatrix(int matrix, const madwarp_call *call)
{
    const bool is_fixed = toy.picks_helicity && toy.form != MADWARP_FORM_RECYCLED;
    const int channel = is_from_3_6() ? *call->channel : to_sub_diag_[matrix];
    int picked[HELICITIES] = {0};
    picked[hel_picked_.helicity - 1] = true;
    const toy_result result =
        toy_evaluate(call->momenta, couplings[is_from_3_6() ? *call->ivec - 1 : 0], channel,
                     is_fixed ? picked : filter_helicities(matrix, call->momenta));
    const int helicity = is_fixed ? hel_picked_.helicity : draw_helicity(&result, call);
    *call->answer =
        result.sum == 0 ? 0 : result.sum * result.channel_weight * (is_fixed ? hel_picked_.jacobian : 1);
    to_amps_.jamp2[0] = FLOWS;
    memcpy(to_amps_.jamp2 + 1, result.colour_weights, sizeof result.colour_weights);
    if (is_from_3_6()) {
        *call->helicity = helicity;
        select_color_(call->colour_random, to_amps_.jamp2, NULL, NULL, call->colour, NULL);
        return;
    }
    const int *row = helicity ? toy_helicities[helicity - 1] : (const int[LEGS]){0};
    char text[2 * HEL_BUFF_LENGTH];
    snprintf(text, sizeof text, "%5d%5d%5d%5d%*s", row[0], row[1], row[2], row[3], HEL_BUFF_LENGTH, "");
    memcpy(to_helicity_, text, HEL_BUFF_LENGTH);
}

static void smatrix1(const madwarp_call *call)
{
    smatrix(0, call);
}

static void smatrix2(const madwarp_call *call)
{
    smatrix(1, call);
}

/* The mapping follows the iteration, as a grid that adapts does. */
void madwarp_stock_x_to_f_arg(int *ndim G_GNUC_UNUSED, int *iconfig G_GNUC_UNUSED, int *mincfig G_GNUC_UNUSED,
                              int *maxcfig G_GNUC_UNUSED, int *invar G_GNUC_UNUSED, double *weight, double *x,
                              double *p)
{
    x[0] = p[4 * 2 + 1] = pow(ranmar(), 1.0 / sample_common_.cur_it);
    x[1] = p[4 * 2 + 2] = ranmar();
    *weight *= 1 + x[0];
    if (toy.picks_helicity)
        hel_picked_ = (struct hel_picked){1 + (int)(HELICITIES * ranmar()), HELICITIES + x[1]};
}

int madwarp_stock_passcuts(double *p, int *vecsize_used G_GNUC_UNUSED)
{
    return p[4 * 2 + 1] > 0.3;
}

double madwarp_stock_rewgt(double *p, int *ivec G_GNUC_UNUSED)
{
    return 2 - p[4 * 2 + 1];
}

double madwarp_stock_custom_bias(double *p, double *weight, int *numproc, int *ivec G_GNUC_UNUSED)
{
    return *numproc + p[4 * 2 + 2] + *weight / 100;
}

void madwarp_stock_unwgt(double *p, double *weight, int *numproc, int *helicity, int *colour,
                         int *ivec G_GNUC_UNUSED)
{
    g_autofree char *hel_buff = g_strndup(to_helicity_, HEL_BUFF_LENGTH);
    const double numbers[] = {*weight,
                              p[4 * 2 + 1],
                              flavour,
                              *numproc,
                              to_mirror_.imirror,
                              is_from_3_6() ? (guint)*helicity : g_str_hash(hel_buff),
                              is_from_3_6() ? *colour : to_amps_.jamp2[1],
                              CALL(xran1)(&(int){1})};
    g_array_append_vals(outcome.numbers, numbers, G_N_ELEMENTS(numbers));
    outcome.events++;
}

void madwarp_stock_reset_cumulative_variable(void)
{
    sample_common_.sum = sample_common_.kn = to_grid2_.non_zero = 0;
}

static void choose_subprocess(void)
{
    if (toy.is_grouped)
        to_mirror_ = (struct to_mirror){1 + (ranmar() < 0.5), 1 + (ranmar() < 0.5)};
}

/* One flavour in ten has no luminosity, so that not every matrix element is followed by UNWGT. */
double madwarp_stock_dsig(double *p, double *weight, int *mode G_GNUC_UNUSED)
{
    if (!is_from_3_6() && !CALL(passcuts)(p, NULL))
        return 0;
    choose_subprocess();
    flavour = ranmar();
    couplings[0] = 1 + flavour;
    int matrix = to_mirror_.iproc - 1, numproc = matrix + 1, ivec = 1, helicity = 0, colour = 0;
    double value, helicity_random = ranmar(), colour_random = ranmar();
    const madwarp_call call =
        is_from_3_6()
            ? (madwarp_call){p,     &value,    &helicity_random, &colour_random, &to_sub_diag_[matrix],
                             &ivec, &helicity, &colour}
            : (madwarp_call){.momenta = p, .answer = &value};
    (is_hooked ? madwarp_driver_matrix : smatrix)(matrix, &call);
    value *= CALL(rewgt)(p, &ivec);
    const double bias = CALL(custom_bias)(p, &value, &numproc, &ivec);
    value = value * bias * nfact * (flavour < 0.1 ? 0 : flavour);
    if (value != 0)
        CALL(unwgt)(p, &(double){value * *weight}, &numproc, &helicity, &colour, &ivec);
    return value;
}

static void add_trial(double value)
{
    sample_common_.sum += value;
    sample_common_.kn++;
    to_grid2_.non_zero += value != 0;
}

static void run_one_trial(double *x, double *p)
{
    double weight = 1;
    CALL(x_to_f_arg)(NULL, NULL, NULL, NULL, NULL, &weight, x, p);
    const double value = is_from_3_6() && !CALL(passcuts)(p, NULL) ? 0 : CALL(dsig)(p, &weight, &(int){0});
    add_trial(value * weight);
}

static void run_warps(double *x)
{
    double p[VECSIZE][4 * LEGS] = {0}, values[VECSIZE], helicity_randoms[VECSIZE], colour_randoms[VECSIZE];
    int channels[VECSIZE], helicities[VECSIZE], colours[VECSIZE];
    choose_subprocess();
    const int matrix = to_mirror_.iproc - 1;
    for (int event = 0; event < VECSIZE; event++) {
        CALL(x_to_f_arg)(NULL, NULL, NULL, NULL, NULL, &(double){1}, x, p[event]);
        couplings[event] = 1 + ranmar();
        helicity_randoms[event] = ranmar();
        colour_randoms[event] = ranmar();
        channels[event] = 1 + event / WARP_SIZE % DIAGRAMS;
    }
    if (is_hooked)
        madwarp_driver_warps(matrix,
                             &(madwarp_call){p[0], values, helicity_randoms, colour_randoms, channels, NULL,
                                             helicities, colours},
                             VECSIZE);
    for (int event = 0; !is_hooked && event < VECSIZE; event++)
        smatrix(matrix,
                &(madwarp_call){p[event], &values[event], &helicity_randoms[event], &colour_randoms[event],
                                &channels[event], &(int){event + 1}, &helicities[event], &colours[event]});
    for (int event = 0; event < VECSIZE; event++) {
        if (values[event] != 0)
            CALL(unwgt)
        (p[event], &values[event], &to_mirror_.iproc, &helicities[event], &colours[event], NULL);
        add_trial(values[event]);
    }
}

void madwarp_stock_sample_full(int *ndim G_GNUC_UNUSED, int *ncall G_GNUC_UNUSED, int *itmax G_GNUC_UNUSED,
                               int *itmin G_GNUC_UNUSED, void *dsig G_GNUC_UNUSED, int *ninvar G_GNUC_UNUSED,
                               int *nconfigs G_GNUC_UNUSED, int *vecsize_used G_GNUC_UNUSED)
{
    double x[2] = {0}, p[4 * LEGS] = {0};
    for (; sample_common_.cur_it <= ITERATIONS; sample_common_.cur_it++) {
        madwarp_stock_reset_cumulative_variable();
        while (to_grid2_.non_zero < EVENTS)
            if (toy.uses_own_loop)
                run_warps(x);
            else
                run_one_trial(x, p);
        write_number(sample_common_.sum / sample_common_.kn);
    }
}

static const madwarp_process *process(void)
{
    return NULL;
}

static void copy_parameters(int ivec, double *values)
{
    values[0] = couplings[ivec - 1];
}

static void link_program(void)
{
    static const madwarp_host_block blocks[] = {
        {"hel_picked", &hel_picked_, sizeof hel_picked_, MADWARP_ROLE_TRIAL},
        {"subproc", &flavour, sizeof flavour, MADWARP_ROLE_EVENT},
        {"to_mirror", &to_mirror_, sizeof to_mirror_, MADWARP_ROLE_EVENT},
        {"raset1", raset1_, sizeof raset1_, MADWARP_ROLE_AHEAD},
        {"couplings", couplings, sizeof couplings, MADWARP_ROLE_AHEAD},
        {"dsig.nfact", &nfact, sizeof nfact, MADWARP_ROLE_OTHER},
        {"smatrix1.this_ntry", this_ntry[0], sizeof this_ntry[0], MADWARP_ROLE_OTHER},
        {"smatrix2.this_ntry", this_ntry[1], sizeof this_ntry[1], MADWARP_ROLE_OTHER},
        {0}};
    static const char *const refusals[MADWARP_FEATURE_COUNT];
    static madwarp_host_matrix matrices[SUBPROCESSES];
    for (int matrix = 0; matrix < SUBPROCESSES; matrix++)
        matrices[matrix] = (madwarp_host_matrix){.name = matrix ? "second" : "first",
                                                 .stock = matrix ? smatrix2 : smatrix1,
                                                 .form = toy.form,
                                                 .is_known = !toy.is_unknown,
                                                 .limhel = 1e-8,
                                                 .process = process,
                                                 .parameters = copy_parameters,
                                                 .live_count = HELICITIES - 1,
                                                 .live_rows = (const int *)toy_helicities};
    toy_table = (madwarp_host_table){.blocks = blocks,
                                     .matrices = matrices,
                                     .matrix_count = toy.is_grouped ? SUBPROCESSES : 1,
                                     .is_grouped = toy.is_grouped,
                                     .release = toy.release,
                                     .warp_size = toy.uses_own_loop ? WARP_SIZE : 1,
                                     .nb_warp = toy.uses_own_loop ? NB_WARP : 1,
                                     .refusals = refusals};
}

toy_outcome toy_run(const toy_case *wanted, bool with_hooks)
{
    toy = *wanted;
    is_hooked = with_hooks;
    outcome = (toy_outcome){.numbers = g_array_new(FALSE, FALSE, sizeof(double))};
    toy_most_expected = 0;
    link_program();
    sample_common_ = (struct sample_common){.events = EVENTS, .cur_it = 1, .invar = 2, .configs = 1};
    to_matrix_ = (struct to_matrix){toy.picks_helicity, true};
    to_mirror_ = (struct to_mirror){1, 1};
    hel_picked_ = (struct hel_picked){1, 1};
    memset(block_goodhel_, 0, sizeof block_goodhel_);
    memset(this_ntry, 0, sizeof this_ntry);
    nfact = toy.is_grouped ? 1 : 3;
    raset1_[0] = 12345;
    /* As in madevent, an ungrouped SMATRIX seeds XRAN1 again at its first call. */
    CALL(xran1)(&(int){-2});
    xran1_seed = -1;

    CALL(sample_full)(NULL, NULL, NULL, &(int){3}, NULL, NULL, NULL, &(int){toy.uses_own_loop ? VECSIZE : 1});
    outcome.iterations_foreseen = (double)toy_most_expected / EVENTS;
    write_number(ranmar());
    write_number(CALL(xran1)(&(int){1}));
    for (size_t i = toy.is_grouped ? 2 : 1; i < G_N_ELEMENTS(block_goodhel_); i++)
        write_number(block_goodhel_[i]);
    return outcome;
}
