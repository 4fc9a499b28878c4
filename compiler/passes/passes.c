/* The list of passes, and the loop that runs it. */
#include "compiler/passes/passes.h"

typedef void pass_function(intermediate *self);

typedef struct pass {
    const char *name;
    pass_function *run;
    pass_function *otherwise; /* if the later stages need something done even when the pass is off */
    /* The best recipe depends on whether AMP2 is wanted, so some passes run once for each case. */
    gboolean for_each_strategy;
} pass;

/* These four act on helicity states, which the intermediate form does not have yet. So they only leave word
 * for emit/expand.c, backends/schedule/grams.c, bridge/zeros.c and emit/colours.c. */
static void skip_zeros(intermediate *self)
{
    self->skips_zeros = TRUE;
}

static void allow_grams(intermediate *self)
{
    self->allows_grams = TRUE;
}

/* Looking at each event's parameters would slow a GPU down on a small process. */
static void allow_parity(intermediate *self)
{
    enum { FEWEST_AMPLITUDES = 256 };
    self->allows_parity =
        (guint64)self->process->flows->len * self->process->helicity_count >= FEWEST_AMPLITUDES;
}

static void inline_colours(intermediate *self)
{
    self->inlines_colours = TRUE;
}

/* In the order in which they run. */
static const pass passes[] = {
    {"zeros", .run = skip_zeros},
    {"gram", .run = allow_grams},
    {"parity", .run = allow_parity},
    {"inline-colours", .run = inline_colours},
    {"colour-basis", .run = keep_independent_flows, .otherwise = keep_all_flows},
    {"colour-blocks", .run = sum_colours_in_blocks, .otherwise = sum_colours_as_written},
    {"centre", .run = root_at_centres, .otherwise = root_as_written},
    {"identities", .run = use_identities},
    {"split", .run = split_vertices},
    {"merge", .run = merge_currents, .for_each_strategy = TRUE},
    {"rank", .run = reduce_ranks, .for_each_strategy = TRUE},
};

char *passes_names(void)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(passes); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", passes[i].name);
    return g_string_free(names, FALSE);
}

static gboolean refuse_name(const char *name, GError **error)
{
    g_autofree char *valid = passes_names();
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "`%s` is not a pass; they are %s", name,
                valid);
    return FALSE;
}

gboolean passes_disable(pass_options *options, const char *names, GError **error)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    for (char **name = list; *name; name++) {
        guint i = 0;
        while (i < G_N_ELEMENTS(passes) && !g_str_equal(g_strstrip(*name), passes[i].name))
            i++;
        if (i == G_N_ELEMENTS(passes))
            return refuse_name(*name, error);
        options->disabled |= 1u << i;
    }
    return TRUE;
}

static void run_passes(intermediate *self, const pass_options *options, gboolean for_each_strategy)
{
    for (guint i = 0; i < G_N_ELEMENTS(passes); i++) {
        if (passes[i].for_each_strategy != for_each_strategy)
            continue;
        const gboolean is_off = options->disabled >> i & 1;
        pass_function *chosen = is_off ? passes[i].otherwise : passes[i].run;
        if (chosen)
            chosen(self);
        if (options->dump) {
            g_string_append_printf(options->dump, "== after %s%s%s\n", passes[i].name,
                                   !for_each_strategy             ? ""
                                   : self->recipe.weighs_diagrams ? " with AMP2"
                                                                  : " without AMP2",
                                   is_off ? ", which is off" : "");
            intermediate_print(self, options->dump);
        }
    }
}

intermediate passes_run(const process *source, const pass_options *options)
{
    intermediate self = {.process = source, .network = network_new(source)};
    run_passes(&self, options, FALSE);
    const recipe common = self.recipe;
    for (plan_strategy strategy = 0; strategy < PLAN_STRATEGY_COUNT; strategy++) {
        if (!intermediate_repeats_recipe(&self, strategy)) {
            self.recipe = common;
            self.recipe.weighs_diagrams = source->weighs_diagrams[strategy];
            run_passes(&self, options, TRUE);
        }
        self.recipes[strategy] = self.recipe;
    }
    return self;
}
