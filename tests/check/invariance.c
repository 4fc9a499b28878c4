/* Prints a process's matrix element at seeded points, beside its value in a random Lorentz frame.
 *
 *     invariance MASS... NAME=VALUE...
 *
 * There is one mass for each leg. Parameters that are not named get random values. PROCESS is a macro. */
#include "cli/check/program/points.h"
#include "madwarp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS = 50, MOST_PARAMETERS = 100 };

const madwarp_process *PROCESS(void);

static double parameter(const char *name, char **arguments, point_source *source)
{
    for (; *arguments; arguments++)
        if (strncmp(*arguments, name, strlen(name)) == 0 && (*arguments)[strlen(name)] == '=')
            return strtod(*arguments + strlen(name) + 1, NULL);
    return 0.5 + points_random(source);
}

static double evaluate(madwarp_bridge *bridge, const double *momenta, const double *parameters)
{
    double value = 0;
    const madwarp_batch batch = {.size = sizeof batch,
                                 .event_count = 1,
                                 .momenta = momenta,
                                 .parameters = parameters,
                                 .matrix_elements = &value};
    return madwarp_bridge_evaluate(bridge, &batch, NULL) == 0 ? value : NAN;
}

/* Two boosts in different directions make a rotation too. */
static void transform(double *momenta, int legs, point_source *source)
{
    for (int turn = 0; turn < 2; turn++) {
        double frame[4] = {2};
        for (int k = 1; k < 4; k++)
            frame[k] = 2 * points_random(source) - 1;
        points_boost(momenta, legs, frame);
    }
}

int main(int argc, char **argv)
{
    madwarp_bridge *bridge = madwarp_bridge_create(PROCESS(), NULL, NULL, NULL);
    if (!bridge)
        return 1;
    host_sizes sizes = {.legs = (int)madwarp_bridge_count(bridge, MADWARP_COUNT_LEGS), .incoming = 2};
    for (int leg = 0; leg < sizes.legs && leg + 1 < argc; leg++)
        sizes.masses[leg] = strtod(argv[leg + 1], NULL);
    point_source source = {.sizes = &sizes, .state = {4, 5, 6}};
    double parameters[MOST_PARAMETERS], momenta[4 * HOST_MOST_LEGS];
    for (int i = 0; i < MOST_PARAMETERS && madwarp_bridge_parameter(bridge, i); i++)
        parameters[i] = parameter(madwarp_bridge_parameter(bridge, i), argv, &source);

    for (int point = 0; point < POINTS; point++) {
        points_next(&source, momenta);
        printf("%.17g ", evaluate(bridge, momenta, parameters));
        transform(momenta, sizes.legs, &source);
        printf("%.17g\n", evaluate(bridge, momenta, parameters));
    }
    madwarp_bridge_destroy(bridge);
    return 0;
}
