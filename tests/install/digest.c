/* Prints every bit of the example's g g > t t~ g on seeded events, so that builds and machines can be
 * compared. It needs neither GLib nor Fortran. Usage: digest BACKEND PRECISION */
#include <madwarp.h>

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { EVENTS = 101, LEGS = 5, FLOWS = 6, MOST_PARAMETERS = 16 };

static const double top_mass = 173;

const madwarp_process *madwarp_process_P2_gg_ttxg_1(void);

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}

/* Every fifth top goes along the beam. */
static void draw_momenta(uint64_t *state, int event, double p[LEGS][4])
{
    double beam = 0;
    for (int leg = 2; leg < LEGS; leg++) {
        double square = leg < 4 ? top_mass * top_mass : 0;
        for (int axis = 1; axis < 4; axis++) {
            p[leg][axis] = leg < 4 ? 800 * uniform(state) - 400 : -p[2][axis] - p[3][axis];
            if (leg == 2 && axis < 3 && event % 5 == 0)
                p[leg][axis] = 0;
            square += p[leg][axis] * p[leg][axis];
        }
        p[leg][0] = sqrt(square);
        beam += p[leg][0] / 2;
    }
    p[0][0] = p[0][3] = p[1][0] = beam;
    p[1][3] = -beam;
}

int main(int argc, char **argv)
{
    static double momenta[EVENTS][LEGS][4], parameters[EVENTS][MOST_PARAMETERS], randoms[2][EVENTS];
    static double squares[EVENTS], flows[EVENTS][FLOWS];
    static int channels[EVENTS], fixed[EVENTS], helicities[EVENTS], colours[EVENTS];
    madwarp_error error = {"usage: digest BACKEND PRECISION"};
    madwarp_bridge *bridge =
        argc == 3 ? madwarp_bridge_create(madwarp_process_P2_gg_ttxg_1(), argv[1], argv[2], &error) : NULL;
    uint64_t state = 1;
    for (int event = 0; bridge && event < EVENTS; event++) {
        draw_momenta(&state, event, momenta[event]);
        for (int i = 0; i < MOST_PARAMETERS && madwarp_bridge_parameter(bridge, i); i++)
            parameters[event][i] =
                strcmp(madwarp_bridge_parameter(bridge, i), "mdl_mt") == 0 ? top_mass : uniform(&state);
        randoms[0][event] = uniform(&state);
        randoms[1][event] = uniform(&state);
        channels[event] = event % 17;
        fixed[event] = event % 3 ? 0 : event % 33;
    }
    const madwarp_batch batch = {.size = sizeof batch,
                                 .event_count = EVENTS,
                                 .momenta = &momenta[0][0][0],
                                 .parameters = &parameters[0][0],
                                 .parameter_stride = MOST_PARAMETERS,
                                 .channels = channels,
                                 .fixed_helicities = fixed,
                                 .helicity_randoms = randoms[0],
                                 .colour_randoms = randoms[1],
                                 .matrix_elements = squares,
                                 .helicities = helicities,
                                 .colours = colours,
                                 .colour_weights = &flows[0][0]};
    if (!bridge || madwarp_bridge_evaluate(bridge, &batch, &error) != 0) {
        fprintf(stderr, "digest: %s\n", error.message);
        return 1;
    }
    for (int event = 0; event < EVENTS; event++)
        printf("%a %a %d %d\n", squares[event], flows[event][event % FLOWS], helicities[event],
               colours[event]);
    madwarp_bridge_destroy(bridge);
    return 0;
}
