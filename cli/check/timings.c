/* Runs a subprocess's program to time it, and reads what that prints. */
#include "cli/check/timings.h"

#include "cli/support/failure.h"
#include "vector_inc/settings.h"

enum { MOST_BATCH = 1 << 22 };

gboolean timing_options_check(const timing_options *options, GError **error)
{
    if (!(options->seconds > 0 && options->seconds <= 3600))
        return command_fail(error, "--seconds=%g is out of range: use more than 0, up to 3600",
                            options->seconds);
    if (options->batch < 0 || options->batch > MOST_BATCH)
        return command_fail(error, "--batch=%d is out of range: use 1 to %d", options->batch, MOST_BATCH);
    return (options->sde_strategy >= 0 && options->sde_strategy <= 2) ||
           command_fail(error, "--sde-strategy=%d is not a strategy: use 1 or 2", options->sde_strategy);
}

gboolean timing_options_take_card_strategy(timing_options *options, const directory *source, GError **error)
{
    g_autofree char *card = g_build_filename(source->path, "Cards", "run_card.dat", NULL);
    madwarp_settings settings;
    madwarp_error problem;
    madwarp_settings_init(&settings);
    if (madwarp_settings_read_card(&settings, card, &problem) != 0)
        return command_fail(error, "%s", problem.message);
    options->sde_strategy = settings.has_second_strategy ? 2 : 1;
    return TRUE;
}

/* The lines are those that cli/check/program/modes.h describes. */
static void read_lines(timings *self, const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    self->of = g_new0(timing, g_strv_length(lines) + 1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        if (g_strv_length(words) < 5)
            continue;
        timing *one = &self->of[self->count];
        g_strlcpy(one->backend, words[1], sizeof one->backend);
        g_strlcpy(one->precision, words[2], sizeof one->precision);
        one->rate = g_ascii_strtod(words[3], NULL);
        one->flops = g_ascii_strtoll(words[4], NULL, 10);
        one->is_automatic = words[5] != NULL;
        if (self->count == 1 || (one->is_automatic && g_str_equal(one->precision, self->of[1].precision)))
            self->chosen = self->count;
        self->count++;
    }
}

gboolean timings_measure(const harness *programs, const subprocess *of, const timing_options *options,
                         timings *result, GError **error)
{
    g_autofree char *seconds = g_strdup_printf("--seconds=%g", options->seconds);
    g_autofree char *batch = g_strdup_printf("--batch=%d", options->batch);
    g_autofree char *strategy = g_strdup_printf("--sde-strategy=%d", options->sde_strategy);
    const char *const rest[] = {seconds, batch, strategy, NULL};
    result->refusal = harness_refusal(programs, of);
    result->reference = harness_build(programs, of, error);
    g_autofree char *output = result->reference ? harness_run(programs, of, "bench", rest, error) : NULL;
    if (output)
        read_lines(result, output);
    return output != NULL;
}

void timings_clear(timings *self)
{
    g_free(self->reference);
    g_free(self->refusal);
    g_free(self->of);
}
