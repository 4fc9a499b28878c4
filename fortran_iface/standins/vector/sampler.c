/* The hook on GEN_MOM. Under madwarp_sampling=vector it hands out the trials of a warp one by one, and makes
 * the next warp when they run out, or when the grids or the channel have changed. A trial that fails a simple
 * cut is handed out without momenta.
 *
 * Before a job relies on a channel's mapping, stock GEN_MOM is fed the same uniform numbers, and must agree.
 */
#include "fortran_iface/standins/vector/sampler.h"

#include "base/counters.h"
#include "fortran_iface/host/channel.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/host/vegas.h"
#include "fortran_iface/standins/cuts.h"
#include "fortran_iface/standins/random.h"
#include "fortran_iface/standins/vector/card.h"

#include <fenv.h>

typedef void momenta_routine(int *channel, int *first_channel, int *last_channel, int *grids, double *weight,
                             double *variables, double (*momenta)[4]);
momenta_routine gen_mom_, madwarp_stock_gen_mom;

/* The comparison with stock uses trial numbers that no job reaches, so it leaves the job's own stream alone.
 */
enum { CHECKED_WARPS = 16 };
static const uint64_t FIRST_CHECKED_TRIAL = (uint64_t)1 << 63;

/* Rounding errors grow with the square of a boost, so even the right mapping deviates widely in a trial or
 * two. A wrong one does so in many. */
static const double LARGE_DEVIATION = 1e-4;
enum { MOST_LARGE_DEVIATIONS = 2 };

/* Stock marks a trial without momenta by this first energy. */
static const double NO_MOMENTA = -99;

/* Stock raises a weight of zero to a tiny floor, which lies below this. */
static const double NEGLIGIBLE_WEIGHT = 1e-90;

uint64_t madwarp_sampler_trials;

static enum { UNSTARTED, STOCK, VECTOR } sampling;
static madwarp_channel channel;
static madwarp_stream stream;
static madwarp_trials warp;
static long cut_count;
static struct {
    int channel, iteration;
    uint64_t first_trial;
} held;

/* Lanes that have failed compute with NaN, which must not trap or be reported when the job ends. */
static void make_warp(uint64_t first_trial, const madwarp_simple_cuts *cuts)
{
    fenv_t environment;
    feholdexcept(&environment);
    if (first_trial >= FIRST_CHECKED_TRIAL || !madwarp_card_makes(&warp, &channel, &stream, first_trial)) {
        madwarp_trials_draw(&warp, &stream, first_trial, madwarp_channel_variables(&channel));
        madwarp_trials_map(&warp, &channel);
    }
    if (cuts)
        cut_count += madwarp_trials_cut(&warp, cuts);
    fesetenv(&environment);
    held.first_trial = first_trial;
}

static void hand_out(int lane, double *weight, double *variables, double (*momenta)[4])
{
    *madwarp_host_iconfig() = held.channel;
    if (warp.weight[lane] == 0) {
        momenta[0][0] = NO_MOMENTA;
        return;
    }
    *weight *= warp.weight[lane];
    for (int variable = 0, count = madwarp_channel_variables(&channel); variable < count; variable++) {
        variables[variable] = warp.variables[variable][lane];
        to_lastbin_[variable] = warp.bins[variable][lane] + 1;
    }
    for (int leg = 0; leg < channel.legs; leg++)
        for (int component = 0; component < 4; component++)
            momenta[leg][component] = warp.momenta[madwarp_line(leg + 1)][component][lane];
    for (int beam = 0; beam < 2; beam++)
        momenta[channel.legs][beam] = to_collider_.x[beam] = warp.parton_x[beam][lane];
    to_cm_rap_.rapidity = warp.rapidity[lane];
}

/* The largest relative difference between a lane and stock's trial from the same numbers. */
static double deviation_from_stock(int lane, int *numbers[4])
{
    const int count = madwarp_channel_variables(&channel);
    double uniforms[MADWARP_SAMPLER_VARIABLES] = {0}, variables[4 * MADWARP_SAMPLER_LEGS], weight = 1;
    double momenta[MADWARP_SAMPLER_LEGS + 1][4];
    for (int draw = 0; draw < MADWARP_SAMPLER_VARIABLES; draw++)
        uniforms[draw] = draw < count ? warp.uniforms[draw][lane] : 0.5;
    madwarp_ranmar_script = uniforms;
    madwarp_stock_gen_mom(numbers[0], numbers[1], numbers[2], numbers[3], &weight, variables, momenta);
    madwarp_ranmar_script = NULL;
    const bool has_weight = momenta[0][0] > 0 && weight > NEGLIGIBLE_WEIGHT;
    if (!has_weight || warp.weight[lane] == 0)
        return has_weight || warp.weight[lane] > NEGLIGIBLE_WEIGHT;

    double worst = fabs(warp.weight[lane] / weight - 1);
    for (int leg = 0; leg < channel.legs; leg++)
        for (int component = 0; component < 4; component++) {
            const double ours = warp.momenta[madwarp_line(leg + 1)][component][lane];
            worst = fmax(worst, fabs(ours - momenta[leg][component]) / momenta[0][0]);
        }
    for (int variable = 0; variable < count; variable++)
        worst = fmax(worst, fabs(warp.variables[variable][lane] - variables[variable]) +
                                (warp.bins[variable][lane] + 1 != to_lastbin_[variable]));
    for (int beam = 0; beam < 2; beam++)
        worst = fmax(worst, fabs(warp.parton_x[beam][lane] / to_collider_.x[beam] - 1));
    return channel.incoming == 2 ? fmax(worst, fabs(warp.rapidity[lane] - to_cm_rap_.rapidity)) : worst;
}

static bool agrees_with_stock(int *numbers[4])
{
    int large = 0, weighted = 0;
    double logarithms = 0, worst = 0;
    fenv_t environment;
    feholdexcept(&environment);
    for (uint64_t index = 0; index < CHECKED_WARPS; index++) {
        make_warp(FIRST_CHECKED_TRIAL + index * MADWARP_SAMPLER_WARP, NULL);
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
            const double deviation = deviation_from_stock(lane, numbers);
            large += !(deviation < LARGE_DEVIATION);
            worst = fmax(worst, deviation);
            weighted += warp.weight[lane] > 0;
            logarithms += warp.weight[lane] > 0 ? log(deviation + 1e-16) : 0;
        }
    }
    madwarp_job_log(
        "vector sampling: %d trials with weight differ from stock's by %.1e typically, %.1e at most",
        weighted, exp(logarithms / weighted), worst);
    fesetenv(&environment);
    return large <= MOST_LARGE_DEVIATIONS;
}

static void take_channel(int *numbers[4])
{
    const bool is_new = *numbers[0] != held.channel;
    held.channel = *numbers[0];
    held.iteration = sample_common_.cur_it;
    held.first_trial = FIRST_CHECKED_TRIAL;
    madwarp_card_forget_channel();
    const char *refusal = madwarp_host_read_channel(&channel, held.channel, *numbers[1]);
    if (!refusal && is_new) {
        stream = madwarp_host_stream(held.channel);
        refusal = agrees_with_stock(numbers) ? NULL : "this genps.f maps it in another way";
    }
    if (refusal) {
        madwarp_job_warn(MADWARP_REMARK_STOCK, "channel %d keeps stock's sampling: %s", held.channel,
                         refusal);
        sampling = STOCK;
    }
}

static bool is_asked_for(void)
{
    return madwarp_job_uses(MADWARP_FEATURE_sampling) &&
           madwarp_settings_is(madwarp_job_settings(), MADWARP_KEY_SAMPLING, "vector");
}

static void sample(int *number, int *first_channel, int *last_channel, int *grids, double *weight,
                   double *variables, double (*momenta)[4])
{
    if (sampling == UNSTARTED) {
        sampling = is_asked_for() ? VECTOR : STOCK;
        /* Its first call sets up the peaks and the grids. */
        if (sampling == VECTOR)
            madwarp_stock_gen_mom(number, first_channel, last_channel, grids, &(double){1}, variables,
                                  momenta);
    }
    if (sampling == VECTOR && (*number != held.channel || sample_common_.cur_it != held.iteration))
        take_channel((int *[]){number, first_channel, last_channel, grids});
    if (sampling == STOCK) {
        madwarp_stock_gen_mom(number, first_channel, last_channel, grids, weight, variables, momenta);
        return;
    }
    const uint64_t trial = madwarp_sampler_trials++, lane = trial % MADWARP_SAMPLER_WARP;
    if (trial - lane != held.first_trial)
        make_warp(trial - lane, madwarp_cuts_simple());
    hand_out((int)lane, weight, variables, momenta);
}

void gen_mom_(int *number, int *first_channel, int *last_channel, int *grids, double *weight,
              double *variables, double (*momenta)[4])
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_SAMPLING);
    sample(number, first_channel, last_channel, grids, weight, variables, momenta);
    madwarp_phase_leave(outer);
}

double madwarp_sampler_expect(const char *backend, double trials)
{
    enum { FLOPS_A_LEG = 2000 };
    if (sampling != VECTOR)
        return 0;
    madwarp_card_offer(backend, trials);
    return trials * channel.legs * FLOPS_A_LEG;
}

void madwarp_sampler_report(void)
{
    if (is_asked_for() && sampling == UNSTARTED)
        madwarp_job_warn(MADWARP_REMARK_STOCK,
                         "the job keeps stock's sampling: calls of gen_mom cannot be redirected");
    if (madwarp_sampler_trials)
        madwarp_job_log("vector sampling: %llu trials", (unsigned long long)madwarp_sampler_trials);
    if (cut_count)
        madwarp_job_log("vector sampling: %ld of them cut in lockstep", cut_count);
    madwarp_card_report();
}
