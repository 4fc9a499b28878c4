/* The `cuts` stand-in, which spares stock PASSCUTS and DSIG four kinds of work, and leaves them all other
 * decisions.
 *
 * - Most trials that fail do so on a pT, and never reach it.
 * - For each pair of legs with a cut on Delta R it takes two logarithms and an arc cosine. Most pairs are so
 * far apart that a bound settles it, and their cuts are hidden while it runs.
 * - DSIG has it set the scales once to choose a subprocess, and again for the one chosen, which may be the
 * same.
 * - When a trial has failed, DSIG still visits each subprocess, mirror and permutation, to note that it has
 * no weight. The next trial that passes overwrites all those notes. So its first call of PASSCUTS is made
 * ahead of it, and DSIG is not called for a trial that fails. */
#include "fortran_iface/standins/cuts.h"

#include "base/counters.h"
#include "fortran_iface/host/commons.h"
#include "fortran_iface/standins/scales.h"
#include "fortran_iface/standins/standins.h"
#include "physics/cuts.h"

#include <string.h>

int madwarp_stock_passcuts(const void *legs, int *events);

extern double to_cuts_[];

enum { MOST_OUTGOING = 14, MOST_PAIRS = MOST_OUTGOING * (MOST_OUTGOING - 1) / 2 };

typedef struct pair_cut {
    int first, second;
    double *entry, least; /* of Delta R squared: in COMMON /TO_CUTS/, and what it holds */
    madwarp_separation separation;
} pair_cut;

static struct {
    bool is_ready, is_usable;
    int count;
    pair_cut pairs[MOST_PAIRS];
    madwarp_simple_cuts simple;
} limits;

/* What PASSCUTS last passed. */
static struct {
    int choice[3];
    momentum legs[MOST_OUTGOING + 2];
} passed;

/* DSIG's first call of PASSCUTS has the same subprocess and order of legs in every trial. They are learnt
 * by watching that call once. */
static struct {
    const momentum *watched; /* the legs that DSIG has got */
    bool is_learnt, keeps_order;
    int order[MOST_OUTGOING + 2], iconfig, iproc, imirror;
    void *diagrams; /* COMMON /TO_SUB_DIAG/ */
    size_t size_of_diagrams;
    bool is_answered; /* for this trial, and DSIG has not asked yet */
    int answer;
    madwarp_host_cut_flags flags;
} first_call;

/* COMMON /TO_CUTS/ starts with the lower limits on pT and E, the upper one on rapidity, R2MIN and S_MIN. Its
 * second half has their opposites in the same order, where a negative R2MAX is none. The first call of
 * PASSCUTS squares the limits on Delta R. */
static void read_limits(void)
{
    const int legs = madwarp_dimensions.nexternal, outgoing = legs - madwarp_dimensions.nincoming;
    const size_t half = 3 * outgoing + outgoing * outgoing + legs * legs;
    limits.is_ready = true;
    if (!madwarp_job_uses(MADWARP_FEATURE_cuts) || outgoing > MOST_OUTGOING ||
        madwarp_host_block_find("to_cuts")->size != (2 * half + 2 * legs * legs + 2) * sizeof(double))
        return;
    limits.is_usable = true;
    const double *least_pt = to_cuts_, *most_rapidity = to_cuts_ + 2 * outgoing;
    double *delta_r = to_cuts_ + 3 * outgoing, *masses = delta_r + outgoing * outgoing;
    madwarp_simple_cuts *simple = &limits.simple;
    *simple = (madwarp_simple_cuts){.incoming = legs - outgoing, .outgoing = outgoing};
    for (int first = 0; first < outgoing; first++) {
        simple->least_pt[first] = least_pt[first];
        simple->most_rapidity[first] = most_rapidity[first];
        for (int second = first + 1; second < outgoing; second++) {
            double *least = &delta_r[first * outgoing + second];
            if (*least > 0 && least[half] < 0)
                limits.pairs[limits.count++] =
                    (pair_cut){first, second, least, *least, madwarp_separation_of(*least)};
            simple->least_delta_r_squared[first][second] = *least;
            /* With S_MIN above S_MAX, only what lies between them is cut. */
            const double *mass = &masses[(simple->incoming + first) * legs + simple->incoming + second];
            simple->least_mass_squared[first][second] = mass[half] < 0 || *mass <= mass[half] ? *mass : 0;
        }
    }
}

/* A first energy that is not positive marks a trial without momenta. The block starts with the limits on pT.
 */
static bool fails_at_once(const momentum *legs)
{
    const int incoming = madwarp_dimensions.nincoming;
    return legs[0].e <= 0 ||
           madwarp_is_too_soft(legs + incoming, madwarp_dimensions.nexternal - incoming, to_cuts_);
}

static int ask_stock(const momentum *legs, int *events)
{
    const momentum *outgoing = legs + madwarp_dimensions.nincoming;
    for (const pair_cut *cut = limits.pairs; cut < limits.pairs + limits.count; cut++)
        *cut->entry = madwarp_is_surely_apart(&cut->separation, outgoing[cut->first], outgoing[cut->second])
                          ? 0
                          : cut->least;
    const int passes = madwarp_stock_passcuts(legs, events);
    for (const pair_cut *cut = limits.pairs; cut < limits.pairs + limits.count; cut++)
        *cut->entry = cut->least;
    return passes;
}

/* DSIG clears CUTSPASSED for each trial. So if that flag is set, `passed` describes an earlier call in this
 * trial, and a call with the same subprocess and legs would only set the same scales again. */
static int check(const momentum *legs, int *events)
{
    const int choice[] = {*madwarp_host_iconfig(), to_mirror_.iproc, to_mirror_.imirror};
    const size_t size = madwarp_dimensions.nexternal * sizeof *legs;
    const bool repeats = to_cutsdone_.are_passed && madwarp_host_release()->cuts_set_scales &&
                         memcmp(choice, passed.choice, sizeof choice) == 0 &&
                         memcmp(legs, passed.legs, size) == 0;
    madwarp_standin_served(MADWARP_FEATURE_cuts);
    if (repeats || fails_at_once(legs)) {
        to_cutsdone_.are_done = true;
        return repeats;
    }
    if (!ask_stock(legs, events))
        return false;
    memcpy(passed.choice, choice, sizeof choice);
    memcpy(passed.legs, legs, size);
    return true;
}

/* A trial in which two legs are equal does not show their order, so the next one is watched. */
static void learn_first_call(const momentum *legs)
{
    const int count = madwarp_dimensions.nexternal;
    const momentum *given = first_call.watched;
    first_call.watched = NULL;
    for (int leg = 0; leg < count; leg++) {
        int matches = 0;
        for (int source = 0; source < count; source++)
            if (legs[leg].e == given[source].e && legs[leg].x == given[source].x &&
                legs[leg].y == given[source].y && legs[leg].z == given[source].z) {
                first_call.order[leg] = source;
                matches++;
            }
        if (matches != 1)
            return;
    }
    first_call.iconfig = *madwarp_host_iconfig();
    first_call.iproc = to_mirror_.iproc;
    first_call.imirror = to_mirror_.imirror;
    first_call.size_of_diagrams = madwarp_host_block_find("to_sub_diag")->size;
    first_call.diagrams = madwarp_job_resize(NULL, 1, first_call.size_of_diagrams);
    memcpy(first_call.diagrams, to_sub_diag_, first_call.size_of_diagrams);
    first_call.is_learnt = first_call.keeps_order = true;
    for (int leg = 0; leg < count; leg++)
        first_call.keeps_order &= first_call.order[leg] == leg;
}

int madwarp_cuts_passcuts(const double *legs, int *events)
{
    if (first_call.is_answered) {
        first_call.is_answered = false;
        to_cutsdone_ = first_call.flags;
        return first_call.answer;
    }
    if (first_call.watched)
        learn_first_call((const momentum *)legs);
    /* Every subprocess asks again, and is told what CUTSDONE remembers. */
    if (limits.is_ready && to_cutsdone_.are_done)
        return limits.is_usable ? to_cutsdone_.are_passed : madwarp_stock_passcuts(legs, events);
    const madwarp_phase outer = madwarp_phase_enter(MADWARP_PHASE_CUTS);
    const int passes =
        limits.is_usable ? check((const momentum *)legs, events) : madwarp_stock_passcuts(legs, events);
    if (!limits.is_ready)
        read_limits();
    madwarp_phase_leave(outer);
    return passes;
}

/* Does what DSIG does up to its first call of PASSCUTS, and makes that call. */
static void anticipate_first_call(const momentum *given)
{
    momentum legs[MOST_OUTGOING + 2];
    for (int leg = 0; leg < madwarp_dimensions.nexternal; leg++)
        legs[leg] = given[first_call.order[leg]];
    *madwarp_host_iconfig() = first_call.iconfig;
    to_mirror_.iproc = first_call.iproc;
    to_mirror_.imirror = first_call.imirror;
    memcpy(to_sub_diag_, first_call.diagrams, first_call.size_of_diagrams);
    to_cutsdone_.are_done = to_cutsdone_.are_passed = false;
    first_call.answer = madwarp_cuts_passcuts((const double *)legs, &(int){1});
    first_call.flags = to_cutsdone_;
}

/* Whether the first call of PASSCUTS in a trial comes from DSIG's loop over subprocesses. */
static bool is_asked_in_loop(void)
{
    return madwarp_host.is_grouped && !madwarp_host_release()->cuts_before_dsig;
}

const madwarp_simple_cuts *madwarp_cuts_simple(void)
{
    return limits.is_usable && (first_call.keeps_order || !is_asked_in_loop()) ? &limits.simple : NULL;
}

madwarp_cuts_verdict madwarp_cuts_without_scales(const double *legs)
{
    if (limits.is_usable && !is_asked_in_loop())
        return MADWARP_CUTS_PASSED;
    if (!first_call.is_learnt)
        return MADWARP_CUTS_UNDECIDED;
    if (((const momentum *)legs)->e <= 0) {
        to_cutsdone_ = (madwarp_host_cut_flags){.are_done = true};
        return MADWARP_CUTS_FAILED;
    }
    madwarp_scales_are_skipped = true;
    anticipate_first_call((const momentum *)legs);
    madwarp_scales_are_skipped = false;
    /* So the call for the chosen subprocess is not taken for a repetition. */
    memset(passed.choice, 0, sizeof passed.choice);
    return first_call.answer           ? MADWARP_CUTS_PASSED
           : first_call.flags.are_done ? MADWARP_CUTS_FAILED
                                       : MADWARP_CUTS_UNDECIDED;
}

double madwarp_cuts_dsig(double *legs, double *weight, int *mode)
{
    if (!limits.is_usable || *mode != 0 || !is_asked_in_loop())
        return madwarp_stock_dsig(legs, weight, mode);
    if (first_call.is_learnt) {
        anticipate_first_call((const momentum *)legs);
        /* A failure in the scales clears CUTSDONE, because another subprocess may pass. */
        if (!first_call.answer && first_call.flags.are_done)
            return 0;
        first_call.is_answered = true;
    } else {
        first_call.watched = (const momentum *)legs;
    }
    return madwarp_stock_dsig(legs, weight, mode);
}
