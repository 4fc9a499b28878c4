/* Applies each rule of trust to a program, and says what comes of it. */
#include "cli/kernels/kernels.h"
#include "cli/trust/judge.h"
#include "fortran_iface/host/releases.h"

#include <string.h>

const char verdicts_kernel_cost[] = "its matrix elements take many times as long";

/* For a job of p p > t t~ j in which only this is off; docs/performance.md has the method. */
static const char *const costs[MADWARP_FEATURE_COUNT] = {
#define MADWARP_FEATURE(name, cost) cost,
#include "vector_inc/feature_list.h"
#undef MADWARP_FEATURE
};

static void judge_clear(judge *self)
{
    g_ptr_array_unref(self->all);
    g_ptr_array_unref(self->loop);
    g_ptr_array_unref(self->ahead);
    g_ptr_array_unref(self->later);
    g_hash_table_unref(self->understood);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(judge, judge_clear)

static void add_once(GPtrArray *routines, routine *next)
{
    if (!g_ptr_array_find(routines, next, NULL))
        g_ptr_array_add(routines, next);
}

/* The event loop calls the function that the main program hands to SAMPLE_FULL, which need not be DSIG. */
static GPtrArray *reach_with_loose(const program *of, const char *roots, const char *barriers)
{
    GPtrArray *reached = program_reach(of, roots, "*");
    for (guint i = 0; i < of->routines->len; i++) {
        routine *next = of->routines->pdata[i];
        const gboolean integrates =
            g_strv_contains((const char *const *)next->outline->lists[LIST_CALLS], "sample_full");
        if (next->is_loose)
            add_once(reached, next);
        for (guint k = 0; integrates && !next->is_known && k < next->callees->len; k++) {
            routine *callee = next->callees->pdata[k];
            const gboolean is_handed = g_strv_contains(
                (const char *const *)next->outline->lists[LIST_HANDS_ON], callee->outline->name);
            if ((is_handed || next->traits & TRAIT_OPAQUE) && !routine_fits(callee, barriers))
                add_once(reached, callee);
        }
    }
    program_extend(reached, barriers);
    return reached;
}

/* ZOOM_EVENT runs only if /TO_ZOOMCHOICE/ says so, and then jobs do without batches. */
static judge judge_open(const program *of)
{
    return (judge){
        .of = of,
        .all = reach_with_loose(of, "MAIN sample_full", ""),
        .loop = reach_with_loose(of, "sample_full dsig", ""),
        .ahead = program_reach(of, "x_to_f_arg dsig passcuts", "unwgt custom_bias reset_cumulative_variable"),
        .later = reach_with_loose(of, "sample_full unwgt custom_bias reset_cumulative_variable",
                                  "x_to_f_arg dsig passcuts zoom_event sample_init set_peaks " VECTOR_LOOP),
        .understood = g_hash_table_new(NULL, NULL)};
}

/* A launch writes recycled code anew, for other helicities perhaps. Where that is the original's matrix
 * element, the original stands for it. */
static char *digest_of_strangers(const judge *self, GHashTable *originals)
{
    for (guint i = 0; i < self->of->routines->len; i++) {
        const routine *next = self->of->routines->pdata[i];
        if (!next->is_known &&
            !(routine_fits(next, "matrix matrix#") && g_hash_table_contains(self->understood, next)))
            g_hash_table_add(originals, g_strconcat(next->outline->name, " ", next->outline->exact, NULL));
    }
    g_auto(GStrv) lines = digest_sorted(originals);
    g_autofree char *text = g_strjoinv("\n", lines);
    return digest_of(text, -1);
}

static gboolean is_trusted(const attachment *place, const char *group, const char *digest)
{
    g_auto(GStrv) accepted = g_key_file_get_string_list(place->manifest, ATTACHMENT_TRUST, group, NULL, NULL);
    return accepted && (g_strv_contains((const char *const *)accepted, digest) ||
                        g_strv_contains((const char *const *)accepted, ATTACHMENT_TRUST_ANY));
}

void verdicts_refuse(GKeyFile *verdicts, const char *name, char *reason)
{
    g_autofree char *owned = reason, *valid = owned ? g_utf8_make_valid(owned, -1) : NULL;
    if (valid && !g_key_file_has_key(verdicts, "off", name, NULL))
        g_key_file_set_string(verdicts, "off", name, valid);
}

/* Finds what is wrong with each matrix element, which may be nothing, and returns the digest. */
static char *judge_matrices(judge *self, const GPtrArray *subprocesses, GKeyFile *kernels, compiler *reader,
                            GKeyFile *verdicts, GPtrArray *doubts)
{
    GHashTable *originals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        verdicts_refuse(verdicts, next->name, kernels_refusal(kernels, next));
        verdicts_refuse(verdicts, next->name, judge_arguments(self, next));
        g_ptr_array_add(doubts, g_key_file_has_key(verdicts, "off", next->name, NULL)
                                    ? NULL
                                    : judge_matrix(self, next, kernels, reader));
        g_auto(GStrv) sources = g_key_file_get_string_list(kernels, next->name, "sources", NULL, NULL);
        for (char **source = sources; source && *source; source++)
            if (g_str_has_prefix(*source, "matrix"))
                g_hash_table_add(originals, g_strdup(*source));
    }
    return digest_of_strangers(self, originals);
}

static void judge_features(const judge *self, gboolean trusted, GKeyFile *verdicts)
{
    GHashTable *kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
        g_autofree char *reason =
            feature == MADWARP_FEATURE_batches ? judge_batches(self, kept) : judge_standin(self, feature);
        verdicts_refuse(verdicts, madwarp_feature_name(feature), trusted ? NULL : g_steal_pointer(&reason));
        verdicts_refuse(verdicts, madwarp_feature_name(feature), judge_rounding(self, feature));
    }
    g_auto(GStrv) blocks = digest_sorted(kept);
    g_key_file_set_string_list(verdicts, "sources", "kept", (const char *const *)blocks,
                               g_strv_length(blocks));
}

GKeyFile *verdicts_reach(const attachment *place, const char *group, const program *of, GKeyFile *kernels,
                         compiler *reader)
{
    g_auto(judge) self = judge_open(of);
    GKeyFile *verdicts = g_key_file_new();
    g_autoptr(GPtrArray) subprocesses = directory_subprocesses(place->source, group);
    g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *digest = judge_matrices(&self, subprocesses, kernels, reader, verdicts, doubts);
    const gboolean trusted = is_trusted(place, group, digest);
    g_key_file_set_string(verdicts, "sources", "digest", digest);
    g_key_file_set_boolean(verdicts, "sources", "trusted", trusted);
    for (guint i = 0; !trusted && i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        verdicts_refuse(verdicts, next->name, g_strdup(doubts->pdata[i]));
        if (!g_key_file_has_key(verdicts, "off", next->name, NULL))
            verdicts_refuse(verdicts, next->name, judge_surroundings(&self, next));
    }
    judge_features(&self, trusted, verdicts);
    return verdicts;
}

gboolean verdicts_can_hook(const program *in, const routine *of)
{
    const madwarp_release *latest = madwarp_release_since(MADWARP_RELEASE_3_7_1);
    const madwarp_release *release =
        program_find(in, "select_color") ? latest : madwarp_release_since(MADWARP_RELEASE_2_6);
    const guint count = of->outline->argument_count;
    if (routine_fits(of, "smatrix smatrix#"))
        return count == release->smatrix_arguments;
    if (routine_fits(of, "sample_full"))
        return count >= release->sample_full_arguments && count <= latest->sample_full_arguments;
    return of->is_known || (routine_fits(of, "update_as_param") && count <= 1);
}

char *verdicts_reason(GKeyFile *self, const char *name)
{
    return g_key_file_get_string(self, "off", name, NULL);
}

static gboolean is_wanted(const madwarp_settings *settings, madwarp_feature feature)
{
    return feature == MADWARP_FEATURE_batches ? !madwarp_settings_is(settings, MADWARP_KEY_DRIVER, "madevent")
           : feature == MADWARP_FEATURE_sampling
               ? madwarp_settings_is(settings, MADWARP_KEY_SAMPLING, "vector")
               : madwarp_settings_wants(settings, feature);
}

void verdicts_describe(GKeyFile *self, const madwarp_settings *settings, GPtrArray *lines)
{
    for (madwarp_feature feature = 0; feature < MADWARP_FEATURE_COUNT; feature++) {
        const char *name = madwarp_feature_name(feature);
        g_autofree char *reason = is_wanted(settings, feature) ? verdicts_reason(self, name) : NULL;
        g_autofree char *subject = feature == MADWARP_FEATURE_batches ? g_strdup("batches are")
                                   : feature == MADWARP_FEATURE_sampling
                                       ? g_strdup("vector sampling is")
                                       : g_strdup_printf("the stand-in %s is", name);
        g_autofree char *line =
            reason ? g_strdup_printf("%s off (%s): %s", subject, costs[feature], reason) : NULL;
        if (line && !g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
            g_ptr_array_add(lines, g_steal_pointer(&line));
    }
}
