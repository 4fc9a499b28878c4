/* What one pass over an event file is to compute. The plugin works that out from the reweight_card, and
 * writes it as lines of a keyword and numbers:
 *
 *     rules IDENTICAL KEEPS_ORDER USES_PROCESS WRITES_EVENTS
 *     frame LEG...                                 me_frame, from 1; none for the collision frame
 *     scale CHOICE ALPHA_S MZ MB MC                for events whose momenta are reshuffled
 *     theory PARAMETER_COUNT                       the first is the sample's
 *     module PATH                                  of the last theory: a copy for each thread
 *     subprocess PROCESS IS_MIRRORED NAME          of the last theory
 *     flavours CODE...                             of the last subprocess
 *     point THEORY HELICITIES ALLOWS_MISSING NAME  the first is the sample's own
 *     parameters VALUE...                          of the last point
 *     masses [CODE MASS]...                        of the last point */
#ifndef MADWARP_EVENTS_REWEIGHT_JOB_H
#define MADWARP_EVENTS_REWEIGHT_JOB_H

#include "events/file/texts.h"
#include "physics/pdf_sets/coupling.h"

enum { MADWARP_MOST_LEGS = 20 };

/* For identical particles with different mothers, which may have come from either place of a decay chain. */
typedef enum madwarp_identical_rule {
    MADWARP_AVERAGE_ORDERINGS,
    MADWARP_LARGEST_ORDERING,
    MADWARP_REFUSE_ORDERINGS,
    MADWARP_FIRST_ORDERING
} madwarp_identical_rule;

/* MadGraph goes through the file once for each point, and sums over helicities from the first event with
 * several orderings on. So that event splits one point's weights, and all of the later points' are sums. */
typedef enum madwarp_helicity_rule {
    MADWARP_SUM_HELICITIES,
    MADWARP_OWN_UNTIL_AMBIGUOUS,
    MADWARP_OWN_UNLESS_AMBIGUOUS
} madwarp_helicity_rule;

typedef struct madwarp_subprocess {
    char *name;
    int process;      /* the N of @N, which its events carry */
    bool is_mirrored; /* it also generates the events with the beams exchanged */
} madwarp_subprocess;

typedef struct madwarp_flavours {
    size_t subprocess;
    int count, codes[MADWARP_MOST_LEGS];
} madwarp_flavours;

/* A model with its processes, as one directory has them. */
typedef struct madwarp_theory {
    char **paths; /* of its modules */
    int parameter_count;
    madwarp_subprocess *subprocesses;
    madwarp_flavours *flavours;
    size_t path_count, path_capacity, subprocess_count, subprocess_capacity, flavour_count, flavour_capacity;
} madwarp_theory;

typedef struct madwarp_numbers {
    double *items;
    size_t count, capacity;
} madwarp_numbers;

typedef struct madwarp_point {
    char *name;
    size_t theory;
    madwarp_helicity_rule helicities;
    bool allows_missing; /* an event that the theory lacks gets the weight 0 */
    madwarp_numbers parameters, masses;
} madwarp_point;

/* All zeros is an empty one. */
typedef struct madwarp_reweight_job {
    madwarp_identical_rule identical;
    bool keeps_order;   /* only a subprocess with the event's own order of particles fits it */
    bool uses_process;  /* only one with the event's own process number does */
    bool writes_events; /* with the one new point's weight as their own, and no other */
    unsigned frame;     /* a bit for each leg, from 0 */
    int scale_choice;
    madwarp_card_coupling coupling;
    madwarp_theory *theories;
    madwarp_point *points;
    size_t theory_count, theory_capacity, point_count, point_capacity;
} madwarp_reweight_job;

/* Free it after a failure too. */
int madwarp_reweight_job_parse(madwarp_reweight_job *job, madwarp_span text, madwarp_error *error);
void madwarp_reweight_job_free(madwarp_reweight_job *job);

#endif
