/* The rules for the stand-ins and for vector sampling. Each is on while every routine that it replaces,
 * skips, repeats or anticipates is a known one, and while no other routine could tell the difference. */
#include "cli/trust/judge.h"

typedef struct rule {
    const char *own;      /* these must be known */
    const char *replaced; /* and these, with all that they call */
    const char *called;   /* but for these, which the stand-in calls as stock does */
    const char *hidden;   /* what it leaves unwritten, or changes while stock code runs */
    const char *cached;   /* what it reads only once */
} rule;

static const rule rules[MADWARP_FEATURE_COUNT] = {
    [MADWARP_FEATURE_sampling] =
        {.own = "x_to_f_arg",
         .replaced = "gen_mom get_offset get_moffset sumdot",
         .called = "dsig get_dummy_x1 get_dummy_x1_x2",
         .hidden = "to_xpoints/tx to_brietwigner/bwjac to_mconfig1",
         .cached = "to_stot to_mass to_smin to_forest to_bw to_collider/ebeam to_collider/lpp"},
    [MADWARP_FEATURE_events] =
        {.own = "MAIN sample_full sample_put_point clear_events store_events write_leshouche",
         .replaced = "write_event read_event",
         .cached = "to_unwgt/lun to_unwgt/nw"},
    [MADWARP_FEATURE_pdf] = {.replaced = "pdg2pdf nnevolvepdf readpdfset",
                             .cached = "to_pdf to_heavyion_pdg nnpdf"},
    [MADWARP_FEATURE_pdf_file] = {.own = "nnpdfdriver nninitpdf",
                                  .replaced = "readpdfset nnevolvepdf",
                                  .hidden = "nnpdf"},
    [MADWARP_FEATURE_variables] = {.replaced = "sample_get_x untranspole",
                                   .called = "ntuple",
                                   .hidden = "to_xpoints/tx to_brietwigner/bwjac"},
    [MADWARP_FEATURE_random] = {.replaced = "ranmar"},
    [MADWARP_FEATURE_discrete] = {.replaced = "discretesampler"},
    [MADWARP_FEATURE_cuts] = {.own = "passcuts dsig dsigproc dsig#",
                              .replaced = "pt r2",
                              .cached = "to_cuts to_cutsdone"},
    [MADWARP_FEATURE_clustering] = {.replaced = "cluster initcluster",
                                    .called = "checkbw get_color",
                                    .hidden = "cl_val/pcl cl_val/clustered",
                                    .cached = "cl_map res_map"},
};

/* Stock routines whose own calls are judged as theirs, and not as an edited caller's. */
#define STOCK_STEPS                                                                                          \
    "x_to_f_arg dsig passcuts unwgt write_leshouche sample_put_point store_events clear_events pdg2pdf"

static const char *or_none(const char *list)
{
    return list ? list : "";
}

/* The candidates are not in stock's scratch file, and events.lhe is written last. */
static char *judge_files(const judge *self)
{
    for (guint i = 0; i < self->loop->len; i++) {
        const routine *next = self->loop->pdata[i];
        if (judge_is_strange(self, next) &&
            (next->traits & (TRAIT_USES_FILES | TRAIT_OPAQUE) || next->outside))
            return routine_sentence(next, "is not a known routine, and %s",
                                    next->traits & TRAIT_USES_FILES
                                        ? "uses files"
                                        : "has code that cannot be read, which may use files");
        for (guint k = 0; judge_is_strange(self, next) && k < next->callees->len; k++)
            if (routine_fits(next->callees->pdata[k], "write_event read_event store_events"))
                return routine_sentence(next, "is not a known routine, and reads or writes events");
    }
    return NULL;
}

/* LHAPDF keeps to itself which set is in use. */
static char *judge_sets(const judge *self)
{
    for (guint i = 0; i < self->loop->len; i++) {
        const routine *next = self->loop->pdata[i];
        gboolean may_switch = next->outside != NULL;
        for (guint k = 0; k < next->callees->len; k++) {
            const routine *callee = next->callees->pdata[k];
            may_switch |= outline_is_foreign(callee->outline);
        }
        if (may_switch && judge_is_strange(self, next) && program_find(self->of, "getnmem"))
            return routine_sentence(next, "is not a known routine, and may choose another set of LHAPDF's");
    }
    return NULL;
}

/* PASSCUTS is not called for a trial that is too soft, nor a second time for one that has passed. So all that
 * runs in or between those calls must be pure, and read nothing that the first call has changed. */
static char *judge_repeats(const judge *self)
{
    g_autoptr(GPtrArray) cutting = program_reach(self->of, "passcuts", ""),
                         all = judge_strangers(self, cutting);
    g_autoptr(GPtrArray) around =
        program_reach(self->of, "dsig passcuts", "smatrix* rewgt custom_bias unwgt boost_to_frame");
    g_autoptr(accesses) changed = accesses_written_by(around);
    g_autoptr(accesses) same =
        accesses_named(self->of, "to_collider/xbk to_cm_rap to_mirror to_mconfigs to_sub_diag");
    char *reason = judge_pure(self, around);
    /* SET_FAC_SCALE's result is Q2FACT itself, and an edit may read it or leave a part of it unset. */
    for (guint i = 0; !reason && i < around->len; i++) {
        const routine *caller = around->pdata[i];
        for (guint k = 0; !reason && caller->is_known && k < caller->callees->len; k++) {
            const routine *callee = caller->callees->pdata[k];
            if (judge_is_strange(self, callee) && !(callee->traits & TRAIT_FUNCTION) &&
                !routine_is_model(callee) && g_ptr_array_find(around, (routine *)callee, NULL))
                reason = routine_sentence(
                    callee,
                    "is not a known routine, and may use what an earlier call has left in its result");
        }
    }
    for (guint i = 0; !reason && i < all->len; i++) {
        const routine *next = all->pdata[i];
        for (char **access = next->outline->lists[LIST_READS]; !reason && !routine_is_model(next) && *access;
             access++) {
            g_autofree char *member = access_describe(*access);
            if (accesses_overlap(changed, *access) && !accesses_overlap(same, *access))
                reason = routine_sentence(next, "reads %s, which the cuts change", member);
        }
    }
    return reason;
}

char *judge_standin(const judge *self, madwarp_feature feature)
{
    const rule *of = &rules[feature];
    g_autoptr(GPtrArray) own = program_reach(self->of, or_none(of->own), "*");
    g_autoptr(GPtrArray) replaced = program_reach(self->of, or_none(of->replaced), or_none(of->called));
    g_autoptr(accesses) hidden = accesses_named(self->of, or_none(of->hidden));
    g_autoptr(accesses) cached = accesses_named(self->of, or_none(of->cached));
    char *reason = judge_known(own);
    reason = reason ? reason : judge_known(replaced);
    reason = reason ? reason : judge_hidden(self, self->all, hidden);
    reason = reason ? reason : judge_cached(self, cached, STOCK_STEPS);
    if (reason)
        return reason;
    return feature == MADWARP_FEATURE_events ? judge_files(self)
           : feature == MADWARP_FEATURE_pdf  ? judge_sets(self)
           : feature == MADWARP_FEATURE_cuts ? judge_repeats(self)
                                             : NULL;
}

/* The last bit of a momentum decides ties in the clustering, and such a tie may be one in thousands. */
char *judge_rounding(const judge *self, madwarp_feature feature)
{
    if (feature != MADWARP_FEATURE_variables && feature != MADWARP_FEATURE_clustering)
        return NULL;
    g_autoptr(GPtrArray) replaced = program_reach(self->of, rules[feature].replaced, rules[feature].called);
    for (guint i = 0; i < replaced->len; i++)
        if (((const routine *)replaced->pdata[i])->rounds_freely)
            return routine_sentence(replaced->pdata[i],
                                    "is compiled with options that let it round in its own way");
    return NULL;
}
