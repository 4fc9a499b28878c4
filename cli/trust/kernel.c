/* The rule for a kernel. It stands in for SMATRIXn and all that that calls, so it must have been read from
 * the very source that is linked, and the rest of the program must not be able to tell. */
#include "cli/kernels/kernels.h"
#include "cli/trust/judge.h"

#include <string.h>

/* What SMATRIXn reads in each call, and jobs only when they open a kernel. */
#define READ_AT_THE_START                                                                                    \
    "to_polarization to_channel_strat to_matrix nb_hel_state to_determine_zero_hel block_goodhel to_limhel"

static const routine *find_numbered(const judge *self, const char *name, const subprocess *of)
{
    g_autofree char *numbered = g_strconcat(name, of->number, NULL);
    return program_find(self->of, numbered);
}

static GPtrArray *reach_from(const routine *first, const char *barriers)
{
    GPtrArray *reached = g_ptr_array_new();
    g_ptr_array_add(reached, (routine *)first);
    program_extend(reached, barriers);
    return reached;
}

char *judge_arguments(const judge *self, const subprocess *of)
{
    const routine *sum = find_numbered(self, "smatrix", of), *loop = program_find(self->of, "sample_full");
    if (!sum || !loop)
        return g_strdup_printf("SMATRIX%s or SAMPLE_FULL cannot be read", of->number);
    const routine *other = !verdicts_can_hook(self->of, sum)    ? sum
                           : !verdicts_can_hook(self->of, loop) ? loop
                                                                : NULL;
    if (!other)
        return NULL;
    return other->doubt ? routine_not_known(other)
                        : routine_sentence(other, "takes other arguments than in the known releases");
}

/* `sources` are "name digest". Those that are among `originals` are not linked. */
static char *judge_sources(const judge *self, const char *const *sources, const char *const *originals)
{
    for (const char *const *source = sources; *source; source++) {
        g_autofree char *name = g_strndup(*source, strcspn(*source, " "));
        const GPtrArray *namesakes = g_hash_table_lookup(self->of->named, name);
        if (originals && g_strv_contains(originals, *source))
            continue;
        for (guint i = 0; namesakes && i < namesakes->len; i++) {
            const routine *linked = namesakes->pdata[i];
            if (linked->doubt)
                return routine_not_known(linked);
            if (!g_str_equal(linked->outline->exact, *source + strlen(name) + 1))
                return routine_sentence(linked, STALE_OBJECT);
        }
        if (!namesakes)
            return g_strdup_printf("the object that holds %s cannot be read", name);
    }
    return NULL;
}

static char *judge_recycled(const judge *self, const subprocess *of, const routine *sum, GKeyFile *kernels,
                            const char *const *sources, compiler *reader)
{
    g_autofree char *folder = g_path_get_dirname(of->source), *name = g_path_get_basename(sum->outline->file);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const recycling found = compiler_compare_recycled(reader, of->source, path, of->number);
    if (found.refusal)
        return g_strdup(found.refusal);
    for (const char *const *original = found.originals; *original; original++)
        if (!g_strv_contains(sources, *original))
            return routine_sentence(sum, STALE_OBJECT);
    if (found.drops_diagram && g_key_file_get_boolean(kernels, of->name, "has_threshold", NULL))
        return routine_sentence(
            sum, "has lost a diagram that vanished at the launch's few points, and a vertex has a threshold: "
                 "set hel_zeroamp to False");
    char *reason = judge_sources(self, sources, found.originals);
    return reason ? reason : judge_sources(self, found.sources, NULL);
}

/* A kernel computes anew for each event what the Fortran works out in its first call, such as the widths. */
static char *judge_memory(const judge *self, const GPtrArray *computing)
{
    g_autoptr(accesses) changing = accesses_written_by(self->loop);
    for (guint i = 0; i < computing->len; i++) {
        const routine *next = computing->pdata[i];
        if (!next->is_known && (next->traits & TRAIT_KEEPS_STATE ||
                                (next->traits & TRAIT_KEEPS_FIRST && next->traits & TRAIT_FIRST_VARIES)))
            return routine_sentence(next, "keeps a value from one call to the next");
        for (char **access = next->outline->lists[LIST_FIRST_READS]; *access; access++) {
            g_autofree char *member = accesses_overlap(changing, *access) ? access_describe(*access) : NULL;
            if (member)
                return routine_sentence(next, "reads %s only once, and the event loop can change it", member);
        }
    }
    return NULL;
}

char *judge_matrix(judge *self, const subprocess *of, GKeyFile *kernels, compiler *reader)
{
    const routine *sum = find_numbered(self, "smatrix", of), *matrix = find_numbered(self, "matrix", of);
    g_auto(GStrv) sources = g_key_file_get_string_list(kernels, of->name, "sources", NULL, NULL);
    if (!sum || !matrix || !sources)
        return g_strdup_printf("the object that holds SMATRIX%s cannot be read", of->number);
    char *reason = matrix->traits & TRAIT_FUNCTION
                       ? judge_sources(self, (const char *const *)sources, NULL)
                       : judge_recycled(self, of, sum, kernels, (const char *const *)sources, reader);
    if (reason)
        return reason;
    g_autoptr(GPtrArray) computing = reach_from(matrix, "");
    for (guint i = 0; i < sum->callees->len; i++)
        if (routine_fits(sum->callees->pdata[i], "get_channel_cut"))
            g_ptr_array_add(computing, sum->callees->pdata[i]);
    program_extend(computing, "");
    /* The reader has followed all that runs of these, and has left out only what is never reached. */
    for (guint i = 0; i < computing->len; i++)
        if (!((const routine *)computing->pdata[i])->is_known)
            g_hash_table_add(self->understood, computing->pdata[i]);
    return judge_memory(self, computing);
}

char *judge_surroundings(const judge *self, const subprocess *of)
{
    g_autoptr(GPtrArray) summing =
        reach_from(find_numbered(self, "smatrix", of), "matrix matrix# get_channel_cut");
    g_autoptr(accesses) hidden = accesses_named(self->of, "to_amps/amp2");
    g_autoptr(accesses) cached = accesses_named(self->of, READ_AT_THE_START);
    char *reason = judge_known(summing);
    /* SMATRIXn of another subprocess has AMP2 for its own use. */
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < self->all->len; i++) {
        const routine *next = self->all->pdata[i];
        if (routine_fits(next, "smatrix smatrix# matrix matrix#"))
            continue;
        g_ptr_array_add(others, (routine *)next);
        for (guint k = 0; !reason && judge_is_strange(self, next) && k < next->callees->len; k++)
            if (routine_fits(next->callees->pdata[k], "matrix matrix#"))
                reason = routine_sentence(next, "is not a known routine, and calls MATRIX itself");
    }
    reason = reason ? reason : judge_hidden(self, others, hidden);
    return reason ? reason : judge_cached(self, cached, "dsig dsigproc dsig# dsig_vec smatrix smatrix#");
}
