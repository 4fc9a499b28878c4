/* A harness program: one subprocess's kernels beside its Fortran. It opens no file, so it runs anywhere. */
#include "cli/check/program/modes.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 1 << 22, TIMED_POINTS = 1024 };

typedef struct request {
    const char *backends, *precisions;
    size_t points;
    timing_options timing;
} request;

static _Noreturn void usage(void)
{
    harness_fail("Usage: %s check [--backend LIST] [--precision LIST] [--points N]\n"
                 "       %s bench [the same] [--batch N] [--seconds S] [--sde-strategy N]\n"
                 "       %s errors [the same] < MOMENTA\n"
                 "The options are those of `madwarp check` and `madwarp bench`.",
                 subject.name, subject.name, subject.name);
}

static double number(double most)
{
    char *end = NULL;
    double value = strtod(optarg, &end);
    if (*end || !(value >= 0 && value <= most))
        usage();
    return value;
}

static void parse_options(request *asked, int argc, char **argv)
{
    static const struct option options[] = {{"backend", required_argument, NULL, 'b'},
                                            {"precision", required_argument, NULL, 'p'},
                                            {"points", required_argument, NULL, 'n'},
                                            {"batch", required_argument, NULL, 'N'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"sde-strategy", required_argument, NULL, 'S'},
                                            {0}};
    for (int option = 0; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'b')
            asked->backends = optarg;
        else if (option == 'p')
            asked->precisions = optarg;
        else if (option == 'n')
            asked->points = (size_t)number(MOST_POINTS);
        else if (option == 'N')
            asked->timing.batch = (size_t)number(MOST_POINTS);
        else if (option == 's')
            asked->timing.seconds = number(3600);
        else if (option == 'S')
            asked->timing.sde_strategy = (int)number(2);
        else
            usage();
    }
    if (optind != argc)
        usage();
}

static const char *why_unchecked(const sample *events)
{
    if (!events)
        return "the param_card's masses leave it no phase space";
    if (!subject.process)
        return "it stays in Fortran";
    return events->live_count ? NULL : "its Fortran finds no live helicity: it is zero, or not a number";
}

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    bool checks = strcmp(mode, "check") == 0, times = strcmp(mode, "bench") == 0;
    if (!checks && !times && strcmp(mode, "errors") != 0)
        usage();
    request asked = {"all", "double", 0, {.seconds = 0.5, .sde_strategy = 1}};
    parse_options(&asked, argc - 1, argv + 1);

    if (!checks && !asked.points)
        asked.points = TIMED_POINTS;
    const sample *events =
        sample_create(asked.points > asked.timing.batch ? asked.points : asked.timing.batch);
    const char *obstacle = checks ? why_unchecked(events) : NULL;
    if (obstacle) {
        printf("ok - %s # SKIP %s\n1..1\n", subject.name, obstacle);
        return 0;
    }
    if (!events) {
        printf("%s fortran double 0 0\n", subject.name);
        return 0;
    }
    const candidate *candidates = candidates_open(events, asked.backends, asked.precisions);
    if (times)
        return harness_time(events, candidates, &asked.timing);
    return checks ? harness_compare(events, candidates) : harness_measure_errors(events, candidates);
}
