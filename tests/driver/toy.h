/* A madevent, a bridge and a job that are small enough to read. The host has madevent's calling sequences,
 * COMMON blocks and order of random numbers, and runs with the hooks or without. Its matrix element has the
 * kernel's bits, so both runs must give the same bytes. */
#ifndef MADWARP_TESTS_DRIVER_TOY_H
#define MADWARP_TESTS_DRIVER_TOY_H

#include "fortran_iface/host/host.h"
#include "vector_inc/settings.h"

#include <glib.h>

enum { LEGS = 4, HELICITIES = 4, FLOWS = 2, DIAGRAMS = 2, WARP_SIZE = 8, NB_WARP = 5 };

typedef enum toy_fault { NO_FAULT, WRONG_VALUE, WRONG_HELICITY, WRONG_COLOURS } toy_fault;

typedef struct toy_case {
    madwarp_release_name release;
    bool is_grouped; /* with two subprocesses and two mirrors */
    madwarp_form form;
    bool picks_helicity; /* nhel=1 */
    bool is_unknown;     /* SMATRIXn is not a known routine */
    bool uses_own_loop;  /* madwarp_driver=madevent */
    double vanishing;    /* the share of the phase space in which every helicity vanishes */
    toy_fault fault;     /* of the kernel */
} toy_case;

typedef struct toy_outcome {
    GArray *numbers; /* all that the run wrote: events, integrals, the generators' next numbers, GOODHEL */
    int events;
    double iterations_foreseen; /* toy_most_expected, in units of the first iteration */
} toy_outcome;

toy_outcome toy_run(const toy_case *wanted, bool with_hooks);

/* The case that is running. */
extern toy_case toy;

extern const int toy_helicities[HELICITIES][LEGS];

typedef struct toy_result {
    double squares[HELICITIES], sum, channel_weight, colour_weights[FLOWS];
} toy_result;

/* The last helicity always vanishes, and the one before it in most of the phase space. `live` may be NULL. */
toy_result toy_evaluate(const double *momenta, double coupling, int channel, const int *live);

/* From 1, or 0 if all vanish. */
int toy_choose_helicity(const toy_result *result, double random);

/* The most events that any bridge has been told to expect. */
extern size_t toy_most_expected;

/* What the job is told, and what it has logged. */
extern madwarp_settings toy_settings;
extern GString *toy_log;

#endif
