/* The events that wait for one kernel, and their results in the form that SMATRIXn leaves them. */
#include "fortran_iface/driver/queue.h"

#include "base/counters.h"
#include "base/error.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only in releases whose SMATRIXn returns its choices. Those before 3.7.1 do not read IVEC. */
void select_color_(const double *random, const double *jamp2, int *iconfig, const int *iproc, int *colour,
                   const int *ivec) __attribute__((weak));

enum { FIRST_CAPACITY = 16, HELICITY_WIDTH = 5 };

static const char *helicity_text(const madwarp_queue *queue, int row)
{
    return queue->helicity_texts + (size_t)row * MADWARP_HEL_BUFF_LENGTH;
}

/* What WRITE(HEL_BUFF, '(20I5)') gives, once for each row. */
static void write_helicity_texts(madwarp_queue *queue)
{
    queue->helicity_texts = madwarp_job_resize(NULL, queue->rows + 1, MADWARP_HEL_BUFF_LENGTH);
    memset(queue->helicity_texts, ' ', (queue->rows + 1) * MADWARP_HEL_BUFF_LENGTH);
    for (size_t row = 0; row <= queue->rows; row++) {
        const int *helicities = madwarp_bridge_helicity(queue->bridge, (int)row);
        for (size_t leg = 0; leg < queue->legs; leg++) {
            char *last =
                queue->helicity_texts + row * MADWARP_HEL_BUFF_LENGTH + (leg + 1) * HELICITY_WIDTH - 1;
            const int value = row ? helicities[leg] : 0;
            last[0] = (char)('0' + (value < 0 ? -value : value));
            last[-1] = value < 0 ? '-' : ' ';
        }
    }
}

/* POL is 1 for an unpolarised beam. Otherwise its sign is the favoured helicity, whose factor is its size. */
static double polarisation_factor(const madwarp_queue *queue, const int *helicities)
{
    const madwarp_host_matrix *matrix = queue->matrix;
    double factor = 1;
    for (int beam = 0; beam < madwarp_dimensions.nincoming; beam++) {
        const double pol = to_polarization_[beam];
        if (pol == 1 || !(matrix->polarised_beams >> beam & 1))
            continue;
        factor *= helicities[beam] == (signbit(pol) ? -1 : 1) ? fabs(pol) : 2 - fabs(pol);
        /* SMATRIXn has this factor only where it sums over helicities. */
        if (matrix->weighs_spin_states && !queue->fixes_helicity)
            factor *= nb_hel_state_[beam] / 2.0;
    }
    return factor;
}

/* Marks the rows that recycled code kept. They must come in the kernel's order, or one random number
 * would choose different helicities on the two sides. */
static bool find_recycled_rows(madwarp_queue *queue)
{
    const madwarp_host_matrix *matrix = queue->matrix;
    int found = 0;
    for (size_t row = 0; row < queue->rows; row++) {
        queue->live[row] = found < matrix->live_count &&
                           memcmp(madwarp_bridge_helicity(queue->bridge, (int)row + 1),
                                  matrix->live_rows + found * queue->legs, queue->legs * sizeof(int)) == 0;
        found += queue->live[row];
    }
    return found == matrix->live_count;
}

static madwarp_bridge *open_bridge(const madwarp_host_matrix *matrix, madwarp_error *reason)
{
    const madwarp_settings *settings = madwarp_job_settings();
    const madwarp_setting *backend = &settings->of[MADWARP_KEY_BACKEND];
    const madwarp_setting *precision = &settings->of[MADWARP_KEY_PRECISION];
    madwarp_bridge *bridge =
        madwarp_bridge_create(matrix->process(), backend->value, precision->value, reason);
    /* A node that is older than the machine that built the kernels can still use the Fortran. */
    if (!bridge && !(strcmp(backend->value, "auto") == 0 && strcmp(precision->value, "double") == 0))
        madwarp_job_fail("backend %s (%s) in precision %s (%s): %s. A launch builds the kernels that its own "
                         "settings ask for, and `madwarp attach --static` builds all",
                         backend->value, backend->origin, precision->value, precision->origin,
                         reason->message);
    return bridge;
}

madwarp_queue *madwarp_queue_open(const madwarp_host_matrix *matrix, madwarp_error *reason)
{
    madwarp_bridge *bridge = open_bridge(matrix, reason);
    if (!bridge)
        return NULL;
    madwarp_queue *queue = madwarp_job_resize(NULL, 1, sizeof *queue);
    *queue = (madwarp_queue){.matrix = matrix,
                             .bridge = bridge,
                             .legs = madwarp_bridge_count(bridge, MADWARP_COUNT_LEGS),
                             .rows = madwarp_bridge_count(bridge, MADWARP_COUNT_HELICITIES),
                             .flows = madwarp_bridge_count(bridge, MADWARP_COUNT_COLOUR_FLOWS),
                             .diagrams = madwarp_bridge_count(bridge, MADWARP_COUNT_CHANNELS),
                             .parameter_count = madwarp_bridge_count(bridge, MADWARP_COUNT_PARAMETERS),
                             .lanes = madwarp_bridge_count(bridge, MADWARP_COUNT_LANES),
                             .fixes_helicity = matrix->form != MADWARP_FORM_RECYCLED && to_matrix_.isum_hel};
    queue->live = madwarp_job_resize(NULL, queue->rows, sizeof *queue->live);
    queue->polarisation = madwarp_job_resize(NULL, queue->rows, sizeof *queue->polarisation);
    for (size_t row = 0; row < queue->rows; row++) {
        queue->live[row] = 1;
        queue->polarisation[row] = polarisation_factor(queue, madwarp_bridge_helicity(bridge, (int)row + 1));
    }
    write_helicity_texts(queue);

    int status = 0;
    if (matrix->form == MADWARP_FORM_RECYCLED && !find_recycled_rows(queue))
        status = madwarp_error_set(reason, "the helicities of its _optim.f are not those of its _orig.f");
    /* Ungrouped code weights channels by their amplitudes, whatever the run_card says. */
    if (status == 0 && madwarp_host.is_grouped)
        status = madwarp_bridge_set_channel_strategy(bridge, to_channel_strat_.sde_strat,
                                                     to_channel_strat_.tmin_for_channel, reason);
    if (status == 0)
        status = madwarp_bridge_set_helicities(bridge, queue->live, queue->polarisation, reason);
    if (status == 0)
        return queue;
    madwarp_queue_close(queue);
    return NULL;
}

void madwarp_queue_close(madwarp_queue *queue)
{
    if (!queue)
        return;
    madwarp_bridge_destroy(queue->bridge);
    void *const arrays[] = {queue->live,
                            queue->polarisation,
                            queue->helicity_texts,
                            queue->momenta,
                            queue->parameters,
                            queue->randoms,
                            queue->matrix_elements,
                            queue->colour_weights,
                            queue->channel_weights,
                            queue->channels,
                            queue->helicities,
                            queue->fixed_helicities,
                            queue->slots};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(queue);
}

void madwarp_queue_set_live(madwarp_queue *queue, const int *goodhel)
{
    for (size_t row = 0; row < queue->rows; row++)
        queue->live[row] = !goodhel || goodhel[row];
    madwarp_error error;
    if (madwarp_bridge_set_helicities(queue->bridge, queue->live, queue->polarisation, &error) != 0)
        madwarp_job_fail("%s: %s", queue->matrix->name, error.message);
}

static void grow(madwarp_queue *queue)
{
    const size_t events = queue->capacity = queue->capacity ? 2 * queue->capacity : FIRST_CAPACITY;
    queue->momenta = madwarp_job_resize(queue->momenta, events * 4 * queue->legs, sizeof(double));
    queue->parameters =
        madwarp_job_resize(queue->parameters, events * queue->parameter_count, sizeof(double));
    queue->randoms = madwarp_job_resize(queue->randoms, events, sizeof(double));
    queue->channel_weights = madwarp_job_resize(queue->channel_weights, events, sizeof(double));
    queue->matrix_elements = madwarp_job_resize(queue->matrix_elements, events, sizeof(double));
    queue->colour_weights = madwarp_job_resize(queue->colour_weights, events * queue->flows, sizeof(double));
    queue->channels = madwarp_job_resize(queue->channels, events, sizeof(int));
    queue->helicities = madwarp_job_resize(queue->helicities, events, sizeof(int));
    queue->fixed_helicities = madwarp_job_resize(queue->fixed_helicities, events, sizeof(int));
    queue->slots = madwarp_job_resize(queue->slots, events, sizeof *queue->slots);
}

static int number_of(const madwarp_queue *queue)
{
    return (int)(queue->matrix - madwarp_host.matrices) + 1;
}

int madwarp_queue_channel(const madwarp_queue *queue, const madwarp_call *call)
{
    if (madwarp_host_release()->takes_channel)
        return *call->channel;
    return madwarp_host.is_grouped ? to_sub_diag_[number_of(queue) - 1]
                                   : to_mconfigs_[*madwarp_host_iconfig()];
}

/* The entry of the arrays of couplings that holds the call's event. */
static int ivec_of(const madwarp_call *call)
{
    return madwarp_host_release()->has_event_arrays ? *call->ivec : 1;
}

/* SELECT_COLOR may change ICONFIG, and the rest of this trial must see that although its colour is not yet
 * known. So it is called now, with no colour flows to choose from. */
static void note_colour_state(const madwarp_queue *queue, const madwarp_call *call, madwarp_slot *notes)
{
    select_color_(call->colour_random, &(double){0}, madwarp_host_iconfig(), &(int){number_of(queue)},
                  &(int){0}, call->ivec);
    notes->colour_random = *call->colour_random;
    notes->iconfig = *madwarp_host_iconfig();
    notes->igraph = madwarp_host_igraphs()[1];
    notes->ivec = ivec_of(call);
}

size_t madwarp_queue_add(madwarp_queue *queue, const madwarp_call *call, double random)
{
    if (queue->count == queue->capacity)
        grow(queue);
    const size_t slot = queue->count++;
    memcpy(queue->momenta + slot * 4 * queue->legs, call->momenta, 4 * queue->legs * sizeof(double));
    queue->matrix->parameters(ivec_of(call), queue->parameters + slot * queue->parameter_count);
    queue->channels[slot] = madwarp_queue_channel(queue, call);
    queue->randoms[slot] = random;
    queue->fixed_helicities[slot] = hel_picked_.hel_picked;
    queue->slots[slot].jacobian = queue->fixes_helicity ? hel_picked_.hel_jacobian : 1;
    if (madwarp_host_release()->returns_choices)
        note_colour_state(queue, call, &queue->slots[slot]);
    return slot;
}

/* Under auto, batches may go back and forth, so only the first move is logged. */
static void log_changes(madwarp_queue *queue, const char *backend_before)
{
    const char *notice = madwarp_bridge_notice(queue->bridge),
               *backend = madwarp_bridge_backend(queue->bridge);
    if (notice)
        madwarp_job_log("%s: %s", queue->matrix->name, notice);
    if (queue->has_moved || strcmp(backend, backend_before) == 0)
        return;
    queue->has_moved = true;
    madwarp_job_log("%s: moved from %s to %s", queue->matrix->name, backend_before, backend);
}

void madwarp_queue_evaluate(madwarp_queue *queue, size_t first, size_t count)
{
    const madwarp_batch batch = {.size = sizeof batch,
                                 .event_count = count,
                                 .momenta = queue->momenta + first * 4 * queue->legs,
                                 .parameters = queue->parameters + first * queue->parameter_count,
                                 .parameter_stride = queue->parameter_count,
                                 .channels = queue->channels + first,
                                 .fixed_helicities =
                                     queue->fixes_helicity ? queue->fixed_helicities + first : NULL,
                                 .helicity_randoms = queue->randoms + first,
                                 .matrix_elements = queue->matrix_elements + first,
                                 .helicities = queue->helicities + first,
                                 .colour_weights = queue->colour_weights + first * queue->flows,
                                 .channel_weights = queue->channel_weights + first};
    madwarp_error error;
    const madwarp_phase outer = madwarp_phase_resume(MADWARP_PHASE_MATRIX);
    madwarp_phase_calls[MADWARP_PHASE_MATRIX] += (long)count;
    const char *before = madwarp_bridge_backend(queue->bridge);
    if (madwarp_bridge_evaluate(queue->bridge, &batch, &error) != 0)
        madwarp_job_fail("%s: %s", queue->matrix->name, error.message);
    log_changes(queue, before);
    madwarp_phase_leave(outer);
}

static int helicity_of(const madwarp_queue *queue, size_t slot)
{
    return queue->fixes_helicity ? queue->fixed_helicities[slot] : queue->helicities[slot];
}

double madwarp_queue_value(const madwarp_queue *queue, size_t slot)
{
    return queue->matrix_elements[slot] * queue->slots[slot].jacobian;
}

bool madwarp_queue_is_regular(const madwarp_queue *queue, size_t slot)
{
    return isfinite(queue->matrix_elements[slot]) && helicity_of(queue, slot) != 0 &&
           queue->channel_weights[slot] != MADWARP_NO_CHANNEL_WEIGHT;
}

static void fill_jamp2(const madwarp_queue *queue, size_t slot, double *jamp2)
{
    jamp2[0] = (double)queue->flows;
    memcpy(jamp2 + 1, queue->colour_weights + slot * queue->flows, queue->flows * sizeof *jamp2);
}

static int colour_of(const madwarp_queue *queue, size_t slot)
{
    madwarp_slot notes = queue->slots[slot];
    double jamp2[madwarp_dimensions.maxflow + 1];
    fill_jamp2(queue, slot, jamp2);
    int colour = 0, *igraph = madwarp_host_igraphs() + 1;
    const int present_igraph = *igraph;
    *igraph = notes.igraph;
    select_color_(&notes.colour_random, jamp2, &notes.iconfig, &(int){number_of(queue)}, &colour,
                  &notes.ivec);
    *igraph = present_igraph;
    return colour;
}

madwarp_answer madwarp_queue_deliver(const madwarp_queue *queue, size_t slot)
{
    if (madwarp_host_release()->returns_choices)
        return (madwarp_answer){madwarp_queue_value(queue, slot), helicity_of(queue, slot),
                                colour_of(queue, slot)};
    fill_jamp2(queue, slot, madwarp_host_jamp2());
    memcpy(to_helicity_, helicity_text(queue, helicity_of(queue, slot)), MADWARP_HEL_BUFF_LENGTH);
    return (madwarp_answer){madwarp_queue_value(queue, slot), 0, 0};
}

bool madwarp_queue_has_choices(const madwarp_queue *queue, size_t slot, madwarp_answer fortran)
{
    if (madwarp_host_release()->returns_choices)
        return fortran.helicity == helicity_of(queue, slot) && fortran.colour == colour_of(queue, slot);
    return memcmp(to_helicity_, helicity_text(queue, helicity_of(queue, slot)), MADWARP_HEL_BUFF_LENGTH) == 0;
}
