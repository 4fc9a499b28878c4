/* What SMATRIXn does, apart from how it is worded: its results, its calls and the state that it keeps, as one
 * term. Local names, labels, spellings, the order of independent statements, the words of its messages and
 * all that has no effect drop out. Loops are never unrolled, so equal terms mean equal behaviour for every
 * process and every event. */
#ifndef MADWARP_COMPILER_OUTLINE_MEANING_MEANING_H
#define MADWARP_COMPILER_OUTLINE_MEANING_MEANING_H

#include "compiler/outline/meaning/term.h"
#include "compiler/outline/scope.h"

/* What differs between the sums over helicities that MadGraph writes, and that a job must follow. */
typedef enum sum_property {
    SUM_POLARISES_FIRST_BEAM = 1 << 0,
    SUM_POLARISES_SECOND_BEAM = 1 << 1,
    SUM_WEIGHS_SPIN_STATES = 1 << 2, /* a polarised beam's weight has the factor NB_SPIN_STATE/2 */
    SUM_HAS_GOODHEL_BY_MIRROR = 1 << 3,
    SUM_HAS_GOODHEL_BY_SUBPROCESS = 1 << 4,
} sum_property;

typedef struct meaning {
    const char *refusal; /* why it cannot be followed, in which case nothing else is set */
    const term *whole;
    const term *answer; /* ANS */
    guint properties;
    guint flows; /* what it puts in JAMP2(0), which follows the process; or 0 */
    /* The first statement that uses the momenta other than to hand them to MATRIXn or GET_CHANNEL_CUT. Its
     * file is NULL if there is none. */
    location looks_at_momenta;
} meaning;

meaning meaning_find(scope *sum);

/* Whether an effect is a call of MATRIXn, or of a routine that is handed MATRIXn. */
gboolean meaning_runs_matrix(const term *effect);

#endif
