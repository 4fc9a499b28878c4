/* The rule for batches. The driver runs the first half of many events, and then their second halves. That
 * changes nothing if it knows the routines that it takes apart, if every other is known or pure, and if a
 * pure one reads only what it would have read in order. */
#include "cli/trust/judge.h"

#define TAKEN_APART                                                                                          \
    "sample_full sample_get_config sample_put_point pass_point passcuts dsig dsigproc dsig# smatrix "        \
    "smatrix# rewgt custom_bias unwgt reset_cumulative_variable xran1 ranmar"

/* Kernels rely on momenta that add up to zero. The functions of dummy_fct.f give the beams. */
#define MAKING_MOMENTA "x_to_f_arg boost_to_frame switchmom"
#define USERS_BEAMS "dummy_boostframe get_dummy_x1 get_dummy_x1_x2"

static char *judge_taken_apart(const judge *self)
{
    if (!program_find(self->of, "sample_full") || !program_find(self->of, "dsig"))
        return g_strdup("SAMPLE_FULL or DSIG cannot be read");
    for (guint i = 0; i < self->ahead->len; i++)
        if (routine_fits(self->ahead->pdata[i], "matrix matrix#") &&
            judge_is_strange(self, self->ahead->pdata[i]))
            return routine_sentence(self->ahead->pdata[i], "has no kernel, and may do anything");
    g_autoptr(GPtrArray) parts = program_reach(self->of, TAKEN_APART, "*");
    g_autoptr(GPtrArray) momenta = program_reach(self->of, MAKING_MOMENTA, USERS_BEAMS " dsig");
    char *reason = judge_known(parts);
    return reason ? reason : judge_known(momenta);
}

static GPtrArray *without(const GPtrArray *routines, const char *patterns)
{
    GPtrArray *rest = g_ptr_array_new();
    for (guint i = 0; i < routines->len; i++)
        if (!routine_fits(routines->pdata[i], patterns))
            g_ptr_array_add(rest, routines->pdata[i]);
    return rest;
}

/* The second half of an event writes these, and so does SMATRIXn, whose results the driver hands out then.
 * From MadGraph 3.6, SAMPLE_FULL itself only puts back what the first half has made. */
static accesses *written_later(const judge *self)
{
    g_autoptr(GPtrArray) writers = without(self->later, "sample_full");
    accesses *written = accesses_written_by(writers);
    const char *const results[] = {"to_amps * 0 *", "to_helicity * 0 *", "block_goodhel * 0 *",
                                   "to_fx * 0 *"};
    for (gsize i = 0; i < G_N_ELEMENTS(results); i++)
        accesses_add(written, results[i]);
    return written;
}

static char *out_of_order(const routine *reader, const char *access)
{
    g_autofree char *member = access_describe(access);
    return routine_sentence(reader, "reads %s, which a batch cannot keep in step with the events", member);
}

/* In the first half, none may read what the second half of an earlier event has written. */
static char *judge_reads_ahead(const judge *self, const accesses *later)
{
    g_autoptr(GPtrArray) readers = judge_strangers(self, self->ahead);
    for (guint i = 0; i < self->ahead->len; i++)
        if (g_hash_table_contains(self->understood, self->ahead->pdata[i]))
            g_ptr_array_add(readers, self->ahead->pdata[i]);
    for (guint i = 0; i < readers->len; i++) {
        const routine *reader = readers->pdata[i];
        /* MATRIXn adds to AMP2 and JAMP2. */
        const gboolean adds_up = g_hash_table_contains(self->understood, reader);
        for (char **access = reader->outline->lists[LIST_READS]; *access; access++)
            if (accesses_overlap(later, *access) && !(adds_up && g_str_has_prefix(*access, "to_amps ")))
                return out_of_order(reader, *access);
    }
    return NULL;
}

/* What the second half reads of the first is kept for each event. block_list.h has what known routines leave
 * for known ones. */
static char *keep_reads(const GPtrArray *readers, const GPtrArray *writers, const accesses *later,
                        GHashTable *kept)
{
    g_autoptr(accesses) ahead = accesses_written_by(writers);
    char *reason = NULL;
    for (guint i = 0; i < readers->len; i++)
        for (char **access = ((const routine *)readers->pdata[i])->outline->lists[LIST_READS]; *access;
             access++) {
            if (!accesses_overlap(ahead, *access))
                continue;
            g_autofree char *block = access_block(*access), *whole = g_strconcat(block, " * 0 *", NULL);
            if (!accesses_overlap(later, whole))
                g_hash_table_add(kept, g_steal_pointer(&block));
            else if (!reason)
                reason = out_of_order(readers->pdata[i], *access);
        }
    return reason;
}

char *judge_batches(const judge *self, GHashTable *kept)
{
    g_autoptr(accesses) later = written_later(self);
    g_autoptr(GPtrArray) readers = judge_strangers(self, self->later),
                         writers = judge_strangers(self, self->ahead);
    g_autoptr(GPtrArray) run = g_ptr_array_new();
    for (guint i = 0; i < self->loop->len; i++)
        if (g_ptr_array_find(self->ahead, self->loop->pdata[i], NULL) ||
            g_ptr_array_find(self->later, self->loop->pdata[i], NULL))
            g_ptr_array_add(run, self->loop->pdata[i]);
    char *reasons[] = {judge_taken_apart(self), judge_pure(self, run), judge_reads_ahead(self, later),
                       keep_reads(readers, self->ahead, later, kept),
                       keep_reads(self->later, writers, later, kept)};
    char *first = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (first)
            g_free(reasons[i]);
        else
            first = reasons[i];
    return first;
}
