/* The run-ahead driver. Stock SAMPLE_FULL stays in charge, and asks X_TO_F_ARG and DSIG for one trial after
 * another. When nothing is left to serve, the hook on X_TO_F_ARG makes a batch:
 *
 * 1. It runs those two stock routines ahead. Inside DSIG the matrix element, REWGT and the bias count as 1
 *    and UNWGT does nothing, so DSIG returns the parton luminosity. Each trial's state is saved.
 * 2. The kernels evaluate the batch.
 * 3. The hooks serve the trials in order: they restore the state, multiply the factors as DSIGn does, and
 *    call the stock bias and UNWGT.
 *
 * In some releases SAMPLE_FULL asks PASSCUTS between those two, and several routines take more arguments. The
 * hooks are declared with the most that any release has, and hand on what they got without reading it.
 *
 * A batch never reaches past the end of an iteration, where the grids change. */
#include "fortran_iface/driver/driver.h"

#include "base/counters.h"
#include "fortran_iface/driver/entries.h"
#include "fortran_iface/driver/tallies.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/flavours.h"
#include "fortran_iface/standins/cuts.h"
#include "fortran_iface/standins/vector/choice.h"
#include "fortran_iface/standins/vector/sampler.h"
#include "plan/backends.h"

#include <math.h>
#include <stdlib.h>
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

/* A forecast looks no further ahead than this many iterations. */
enum { MOST_FORESEEN = 10 };

/* DSIGn drops a trial whose weight is not below this. */
static const double ABSURD_WEIGHT = 1e199;

/* Those of X_TO_F_ARG. */
typedef struct phase_space_arguments {
    int *ndim, *iconfig, *mincfig, *maxcfig, *invar;
    double *weight, *x, *p;
} phase_space_arguments;

typedef struct saved_trial {
    double weight; /* as DSIG leaves it */
    bool reaches_dsig;
    bool is_event; /* it may add to the integral, and the next saved event is its own */
    char state[];
} saved_trial;

typedef struct saved_event {
    bool has_matrix_element;
    bool resets_integral; /* SMATRIXn has finished learning its helicities, and the iteration starts again */
    int numproc;
    madwarp_ticket ticket;
    double luminosity; /* with the sign of the chosen flavours, and the conversion to picobarns */
    double reweighting;
    double momenta[]; /* as DSIGn got them; then a copy of the state */
} saved_event;

typedef struct driver {
    enum {
        DIRECT,        /* the hooks call stock's routines, and a matrix element is answered at once */
        RUNNING_AHEAD, /* step 1 */
        SERVING,       /* step 3, from X_TO_F_ARG to the end of that trial */
    } mode;
    madwarp_pipeline *pipeline;
    size_t most_events, events_on_gpu;
    int least_iterations;
    madwarp_driver_summary summary;
    bool has_reached_matrix_element, next_trial_is_direct;

    /* What is saved with each trial, with each event, and before each batch. */
    madwarp_state trial_state, event_state, batch_state;
    char *batch_state_at_start, *event_state_at_end;
    madwarp_tallies tallies;

    madwarp_entries trials, events;
    size_t served_trials, served_events;
    int iteration;
    bool batch_is_closed;
    const saved_trial *trial; /* the one being served */
    saved_event *event;       /* the one being made or served; NULL for a served trial that is no event */
} driver;

static size_t momenta_count(void)
{
    return 4 * (size_t)madwarp_dimensions.nexternal;
}

static char *state_of(saved_event *event)
{
    return (char *)(event->momenta + momenta_count());
}

/* `x` and `p` are SAMPLE_FULL's own arrays, which it passes to every call. */
static void choose_what_to_save(driver *self, const phase_space_arguments *arguments)
{
    const int *ickkw = madwarp_host_address("to_scale.ickkw");
    const unsigned merging = !ickkw || *ickkw != 0 ? MADWARP_ROLE_MERGING : 0;
    madwarp_state_add_blocks(&self->trial_state, MADWARP_ROLE_TRIAL);
    madwarp_state_add(&self->event_state, arguments->x, sample_common_.invar * sizeof(double));
    madwarp_state_add(&self->event_state, arguments->p, momenta_count() * sizeof(double));
    madwarp_state_add_served_parts(&self->event_state, MADWARP_ROLE_EVENT | merging);
    madwarp_state_add_blocks(&self->event_state, MADWARP_ROLE_KEPT);
    madwarp_state_add_blocks(&self->batch_state, MADWARP_ROLE_TRIAL | MADWARP_ROLE_EVENT |
                                                     MADWARP_ROLE_MERGING | MADWARP_ROLE_KEPT |
                                                     MADWARP_ROLE_AHEAD);
    madwarp_state_add(&self->batch_state, &madwarp_sampler_trials, sizeof madwarp_sampler_trials);
    madwarp_flavours_take_over(&self->batch_state);
    self->tallies = madwarp_tallies_find();
    self->batch_state_at_start = madwarp_job_resize(NULL, 1, self->batch_state.size);
    self->event_state_at_end = madwarp_job_resize(NULL, 1, self->event_state.size);
    self->trials = madwarp_entries_of_size(sizeof(saved_trial) + self->trial_state.size);
    self->events = madwarp_entries_of_size(sizeof(saved_event) + momenta_count() * sizeof(double) +
                                           self->event_state.size);
}

/* Stock code sets itself up during its first event, and fills DiscreteSampler's grids from the matrix
 * elements of the next few. */
static bool can_run_ahead(const driver *self)
{
    if (self->most_events == 0 || !self->has_reached_matrix_element || sample_common_.configs != 1)
        return false;
    if (madwarp_host.is_grouped && to_mc_grouped_subproc_ && !madwarp_host_grid_is_ready("grouped_processes"))
        return false;
    return (!to_matrix_.isum_hel || madwarp_host_grid_is_ready("Helicity")) &&
           madwarp_pipeline_takes_requests(self->pipeline);
}

/* Not every event will have a weight, so the iteration may go on for longer, but it cannot end sooner. */
static bool iteration_may_end(const driver *self)
{
    const long weighted = madwarp_host_non_zero() + (long)self->events.count;
    const long tried = sample_common_.kn + (long)self->trials.count;
    return weighted >= sample_common_.events ||
           (tried > TRIALS_AN_EVENT * (long)sample_common_.events && weighted > FEW_EVENTS);
}

/* The rest of this iteration, and those that the job must still run. Each is twice as long as the last. */
static double events_to_come(const driver *self)
{
    const double later = fmin(fmax(self->least_iterations - sample_common_.cur_it, 0), MOST_FORESEEN);
    const double events = sample_common_.events;
    return fmax(events - madwarp_host_non_zero(), 0) + events * (ldexp(2, (int)later) - 2);
}

static void foretell_work(const driver *self)
{
    const double events = events_to_come(self);
    const double trials = events * ((double)self->summary.trials + 1) / ((double)self->summary.events + 1);
    madwarp_pipeline_expect(
        self->pipeline, (size_t)events,
        madwarp_sampler_expect(madwarp_pipeline_summarise(self->pipeline).backend, trials));
}

static void run_trial(driver *self, const phase_space_arguments *arguments)
{
    double weight = *arguments->weight;
    saved_event *event = self->event = madwarp_entries_spare(&self->events);
    event->has_matrix_element = event->resets_integral = false;
    madwarp_stock_x_to_f_arg(arguments->ndim, arguments->iconfig, arguments->mincfig, arguments->maxcfig,
                             arguments->invar, &weight, arguments->x, arguments->p);
    saved_trial *trial = madwarp_entries_spare(&self->trials);
    trial->reaches_dsig = true;
    if (madwarp_host_release()->cuts_before_dsig) {
        to_cutsdone_.are_done = to_cutsdone_.are_passed = false;
        trial->reaches_dsig = madwarp_cuts_passcuts(arguments->p, &(int){1});
    }
    if (trial->reaches_dsig)
        event->luminosity = madwarp_choice_dsig(arguments->p, &weight, &(int){0});

    self->trials.count++;
    trial->weight = weight;
    /* A weight that is not finite stays so when it is multiplied by zero, and madevent then counts the trial.
     */
    trial->is_event = event->has_matrix_element || (trial->reaches_dsig && !isfinite(weight));
    madwarp_state_save(&self->trial_state, trial->state);
    if (trial->is_event) {
        madwarp_state_save(&self->event_state, state_of(event));
        self->events.count++;
    }
}

static void run_ahead(driver *self, const phase_space_arguments *arguments, size_t most_trials)
{
    madwarp_pipeline_clear(self->pipeline);
    self->trials.count = self->served_trials = self->events.count = self->served_events = 0;
    self->batch_is_closed = most_trials == 0;

    madwarp_tallies_suspend(&self->tallies);
    self->mode = RUNNING_AHEAD;
    while (!self->batch_is_closed) {
        run_trial(self, arguments);
        self->batch_is_closed |= self->trials.count == most_trials ||
                                 self->events.count == self->most_events || iteration_may_end(self);
    }
    self->mode = DIRECT;
    madwarp_tallies_resume(&self->tallies);
}

/* Where a request guessed SMATRIXn's random numbers wrongly, the batch is made again up to that trial, which
 * then runs alone. Nothing has been served by then. */
static void make_batch(driver *self, const phase_space_arguments *arguments)
{
    if (!self->batch_state_at_start)
        choose_what_to_save(self, arguments);
    if (self->events_on_gpu > self->most_events &&
        backend_is_gpu(madwarp_pipeline_summarise(self->pipeline).backend))
        self->most_events = self->events_on_gpu;
    madwarp_state_save(&self->batch_state, self->batch_state_at_start);
    madwarp_flavours_mark();
    run_ahead(self, arguments, MOST_TRIALS);
    foretell_work(self);
    for (size_t void_from; (void_from = madwarp_pipeline_evaluate(self->pipeline)) != MADWARP_NO_TRIAL;) {
        madwarp_state_restore(&self->batch_state, self->batch_state_at_start);
        madwarp_flavours_go_back();
        run_ahead(self, arguments, void_from);
        self->next_trial_is_direct = true;
        self->summary.rolled_back++;
    }
    madwarp_state_save(&self->event_state, self->event_state_at_end);
    self->iteration = sample_common_.cur_it;
    self->summary.batches += self->trials.count > 0;
    self->summary.trials += (long)self->trials.count;
    self->summary.events += (long)self->events.count;
}

static bool has_served_all(const driver *self)
{
    return self->served_trials == self->trials.count;
}

static void begin_serving(driver *self)
{
    if (sample_common_.cur_it != self->iteration)
        madwarp_job_fail("an iteration ended inside a batch: set MADWARP_NB_WARP and MADWARP_WARP_SIZE to 1, "
                         "and report this");
    self->mode = SERVING;
    self->trial = madwarp_entries_at(&self->trials, self->served_trials++);
    self->event = self->trial->is_event ? madwarp_entries_at(&self->events, self->served_events++) : NULL;
    madwarp_state_restore(&self->trial_state, self->trial->state);
    if (self->event)
        madwarp_state_restore(&self->event_state, state_of(self->event));
}

/* The next batch must start from what the last trial of this one left, even if that trial failed the cuts. */
static void end_serving(driver *self)
{
    self->mode = DIRECT;
    if (has_served_all(self) && !self->event)
        madwarp_state_restore(&self->event_state, self->event_state_at_end);
}

static void unweight(double *p, double *weight, int *numproc, int *helicity, int *colour, int *ivec)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_EVENTS);
    madwarp_stock_unwgt(p, weight, numproc, helicity, colour, ivec);
    madwarp_phase_leave(outer);
}

/* The factors are multiplied in DSIGn's order, so that the product has the same bits. */
static double serve_event(driver *self, saved_event *event, double weight)
{
    if (event->resets_integral)
        madwarp_stock_reset_cumulative_variable();
    madwarp_answer answer = madwarp_pipeline_serve(self->pipeline, event->ticket);
    double value = answer.value * event->reweighting;
    const double bias = madwarp_stock_custom_bias(event->momenta, &value, &event->numproc, &(int){1});
    value = value * bias * madwarp_tallies_symmetry_factor(&self->tallies);
    if (!(value < ABSURD_WEIGHT)) {
        madwarp_job_log("Error in matrix element");
        return 0;
    }
    value *= event->luminosity;
    if (fabs(value) > 0)
        unweight(event->momenta, &(double){value * weight}, &event->numproc, &answer.helicity, &answer.colour,
                 &(int){1});
    if (value > 0)
        madwarp_tallies_add(&self->tallies, value * weight);
    return value;
}

/* The Fortran passes no context to the hooks below, so they find the job's one driver here. */
static driver job;

void madwarp_driver_start(madwarp_pipeline *pipeline, size_t most_events)
{
    job =
        (driver){.pipeline = pipeline, .most_events = most_events < MOST_EVENTS ? most_events : MOST_EVENTS};
}

void madwarp_driver_enlarge_on_gpu(size_t most_events)
{
    job.events_on_gpu = most_events;
}

void madwarp_driver_expect(int least_iterations)
{
    job.least_iterations = least_iterations;
}

madwarp_driver_summary madwarp_driver_stop(void)
{
    const madwarp_driver_summary summary = job.summary;
    madwarp_state_clear(&job.trial_state);
    madwarp_state_clear(&job.event_state);
    madwarp_state_clear(&job.batch_state);
    madwarp_tallies_clear(&job.tallies);
    free(job.batch_state_at_start);
    free(job.event_state_at_end);
    free(job.trials.bytes);
    free(job.events.bytes);
    job = (driver){0};
    return summary;
}

void x_to_f_arg_(int *ndim, int *iconfig, int *mincfig, int *maxcfig, int *invar, double *weight, double *x,
                 double *p)
{
    if (has_served_all(&job) && !job.next_trial_is_direct && can_run_ahead(&job))
        make_batch(&job, &(phase_space_arguments){ndim, iconfig, mincfig, maxcfig, invar, weight, x, p});
    if (!has_served_all(&job)) {
        begin_serving(&job);
        return;
    }
    job.next_trial_is_direct = false;
    madwarp_stock_x_to_f_arg(ndim, iconfig, mincfig, maxcfig, invar, weight, x, p);
}

int passcuts_(double *p, int *vecsize_used)
{
    if (job.mode != SERVING)
        return madwarp_cuts_passcuts(p, vecsize_used);
    if (!job.trial->reaches_dsig)
        end_serving(&job);
    return job.trial->reaches_dsig;
}

double dsig_(double *p, double *weight, int *imode)
{
    if (job.mode != SERVING)
        return madwarp_choice_dsig(p, weight, imode);
    /* A bias may call hooked routines itself, and must get stock's. */
    job.mode = DIRECT;
    *weight = job.trial->weight;
    const double value =
        job.event && job.event->has_matrix_element ? serve_event(&job, job.event, *weight) : 0;
    end_serving(&job);
    return value;
}

void madwarp_driver_matrix(int matrix, const madwarp_call *call)
{
    if (job.mode == RUNNING_AHEAD) {
        job.event->has_matrix_element = true;
        job.batch_is_closed =
            !madwarp_pipeline_request(job.pipeline, matrix, call, job.trials.count, &job.event->ticket);
        *call->answer = 1;
    } else if (job.pipeline) {
        job.has_reached_matrix_element = true;
        madwarp_pipeline_answer(job.pipeline, matrix, call);
    } else {
        madwarp_host.matrices[matrix].stock(call);
    }
}

void madwarp_driver_warps(int matrix, const madwarp_call *first, int count)
{
    if (!job.pipeline)
        madwarp_job_fail("%s was asked for a warp of events outside SAMPLE_FULL: run `madwarp detach`",
                         madwarp_host.matrices[matrix].name);
    madwarp_pipeline_answer_warps(job.pipeline, matrix, first, count);
}

double rewgt_(double *p, int *ivec)
{
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_REWEIGHTING);
    /* REWGT sets the beams' flavours in the last graph that was clustered, or else in the channel's. */
    madwarp_flavours_keep(madwarp_host_igraphs()[1]);
    madwarp_flavours_keep(*madwarp_host_iconfig());
    const double factor = madwarp_stock_rewgt(p, ivec);
    madwarp_phase_leave(outer);
    if (job.mode != RUNNING_AHEAD)
        return factor;
    job.event->reweighting = factor;
    return 1;
}

double custom_bias_(double *p, double *weight, int *numproc, int *ivec)
{
    if (job.mode != RUNNING_AHEAD)
        return madwarp_stock_custom_bias(p, weight, numproc, ivec);
    memcpy(job.event->momenta, p, momenta_count() * sizeof *p);
    job.event->numproc = *numproc;
    return 1;
}

void unwgt_(double *p, double *weight, int *numproc, int *helicity, int *colour, int *ivec)
{
    if (job.mode != RUNNING_AHEAD)
        unweight(p, weight, numproc, helicity, colour, ivec);
}

/* Starting the integral again only makes the iteration longer, so the batch still ends within it. */
void reset_cumulative_variable_(void)
{
    if (job.mode != RUNNING_AHEAD) {
        madwarp_stock_reset_cumulative_variable();
        return;
    }
    job.event->resets_integral = true;
    cut_efficiency_ = 0;
}
