/* The ways in which a sample is evaluated for a comparison, by the Fortran and by a candidate. */
#ifndef MADWARP_CLI_CHECK_PROGRAM_SCENARIOS_H
#define MADWARP_CLI_CHECK_PROGRAM_SCENARIOS_H

#include "cli/check/program/candidates.h"

typedef struct scenario {
    const char *name;
    double tmin_for_channel;
    int sde_strategy; /* 0 for no channel */
    bool is_short;
    bool fixes_helicity;
} scenario;

enum { SCENARIO_COUNT = 5 };
extern const scenario scenarios[SCENARIO_COUNT];

typedef struct results {
    size_t count;
    size_t flows; /* colour weights an event */
    double *values;
    double *colour_weights;
    double *channel_weights;
    int *helicities;
    int *colours;
} results;

results results_new(size_t count, size_t flows);
double colour_weight(const results *of, size_t event, size_t flow);
/* Over the flows that a row of ICOLAMP allows, or over all for row 0. */
double colour_sum(const results *of, size_t event, int row);
int choose_colour(const sample *events, const scenario *in, const results *of, size_t event);

/* `first` holds the Fortran's results in the first scenario. */
results run_fortran(const sample *events, const scenario *of, const results *first);
/* One event again, with its inputs changed by `nudge` times a few roundings. */
void run_fortran_event(const sample *events, const scenario *of, const results *first, size_t event,
                       int nudge, results *got);

/* Fails if the kernels lack the scenario's kind of channel weights. */
bool set_strategy(const candidate *side, const scenario *of, madwarp_error *error);
results run_kernel(const sample *events, const candidate *side, const scenario *of, size_t count,
                   const results *first);

/* Whether events that come one at a time get exactly their results in the `batch`. They fix no helicity. */
bool agrees_alone(const sample *events, const candidate *side, const scenario *of, const results *batch);

#endif
