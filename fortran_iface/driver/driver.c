/* The run-ahead driver. Stock SAMPLE_FULL stays in charge, and asks X_TO_F_ARG and DSIG for one trial after
 * another. When nothing is left to serve, the hook on X_TO_F_ARG makes a batch:
 *
 * 1. It runs those two stock routines ahead. Inside DSIG the matrix element, REWGT and the bias count as 1
 *    and UNWGT does nothing, so DSIG returns the parton luminosity. Each trial's state is recorded.
 * 2. The kernels evaluate the batch.
 * 3. The hooks serve the trials in order: they restore the state, multiply the factors as DSIGn does, and
 *    call the stock bias and UNWGT.
 *
 * From MadGraph 3.6, SAMPLE_FULL asks PASSCUTS between those two, and several routines take more arguments.
 * The hooks are declared with the most that any version has, and hand on what they got without reading it.
 *
 * A batch never reaches past the end of an iteration, where the grids change. */
#include "fortran_iface/driver/driver.h"

#include "base/counters.h"
#include "fortran_iface/driver/matrix.h"
#include "fortran_iface/driver/requests.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"
#include "fortran_iface/host/state.h"
#include "fortran_iface/standins/cuts.h"
#include "fortran_iface/standins/sampler.h"

#include <math.h>
#include <string.h>

typedef void phase_space_routine(int *ndim, int *iconfig, int *mincfig, int *maxcfig, int *invar,
                                 double *weight, double *x, double *p);
phase_space_routine x_to_f_arg_, madwarp_stock_x_to_f_arg;
double dsig_(double *p, double *weight, int *imode);
int passcuts_(double *p, int *vecsize_used);
double rewgt_(double *p, int *ivec), madwarp_stock_rewgt(double *p, int *ivec);
typedef double bias_routine(double *p, double *weight, int *numproc, int *ivec);
bias_routine custom_bias_, madwarp_stock_custom_bias;
typedef void unweighting_routine(double *p, double *weight, int *numproc, int *helicity, int *colour,
                                 int *ivec);
unweighting_routine unwgt_, madwarp_stock_unwgt;
void reset_cumulative_variable_(void), madwarp_stock_reset_cumulative_variable(void);

/* The limits on a batch, whatever the user asks for, keep a job's memory small. */
enum { MOST_EVENTS = 1 << 16, MOST_TRIALS = 1 << 19 };

/* SAMPLE_PUT_POINT also ends an iteration after this many trials an event, if more than a few had weight. */
enum { TRIALS_AN_EVENT = 200, FEW_EVENTS = 5 };

/* DSIGn drops a point whose weight is not below this. */
static const double ABSURD_WEIGHT = 1e199;

/* The arguments of X_TO_F_ARG. */
typedef struct request {
    int *ndim, *iconfig, *mincfig, *maxcfig, *invar;
    double *weight, *x, *p;
} request;

typedef struct trial {
    double weight; /* as DSIG leaves it */
    bool reaches_dsig;
    bool is_event; /* it may add to the integral, and has the next event record */
    char state[];
} trial;

typedef struct event {
    bool has_matrix_element;
    bool resets_integral; /* SMATRIXn has finished learning its helicities, and the iteration starts again */
    int numproc;
    madwarp_ticket ticket;
    double luminosity; /* with the sign of the chosen flavours, and the conversion to picobarns */
    double reweighting;
    double momenta[]; /* as DSIGn got them; then a copy of the state */
} event;

/* Records of one size. */
typedef struct records {
    char *bytes;
    size_t size, count, capacity, served;
} records;

static enum { DIRECT, RUNNING_AHEAD, SERVING } phase;
static size_t most_events;
static madwarp_driver_summary summary;
static bool has_reached_matrix_element, next_trial_is_direct;

static madwarp_state trial_state, event_state, batch_state;
static char *state_at_start, *state_at_end;
static records trials, events;
static int iteration;
static event *current_event;
static const trial *current_trial;
static bool batch_is_closed;

/* DSIG's own variables. Grouped output tallies subprocesses for the log, in arrays (2, MAXSPROC,
 * permutation); ungrouped output has a symmetry factor. */
static struct {
    madwarp_state tallies;
    char *tallies_at_start;
    double *sumwgt;
    int *numevts, *symconf, *nfact;
} locals;

static void *record_at(const records *list, size_t index)
{
    return list->bytes + index * list->size;
}

/* The record after the last, which counts only once `count` is raised. */
static void *spare_record(records *list)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1;
        list->bytes = madwarp_job_resize(list->bytes, list->capacity, list->size);
    }
    return record_at(list, list->count);
}

static size_t momenta_count(void)
{
    return 4 * (size_t)madwarp_dimensions.nexternal;
}

static char *state_of(event *record)
{
    return (char *)(record->momenta + momenta_count());
}

static size_t aligned(size_t size)
{
    return (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

/* MadGraph 3.6 has moved the tallies to COMMON. Where they cannot be found, they count each event as 1. */
static void find_locals(void)
{
    const size_t entries = 2 * (size_t)madwarp_dimensions.maxsproc * madwarp_dimensions.lmaxconfigs;
    double *both = madwarp_host_address("dsig_sumproc");
    locals.sumwgt = both ? both : madwarp_host_address("dsig.sumwgt");
    locals.numevts = both ? (int *)(both + entries) : madwarp_host_address("dsig.numevts");
    locals.symconf = madwarp_host_address(both ? "to_symconf" : "dsig.symconf");
    locals.nfact = madwarp_host.is_grouped ? NULL : madwarp_host_address("dsig.nfact");
    if (!locals.numevts || !locals.symconf)
        locals.sumwgt = NULL;
    if (locals.sumwgt) {
        madwarp_state_add(&locals.tallies, locals.sumwgt, entries * sizeof *locals.sumwgt);
        madwarp_state_add(&locals.tallies, locals.numevts, entries * sizeof *locals.numevts);
    }
    locals.tallies_at_start = madwarp_job_resize(NULL, 1, locals.tallies.size);
}

/* `x` and `p` are SAMPLE_FULL's own arrays, which it passes to every call. */
static void prepare(const request *arguments)
{
    const int *ickkw = madwarp_host_address("to_scale.ickkw");
    const bool merges = !ickkw || *ickkw != 0;
    madwarp_state_add_blocks(&trial_state, MADWARP_ROLE_TRIAL);
    madwarp_state_add(&event_state, arguments->x, sample_common_.invar * sizeof(double));
    madwarp_state_add(&event_state, arguments->p, momenta_count() * sizeof(double));
    madwarp_state_add_served_parts(&event_state, MADWARP_ROLE_EVENT | (merges ? MADWARP_ROLE_MERGING : 0));
    madwarp_state_add_blocks(&event_state, MADWARP_ROLE_KEPT);
    madwarp_state_add_blocks(&batch_state, MADWARP_ROLE_TRIAL | MADWARP_ROLE_EVENT | MADWARP_ROLE_MERGING |
                                               MADWARP_ROLE_KEPT | MADWARP_ROLE_AHEAD);
    madwarp_state_add(&batch_state, &madwarp_sampler_trials, sizeof madwarp_sampler_trials);
    find_locals();
    madwarp_requests_start();
    state_at_start = madwarp_job_resize(NULL, 1, batch_state.size);
    state_at_end = madwarp_job_resize(NULL, 1, event_state.size);
    trials.size = aligned(sizeof(trial) + trial_state.size);
    events.size = aligned(sizeof(event) + momenta_count() * sizeof(double) + event_state.size);
}

void madwarp_driver_start(size_t most)
{
    most_events = most < MOST_EVENTS ? most : MOST_EVENTS;
}

const madwarp_driver_summary *madwarp_driver_summarise(void)
{
    return &summary;
}

/* Stock code sets itself up during its first event, and fills DiscreteSampler's grids from the matrix
 * elements of the next few. */
static bool can_run_ahead(void)
{
    if (most_events == 0 || !has_reached_matrix_element || sample_common_.configs != 1)
        return false;
    if (madwarp_host.is_grouped && to_mc_grouped_subproc_ && !madwarp_host_grid_is_ready("grouped_processes"))
        return false;
    return (!to_matrix_.isum_hel || madwarp_host_grid_is_ready("Helicity")) && madwarp_requests_are_allowed();
}

/* Not every event will have a weight, so the iteration may go on for longer, but it cannot end sooner. */
static bool iteration_may_end(void)
{
    const long weighted = madwarp_host_non_zero() + (long)events.count;
    const long tried = sample_common_.kn + (long)trials.count;
    return weighted >= sample_common_.events ||
           (tried > TRIALS_AN_EVENT * (long)sample_common_.events && weighted > FEW_EVENTS);
}

static void run_trial(const request *arguments)
{
    double weight = *arguments->weight;
    event *record = current_event = spare_record(&events);
    record->has_matrix_element = record->resets_integral = false;
    madwarp_stock_x_to_f_arg(arguments->ndim, arguments->iconfig, arguments->mincfig, arguments->maxcfig,
                             arguments->invar, &weight, arguments->x, arguments->p);
    trial *outcome = spare_record(&trials);
    if (madwarp_host.has_vector_loop)
        to_cutsdone_[0] = to_cutsdone_[1] = false;
    outcome->reaches_dsig = !madwarp_host.has_vector_loop || madwarp_cuts_pass(arguments->p, &(int){1});
    if (outcome->reaches_dsig)
        record->luminosity = madwarp_cuts_dsig(arguments->p, &weight, &(int){0});

    trials.count++;
    outcome->weight = weight;
    /* A weight that is not finite counts as a point even when it is multiplied by zero. */
    outcome->is_event = record->has_matrix_element || (outcome->reaches_dsig && !isfinite(weight));
    madwarp_state_save(&trial_state, outcome->state);
    if (outcome->is_event) {
        madwarp_state_save(&event_state, state_of(record));
        events.count++;
    }
}

static void run_ahead(const request *arguments, size_t most_trials)
{
    const int nfact = locals.nfact ? *locals.nfact : 1;
    if (locals.nfact)
        *locals.nfact = 1;
    madwarp_state_save(&locals.tallies, locals.tallies_at_start);
    madwarp_requests_clear();
    trials.count = trials.served = events.count = events.served = 0;
    batch_is_closed = most_trials == 0;

    phase = RUNNING_AHEAD;
    while (!batch_is_closed) {
        run_trial(arguments);
        batch_is_closed |= trials.count == most_trials || events.count == most_events || iteration_may_end();
    }
    phase = DIRECT;

    madwarp_state_restore(&locals.tallies, locals.tallies_at_start);
    if (locals.nfact)
        *locals.nfact = nfact;
}

/* Where a request guessed SMATRIXn's random numbers wrongly, the batch is made again up to that trial, which
 * then runs alone. Nothing has been served by then. */
static void make_batch(const request *arguments)
{
    if (!state_at_start)
        prepare(arguments);
    madwarp_state_save(&batch_state, state_at_start);
    run_ahead(arguments, MOST_TRIALS);
    for (size_t miss; (miss = madwarp_requests_evaluate()) != MADWARP_NO_TRIAL;) {
        madwarp_state_restore(&batch_state, state_at_start);
        run_ahead(arguments, miss);
        next_trial_is_direct = true;
        summary.rolled_back++;
    }
    madwarp_state_save(&event_state, state_at_end);
    iteration = sample_common_.cur_it;
    summary.batches += trials.count > 0;
    summary.trials += (long)trials.count;
    summary.events += (long)events.count;
}

void x_to_f_arg_(int *ndim, int *iconfig, int *mincfig, int *maxcfig, int *invar, double *weight, double *x,
                 double *p)
{
    if (trials.served == trials.count && !next_trial_is_direct && can_run_ahead())
        make_batch(&(request){ndim, iconfig, mincfig, maxcfig, invar, weight, x, p});
    if (trials.served == trials.count) {
        next_trial_is_direct = false;
        madwarp_stock_x_to_f_arg(ndim, iconfig, mincfig, maxcfig, invar, weight, x, p);
        return;
    }
    if (sample_common_.cur_it != iteration)
        madwarp_job_fail("an iteration ended inside a batch: set MADWARP_NB_WARP and MADWARP_WARP_SIZE to 1, "
                         "and report this");
    phase = SERVING;
    current_trial = record_at(&trials, trials.served++);
    current_event = current_trial->is_event ? record_at(&events, events.served++) : NULL;
    madwarp_state_restore(&trial_state, current_trial->state);
    if (current_event)
        madwarp_state_restore(&event_state, state_of(current_event));
}

/* The next trial starts from what the last one left, even if that one failed the cuts. */
static void finish_trial(void)
{
    if (trials.served == trials.count && !current_event)
        madwarp_state_restore(&event_state, state_at_end);
}

int passcuts_(double *p, int *vecsize_used)
{
    if (phase != SERVING)
        return madwarp_cuts_pass(p, vecsize_used);
    if (!current_trial->reaches_dsig) {
        phase = DIRECT;
        finish_trial();
    }
    return current_trial->reaches_dsig;
}

static void unweight(double *p, double *weight, int *numproc, int *helicity, int *colour, int *ivec)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_EVENTS);
    madwarp_stock_unwgt(p, weight, numproc, helicity, colour, ivec);
    madwarp_phase_leave(outer);
}

static void tally(double value, double weight)
{
    int permutation = 1;
    while (permutation < locals.symconf[0] && locals.symconf[permutation] != *madwarp_host_iconfig())
        permutation++;
    const int entry =
        ((permutation - 1) * madwarp_dimensions.maxsproc + to_mirror_.iproc - 1) * 2 + to_mirror_.imirror - 1;
    locals.sumwgt[entry] += fabs(value * weight);
    locals.numevts[entry]++;
}

/* The factors are multiplied in DSIGn's order, so that the product has the same bits. */
static double serve_event(event *record, double weight)
{
    if (record->resets_integral)
        madwarp_stock_reset_cumulative_variable();
    madwarp_answer answer = madwarp_requests_serve(record->ticket);
    double value = answer.value * record->reweighting;
    const double bias = madwarp_stock_custom_bias(record->momenta, &value, &record->numproc, &(int){1});
    value = value * bias * (locals.nfact ? *locals.nfact : 1);
    if (!(value < ABSURD_WEIGHT)) {
        madwarp_job_log("Error in matrix element");
        return 0;
    }
    value *= record->luminosity;
    if (fabs(value) > 0)
        unweight(record->momenta, &(double){value * weight}, &record->numproc, &answer.helicity,
                 &answer.colour, &(int){1});
    if (value > 0 && locals.sumwgt)
        tally(value, weight);
    return value;
}

double dsig_(double *p, double *weight, int *imode)
{
    if (phase != SERVING)
        return madwarp_cuts_dsig(p, weight, imode);
    phase = DIRECT;
    *weight = current_trial->weight;
    const double value =
        current_event && current_event->has_matrix_element ? serve_event(current_event, *weight) : 0;
    finish_trial();
    return value;
}

void madwarp_driver_matrix(int matrix, const madwarp_call *call)
{
    if (phase != RUNNING_AHEAD) {
        has_reached_matrix_element = true;
        madwarp_matrix_now(matrix, call);
        return;
    }
    current_event->has_matrix_element = true;
    batch_is_closed = !madwarp_requests_add(matrix, call, trials.count, &current_event->ticket);
    *call->answer = 1;
}

double rewgt_(double *p, int *ivec)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_REWEIGHTING);
    const double factor = madwarp_stock_rewgt(p, ivec);
    madwarp_phase_leave(outer);
    if (phase != RUNNING_AHEAD)
        return factor;
    current_event->reweighting = factor;
    return 1;
}

double custom_bias_(double *p, double *weight, int *numproc, int *ivec)
{
    if (phase != RUNNING_AHEAD)
        return madwarp_stock_custom_bias(p, weight, numproc, ivec);
    memcpy(current_event->momenta, p, momenta_count() * sizeof *p);
    current_event->numproc = *numproc;
    return 1;
}

void unwgt_(double *p, double *weight, int *numproc, int *helicity, int *colour, int *ivec)
{
    if (phase != RUNNING_AHEAD)
        unweight(p, weight, numproc, helicity, colour, ivec);
}

/* This only makes the iteration longer, so the batch's end stays safe. */
void reset_cumulative_variable_(void)
{
    if (phase != RUNNING_AHEAD) {
        madwarp_stock_reset_cumulative_variable();
        return;
    }
    current_event->resets_integral = true;
    cut_efficiency_ = 0;
}
