/* The toy's matrix element, and as much of madwarp.h as the driver calls. */
#include "bridge/measure.h"
#include "tests/driver/toy.h"

#include <string.h>

const int toy_helicities[HELICITIES][LEGS] = {{-1, -1, 1, 1}, {-1, 1, -1, 1}, {1, -1, 1, -1}, {1, 1, 1, 1}};

size_t toy_most_expected;

struct madwarp_bridge {
    int live[HELICITIES];
    double weights[HELICITIES];
};

toy_result toy_evaluate(const double *momenta, double coupling, int channel, const int *live)
{
    const double x = momenta[4 * 2 + 1], y = momenta[4 * 2 + 2];
    const double shapes[HELICITIES] = {1 + x, 2 - y, x > 0.85 ? 3 : 0, 0};
    toy_result result = {0};
    for (int row = 0; row < HELICITIES && y >= toy.vanishing; row++)
        result.sum += result.squares[row] = !live || live[row] ? coupling * shapes[row] : 0;
    result.channel_weight = result.sum == 0 ? MADWARP_NO_CHANNEL_WEIGHT : !channel ? 1 : (x + channel) / 4;
    result.colour_weights[0] = result.sum * y;
    result.colour_weights[1] = result.sum * (1 - y);
    return result;
}

int toy_choose_helicity(const toy_result *result, double random)
{
    double below = 0;
    for (int row = 0; row < HELICITIES; row++)
        if (random * result->sum < (below += result->squares[row]))
            return row + 1;
    return 0;
}

const char *madwarp_version(void)
{
    return "toy";
}

madwarp_bridge *madwarp_bridge_create(const madwarp_process *process G_GNUC_UNUSED,
                                      const char *backend G_GNUC_UNUSED, const char *precision G_GNUC_UNUSED,
                                      madwarp_error *error G_GNUC_UNUSED)
{
    return g_new0(madwarp_bridge, 1);
}

void madwarp_bridge_destroy(madwarp_bridge *bridge)
{
    g_free(bridge);
}

const char *madwarp_bridge_backend(const madwarp_bridge *bridge G_GNUC_UNUSED)
{
    return "toy";
}

const char *madwarp_bridge_notice(madwarp_bridge *bridge G_GNUC_UNUSED)
{
    return NULL;
}

void madwarp_bridge_expect(madwarp_bridge *bridge G_GNUC_UNUSED, size_t event_count)
{
    toy_most_expected = MAX(toy_most_expected, event_count);
}

void madwarp_bridge_expect_flops(madwarp_bridge *bridge G_GNUC_UNUSED, double flops)
{
    g_assert_cmpfloat(flops, ==, 0);
}

long madwarp_bridge_count(madwarp_bridge *bridge G_GNUC_UNUSED, madwarp_count what)
{
    static const long counts[] = {
        [MADWARP_COUNT_LEGS] = LEGS,          [MADWARP_COUNT_HELICITIES] = HELICITIES,
        [MADWARP_COUNT_COLOUR_FLOWS] = FLOWS, [MADWARP_COUNT_CHANNELS] = DIAGRAMS,
        [MADWARP_COUNT_PARAMETERS] = 1,       [MADWARP_COUNT_LANES] = 1};
    return counts[what];
}

const int *madwarp_bridge_helicity(const madwarp_bridge *bridge G_GNUC_UNUSED, int helicity)
{
    return helicity >= 1 && helicity <= HELICITIES ? toy_helicities[helicity - 1] : NULL;
}

int madwarp_bridge_set_helicities(madwarp_bridge *bridge, const int *live, const double *weights,
                                  madwarp_error *error G_GNUC_UNUSED)
{
    memcpy(bridge->live, live, sizeof bridge->live);
    memcpy(bridge->weights, weights, sizeof bridge->weights);
    return 0;
}

int madwarp_bridge_set_channel_strategy(madwarp_bridge *bridge G_GNUC_UNUSED, int sde_strategy G_GNUC_UNUSED,
                                        double tmin_for_channel G_GNUC_UNUSED,
                                        madwarp_error *error G_GNUC_UNUSED)
{
    return 0;
}

/* The toy's beams are unpolarised, so a helicity's weight is 0 or 1. */
int madwarp_bridge_evaluate(madwarp_bridge *bridge, const madwarp_batch *batch,
                            madwarp_error *error G_GNUC_UNUSED)
{
    for (size_t event = 0; event < batch->event_count; event++) {
        const int fixed = batch->fixed_helicities ? batch->fixed_helicities[event] : 0;
        int live[HELICITIES];
        for (int row = 0; row < HELICITIES; row++)
            live[row] = fixed ? row + 1 == fixed : bridge->live[row] && bridge->weights[row] != 0;
        const toy_result result =
            toy_evaluate(batch->momenta + event * 4 * LEGS,
                         batch->parameters[event * batch->parameter_stride], batch->channels[event], live);
        const int helicity = toy_choose_helicity(&result, batch->helicity_randoms[event]);
        batch->matrix_elements[event] =
            result.sum == 0 ? 0
                            : result.sum * result.channel_weight * (toy.fault == WRONG_VALUE ? 1.00001 : 1);
        batch->channel_weights[event] = result.channel_weight;
        batch->helicities[event] = toy.fault == WRONG_HELICITY ? helicity % HELICITIES + 1 : helicity;
        for (int flow = 0; flow < FLOWS; flow++)
            batch->colour_weights[event * FLOWS + flow] =
                result.colour_weights[toy.fault == WRONG_COLOURS ? FLOWS - 1 - flow : flow];
    }
    return 0;
}
