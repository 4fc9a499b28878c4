/* Evaluates g g > t t~ at several angles in one batch, from C, and prints the textbook result beside it. It
 * sets the parameters by name, and so needs no Fortran. */
#include <madwarp.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS = 9, LEGS = 4, MOST_PARAMETERS = 16 };

static const double top_mass = 173, beam_energy = 500, strong_coupling = 1.2;

const madwarp_process *madwarp_process_P1_gg_ttx_1(void);

/* The names are those of top_pairs/Source/coupl.inc. The width and the couplings' other parts are zero. */
static double parameter_value(const char *name)
{
    if (strcmp(name, "mdl_mt") == 0)
        return top_mass;
    if (strcmp(name, "aimag(gc_ttg)") == 0 || strcmp(name, "real(gc_ggg)") == 0)
        return strong_coupling;
    return 0;
}

/* Averaged over the gluons' helicities and colours. */
static double textbook(double top_pz)
{
    double t = (1 - top_pz / beam_energy) / 2;
    double u = 1 - t;
    double rho = pow(top_mass / beam_energy, 2);
    return pow(strong_coupling, 4) * (1 / (6 * t * u) - 0.375) *
           (t * t + u * u + rho - rho * rho / (4 * t * u));
}

static int fail(const madwarp_error *error)
{
    fprintf(stderr, "angles: %s\n", error->message);
    return EXIT_FAILURE;
}

int main(void)
{
    madwarp_error error;
    madwarp_bridge *bridge = madwarp_bridge_create(madwarp_process_P1_gg_ttx_1(), "auto", "double", &error);
    if (!bridge)
        return fail(&error);

    double parameters[MOST_PARAMETERS];
    for (int i = 0; i < MOST_PARAMETERS && madwarp_bridge_parameter(bridge, i); i++)
        parameters[i] = parameter_value(madwarp_bridge_parameter(bridge, i));

    double momenta[EVENTS][LEGS][4];
    double momentum = sqrt(beam_energy * beam_energy - top_mass * top_mass);
    for (int event = 0; event < EVENTS; event++) {
        double cosine = 2.0 * event / (EVENTS - 1) - 1;
        double px = momentum * sqrt(1 - cosine * cosine);
        double pz = momentum * cosine;
        const double point[LEGS][4] = {{beam_energy, 0, 0, beam_energy},
                                       {beam_energy, 0, 0, -beam_energy},
                                       {beam_energy, px, 0, pz},
                                       {beam_energy, -px, 0, -pz}};
        memcpy(momenta[event], point, sizeof point);
    }

    double matrix_elements[EVENTS];
    madwarp_batch batch = {.size = sizeof batch,
                           .event_count = EVENTS,
                           .momenta = &momenta[0][0][0],
                           .parameters = parameters,
                           .matrix_elements = matrix_elements};
    int status = madwarp_bridge_evaluate(bridge, &batch, &error);
    printf("%10s %18s %18s\n", "cos(theta)", madwarp_bridge_backend(bridge), "textbook");
    madwarp_bridge_destroy(bridge);
    if (status < 0)
        return fail(&error);

    int agreeing = 0;
    for (int event = 0; event < EVENTS; event++) {
        double top_pz = momenta[event][2][3];
        printf("%10.2f %18.12f %18.12f\n", top_pz / momentum, matrix_elements[event], textbook(top_pz));
        agreeing += fabs(matrix_elements[event] / textbook(top_pz) - 1) < 1e-10;
    }
    return agreeing == EVENTS ? EXIT_SUCCESS : EXIT_FAILURE;
}
