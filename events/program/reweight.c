/* `reweight` does the job in one file, and starts its output with the header in another. It prints
 *
 *     EVENTS FIRST_AMBIGUOUS BACKEND
 *
 * where the second is 0 if no event has several orderings, and then a line of madwarp_weight_sums for each
 * point. */
#include "events/program/subcommands.h"
#include "events/reweight/pass.h"
#include "vector_inc/settings.h"

#include <stdio.h>
#include <stdlib.h>

static void report(const madwarp_reweight_pass *pass, const madwarp_reweigher *weigher)
{
    printf("%zu %zu %s\n", pass->event_count,
           weigher->first_ambiguous == MADWARP_NO_EVENT ? 0 : weigher->first_ambiguous,
           madwarp_module_backend(*weigher->teams->modules));
    for (const madwarp_weight_sums *sums = pass->sums; sums < pass->sums + weigher->job->point_count; sums++)
        printf("%.17g %.17g %.17g %.17g %.17g %zu\n", sums->weights, sums->magnitudes, sums->squares,
               sums->ratios, sums->squared_ratios, sums->zeros);
}

static int run(const madwarp_reweight_job *job, const madwarp_reweight_options *options,
               madwarp_reweight_pass *pass, madwarp_error *error)
{
    madwarp_reweigher weigher;
    pass->sums = madwarp_allocate(job->point_count, sizeof *pass->sums);
    const madwarp_reweight_status status = madwarp_reweigher_open(&weigher, job, options, error) == 0
                                               ? madwarp_reweight_file(pass, &weigher, error)
                                               : MADWARP_REWEIGHT_DECLINED;
    if (status == MADWARP_REWEIGHT_DONE)
        report(pass, &weigher);
    madwarp_reweigher_close(&weigher);
    free(pass->sums);
    return status == MADWARP_REWEIGHT_DONE      ? MADWARP_DONE
           : status == MADWARP_REWEIGHT_STOPPED ? MADWARP_FAILED
                                                : MADWARP_DECLINED;
}

int madwarp_reweight_main(int argc, char **argv, madwarp_error *error)
{
    enum { THREADS = 1, BACKEND, JOB, HEADER, INPUT, OUTPUT, ARGUMENT_COUNT };
    madwarp_reweight_options options = {0};
    if (argc != ARGUMENT_COUNT || !madwarp_is_integer(argv[THREADS], &options.threads) || options.threads < 1)
        return MADWARP_MISUSED;
    madwarp_settings settings;
    if (madwarp_settings_set(&settings, MADWARP_KEY_BACKEND, argv[BACKEND], "the run_card", error) != 0)
        return MADWARP_FAILED;
    options.backend = settings.of[MADWARP_KEY_BACKEND].value;

    madwarp_buffer text = {0}, header = {0};
    madwarp_reweight_job job = {0};
    int status = MADWARP_FAILED;
    if (madwarp_buffer_load(&text, argv[JOB], error) == 0 &&
        madwarp_buffer_load(&header, argv[HEADER], error) == 0 &&
        madwarp_reweight_job_parse(&job, (madwarp_span){text.text, text.text + text.length}, error) == 0)
        status =
            run(&job, &options,
                &(madwarp_reweight_pass){.input = argv[INPUT], .output = argv[OUTPUT], .header = header.text},
                error);
    madwarp_reweight_job_free(&job);
    madwarp_buffer_free(&text);
    madwarp_buffer_free(&header);
    return status;
}
